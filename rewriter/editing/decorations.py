"""The decorations that an edit can make untrue."""

from functools import cache

from ...ir_export.spirv.binary.grammar import OPCODES, Op
from .declared import DECORATION

#: These speak of the invocations that run an instruction where it stands.
OF_PLACE = frozenset({DECORATION.Uniform, DECORATION.UniformId})

_OF_OPERATION = frozenset(
    {
        *(DECORATION.NoSignedWrap, DECORATION.NoUnsignedWrap),
        *(DECORATION.FPRoundingMode, DECORATION.SaturatedConversion),
        DECORATION.SaturatedToLargestFloat8NormalConversionEXT,
        DECORATION.FPMaxErrorDecorationINTEL,
    }
)
# These hold a driver back, and so stay on whatever computes with floats.
_OF_ARITHMETIC = frozenset({DECORATION.NoContraction, DECORATION.FPFastMathMode})


@cache
def outdated_by(op: int) -> frozenset[int]:
    """Those that go when a result comes to be computed by `op`, or from other operands."""
    name, group = OPCODES[op].name, OPCODES[op].group
    computes = group == "Arithmetic" or op == Op.ExtInst or name.startswith(("FOrd", "FUnord"))
    return _OF_OPERATION if computes else _OF_OPERATION | _OF_ARITHMETIC
