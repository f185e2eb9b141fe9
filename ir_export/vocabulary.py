"""The names that the column `op` can have."""

from functools import cache

from .nir.semantics.intrinsics import intrinsic_meaning
from .nir.semantics.opcodes import alu_meaning, is_texture_op, shared_name
from .nir.semantics.spaces import lowered
from .spirv.binary.grammar import GLSL, OPCODES, extended_names
from .spirv.export.operations import MEANINGS, extended_meaning

#: What the NIR exporter calls its jumps, and the steps that it spells out.
_NIR_OWN = frozenset({"address", "discard", "halt", "jump", "goto", "goto_if", "break", "continue"})


@cache
def spirv_ops() -> frozenset[str]:
    extended = (extended_meaning(GLSL, number) for number in extended_names(GLSL))
    return frozenset(MEANINGS[op].op for op in OPCODES) | {meaning.op for meaning in extended}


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
