"""Guesses which values are floats. NIR's values have only a size, and opcodes say the rest."""

from ..read.shader import Function, Instruction
from .booleans import data_sources
from .glsl_types import scalar_of
from .opcodes import alu_meaning


def guess_scalars(function: Function) -> None:
    """A constant becomes `int` only if nothing may take it as a float, and else may be `mixed`."""
    instructions = list(function.instructions())
    for instruction in instructions:
        instruction.scalar = _declared(instruction)
    handing_on = {i: sources for i in instructions if (sources := data_sources(i))}
    for _ in range(2):  # The second round is for what comes back round a loop.
        for instruction, sources in handing_on.items():
            if not instruction.scalar:
                instruction.scalar = next((s.scalar for s in sources if s.scalar), "")
    for user in reversed(instructions):
        if user in handing_on:
            wanted = user.scalar
        elif user.form.kind == "alu":
            wanted = alu_meaning(user.form.op).operands
        else:
            wanted = "" if user.form.op.startswith("store") or user.form.kind == "call" else "int"
        for source in user.sources:
            if source.form.kind == "constant":
                is_first = not source.scalar
                source.scalar = (
                    wanted if wanted and (is_first or source.scalar == wanted) else "mixed"
                )
            elif not source.scalar and (user.form.kind == "alu" or user in handing_on):
                source.scalar = wanted


def _declared(instruction: Instruction) -> str:
    form = instruction.form
    if form.kind == "alu":
        return alu_meaning(form.op).result
    if form.op == "load_deref" and instruction.sources:
        return scalar_of(instruction.sources[0].form.type_name)
    said = form.type_name if form.kind == "texture" else form.indices.get("dest_type", "")
    return "float" if said.startswith("float") else "int" if "int" in said else ""
