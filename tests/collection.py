"""Small collections of shaders, and ways to look at the database that they go into."""

import os
import sqlite3
import struct
import subprocess
import sys
from contextlib import closing
from functools import cache

from shaderfacts import Observer
from shaderfacts.ir_export.spirv.compilers.description import Request
from shaderfacts.ir_export.spirv.compilers.driver import compile_shader

COMMAND = [sys.executable, "-c", "from shaderfacts.cli.main import main; main()"]

SOURCE = """\
#version 450
layout(std430, binding = 0) buffer Data { float data[]; };
void main() {
    data[0] = 1.5;
    data[0] = 12345.0;
    for (int i = 1; i < 4; i++) data[i] = 2.0;
}
"""
DEAD_LINE = 4
ASSEMBLY = """\
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%pointer = OpTypePointer Function %float
%one = OpConstant %float 1
%main = OpFunction %void None %signature
%entry = OpLabel
%unused = OpVariable %pointer Function

; A comment and a blank line count.
OpStore %unused %one
OpReturn
OpFunctionEnd
"""
#: A rule with one row for each module of `spirv`.
RULE = """\
.decl wasted(write: Instruction, line: number)
.output wasted
wasted(write, line) :- dead_write(write, _, _), source_line(write, _, line).
"""


@cache
def compiled(source):
    return compile_shader(Request(source.encode(), "comp", "shader.comp", "/"))


def spirv(number=0):
    """A module with one dead write; each number gives another."""
    return compiled(SOURCE).replace(struct.pack("=f", 12345), struct.pack("=f", 100 + number))


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def fill(folder, count):
    for number in range(count):
        write(folder / f"{number:03}.spv", spirv(number))
    return folder


def unprivileged(*arguments):
    """Runs a command that files' permissions apply to, even for root."""
    drop = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
    return subprocess.run([*drop, *COMMAND, *arguments], capture_output=True, text=True)


def ask(db, sql, *parameters):
    with closing(sqlite3.connect(db)) as connection, connection:
        return connection.execute(sql, parameters).fetchall()


def contents(db):
    """The rows of every table."""
    with closing(sqlite3.connect(db)) as connection:
        names = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {name: set(connection.execute(f'SELECT * FROM "{name}"')) for (name,) in names}


class Listener(Observer):
    def __init__(self):
        self.lines = []

    def message(self, line):
        self.lines.append(line)
