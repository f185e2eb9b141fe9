"""Builds shaders, and asks the shipped rules about them."""

import subprocess
from collections import defaultdict
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from pressure.random_shaders import random_shader
from shaderfacts import datalog
from shaderfacts.analyses.library import RULES
from shaderfacts.ir_export.facts import module_id
from shaderfacts.ir_export.spirv import export_spirv

RELATIONS = ("peak_pressure", "peak_holder", "pressure_at", "loop_pressure", "live_range")
TO_SSA = ("--ssa-rewrite", "--eliminate-dead-code-aggressive", "--merge-blocks")


@cache
def build(source, *lowering):
    with TemporaryDirectory() as folder:
        Path(folder, "shader.comp").write_text(source)
        commands = [["glslangValidator", "-V", "-g", "shader.comp", "-o", "module"]]
        if lowering:
            commands.append(["spirv-opt", *lowering, "module", "-o", "module"])
        for command in commands:
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            assert done.returncode == 0, done.stdout + done.stderr
        return Path(folder, "module").read_bytes()


def random_module(seed):
    """As glslang writes it for an even seed, and with phis for an odd one."""
    return build(random_shader(seed), *(TO_SSA if seed % 2 else ()))


def compute(body, declarations=""):
    return (
        "#version 450\nlayout(binding = 0) buffer Data { float f[64]; vec4 v[16]; int n; };\n"
        f"{declarations}\nvoid main() {{\n{body}\n}}\n"
    )


@cache
def evaluator():
    return datalog.Evaluator(datalog.cached_plan([RULES], RELATIONS))


def derived(facts):
    evaluator().run(facts)
    return defaultdict(list, facts, **{name: evaluator().rows(name) for name in RELATIONS})


def rows_of(module):
    """The module's facts, and what the rules say of its pressure."""
    return derived(export_spirv(module, module_id(1)).facts)


def peaks(module):
    """Components and vec4 slots, by the function's name."""
    rows = rows_of(module)
    names = dict(rows["name"])
    return {names.get(row[0], row[0]): row[1:3] for row in rows["peak_pressure"]}
