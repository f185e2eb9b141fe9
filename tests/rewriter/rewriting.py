"""Compiles a few lines of GLSL, optimises them, and reads the result's instructions."""

import subprocess
from functools import cache
from tempfile import TemporaryDirectory

from shaderfacts.ir_export.spirv.binary.markers import debug_name
from shaderfacts.ir_export.spirv.binary.reader import read_module
from shaderfacts.rewriter.driver.pipeline import Options, Outcome, optimize_modules

_PRELUDE = """\
#version 450
#extension GL_EXT_control_flow_attributes : enable
#extension GL_EXT_nonuniform_qualifier : enable
#extension GL_KHR_shader_subgroup_arithmetic : enable
layout(binding = 0) buffer A { int n; int k[8]; float x, y; vec4 v; } a;
layout(binding = 1) buffer B { int n; int k[8]; float x, y; vec4 v; } b;
layout(binding = 2) restrict buffer R { int n; int k[8]; float x, y; vec4 v; } r;
layout(binding = 3) uniform U { int n; float x, y; vec4 v; } u;
"""


@cache
def glsl(body, before="", stage="comp", flags=()):
    source = f"{_PRELUDE}{before}\nvoid main() {{\n{body}\n}}\n"
    with TemporaryDirectory() as folder:
        command = ["glslangValidator", "--target-env", "vulkan1.1", *flags, "--stdin", "-S", stage]
        done = subprocess.run(command, input=source, text=True, cwd=folder, capture_output=True)
        assert done.returncode == 0, done.stdout
        with open(f"{folder}/{stage}.spv", "rb") as file:
            return file.read()


def outcome(data, passes=None, **options):
    chosen = None if passes is None else tuple(passes.split())
    (result,) = optimize_modules([data], Options(chosen, **options))
    return result


def optimised(data, passes=None, **options):
    """The result's code, once `spirv-val` has accepted it."""
    result = outcome(data, passes, **options)
    assert isinstance(result, Outcome) and not result.warning, result
    command = ["spirv-val", "--target-env", "vulkan1.1", "-"]
    done = subprocess.run(command, input=result.data, capture_output=True)
    assert done.returncode == 0, done.stderr
    return Code(result.data)


class Code:
    def __init__(self, data):
        self.data = data
        self.module = read_module(data)
        self.defined = {i.result: i for i in self.module.instructions()}
        self.body = [
            instruction
            for function in self.module.functions
            for instruction in function.instructions()
            if not debug_name(self.module, instruction)
        ]
        self.ops = [instruction.name[2:] for instruction in self.body]

    def count(self, op):
        return self.ops.count(op)

    def all(self, op):
        return [instruction for instruction in self.body if instruction.name == f"Op{op}"]

    def stored(self):
        """The instruction that makes each stored value."""
        return [self.defined[store.args[1]] for store in self.all("Store")]

    def stored_words(self):
        return [made.args[0] if made.name == "OpConstant" else None for made in self.stored()]

    def in_loop(self, op):
        """Whether one of these stands between a loop's header and its merge block."""
        for marker in self.all("LoopMerge"):
            start, end = self.body.index(marker), self.body.index(self.defined[marker.args[0]])
            while self.ops[start] != "Label":
                start -= 1
            if op in self.ops[start:end]:
                return True
        return False

    def decorations(self, instruction):
        lines = [str(i).split() for i in self.module.globals if i.name == "OpDecorate"]
        return {line[2] for line in lines if line[1] == f"%{instruction.result}"}
