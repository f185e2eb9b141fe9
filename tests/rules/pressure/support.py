"""Builds shaders, and asks the shipped rules about them."""

import struct
import subprocess
from collections import defaultdict
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from differential.forms import Form, objection
from differential.optimizer.second_opinion import interpreted

from pressure.random_shaders import random_shader
from shaderfacts import datalog
from shaderfacts.analyses.library import RULES
from shaderfacts.ir_export.facts import module_id
from shaderfacts.ir_export.spirv import export_spirv
from shaderfacts.rewriter.driver.pipeline import Options, optimize_modules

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
        "#version 450\nlayout(binding = 0) buffer Data { float f[64]; vec4 v[32]; int n; };\n"
        f"{declarations}\nvoid main() {{\n{body}\n}}\n"
    )


@cache
def evaluator():
    return datalog.cached_evaluator([RULES], RELATIONS)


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


def optimized(module, *passes, **options):
    """The outcome, once it is seen to be valid."""
    (outcome,) = optimize_modules([module], Options(passes or None, **options))
    assert outcome.warning is None
    assert objection(outcome.data, Form()) is None
    return outcome


def behaviour(module):
    """What the shader leaves in its buffer, from a few that hold small numbers."""
    arenas = []
    for seed in range(3):
        random = Random(seed)
        floats = [random.randint(-16, 16) / 4 for _ in range(192)]
        counts = [random.randint(seed, 3) for _ in range(8)]
        arenas.append(struct.pack("=192f8i", *floats, *counts))
    return interpreted(module, arenas)


def local_variables(module):
    """The name, or None, and number of components of each."""
    rows = rows_of(module)
    names, sizes = dict(rows["name"]), {row[0]: row[5] for row in rows["type"]}
    found = [row for row in rows["variable"] if row[2] == "function"]
    return sorted(((names.get(row[0]), sizes[row[3]]) for row in found), key=str)
