"""The names that the column `op` can have."""

from functools import cache

from .nir.semantics.intrinsics import intrinsic_meaning
from .nir.semantics.opcodes import alu_meaning, is_texture_op, shared_name
from .nir.semantics.spaces import lowered
from .spirv.binary.grammar import GLSL, OPCODES, Op, extended_names
from .spirv.export.operations import MEANINGS, extended_meaning

#: What the NIR exporter calls its jumps, and the steps that it spells out.
_NIR_OWN = frozenset({"address", "discard", "halt", "jump", "goto", "goto_if", "break", "continue"})


_NO_INSTRUCTION = frozenset(
    op
    for op, opcode in OPCODES.items()
    if opcode.group in ("Annotation", "Debug", "Extension", "Mode-Setting")
) | {Op.Function, Op.FunctionEnd, Op.Label, Op.Branch, Op.LoopMerge, Op.SelectionMerge}


@cache
def spirv_ops() -> frozenset[str]:
    extended = (extended_meaning(GLSL, number) for number in extended_names(GLSL))
    return frozenset(MEANINGS[op].op for op in OPCODES) | {meaning.op for meaning in extended}


def ops_by_class() -> dict[str, list[str]]:
    """Those that SPIR-V's instructions can have, and those that the NIR exporter makes up."""
    found = {
        "constant": {"constant"},
        "pure": {"address", "repack"},
        "control": {"discard", "halt"},
    }
    for op, opcode in OPCODES.items():
        if opcode.name.startswith("SpecConstant"):
            found.setdefault("specialization", set()).add(MEANINGS[op].op)
        elif op not in _NO_INSTRUCTION and not opcode.name.startswith(("Type", "Constant")):
            found.setdefault(MEANINGS[op].class_, set()).add(MEANINGS[op].op)
    for number in extended_names(GLSL):
        meaning = extended_meaning(GLSL, number)
        found[meaning.class_].add(meaning.op)
    for op in (op for op, opcode in OPCODES.items() if opcode.group == "Conversion"):
        if (name := MEANINGS[op].op).endswith("convert") or "2" in name:
            found[MEANINGS[op].class_].add(f"decorated_{name}")
    return {class_: sorted(ops) for class_, ops in sorted(found.items())}


def is_known_op(name: str) -> bool:
    """NIR's are known by their patterns, and one that is not understood keeps its number or set."""
    if (
        name in spirv_ops()
        or name in _NIR_OWN
        or lowered(name)
        or name.startswith("opcode_")
        or ":" in name
    ):
        return True
    own = name.removeprefix("nir_")
    if shared_name(own) != name:
        return False
    meanings = alu_meaning(own), intrinsic_meaning(own)
    return is_texture_op(own) or any("unknown" not in meaning.effects for meaning in meanings)
