"""The operations that an expression may have, and the types that each takes and gives."""

from typing import Literal, NamedTuple

_FLOATS, _INTEGERS, _BOOLEANS = ("float",), ("int", "uint"), ("bool",)
_NUMBERS = _FLOATS + _INTEGERS


class Signature(NamedTuple):
    arity: int
    #: How the operands' types follow from the result's. With `own` they do not.
    form: Literal["alike", "shift", "select", "scale", "own"]
    gives: tuple[str, ...]
    takes: tuple[str, ...] = ()
    widest: int = 64


_GROUPS = {
    "fneg fabs fsign floor ceil trunc fract sqrt inverse_sqrt normalize": (
        Signature(1, "alike", _FLOATS)
    ),
    "sin cos tan exp exp2 log log2": Signature(1, "alike", _FLOATS, widest=32),
    "fadd fsub fmul fdiv fmin fmax step": Signature(2, "alike", _FLOATS),
    "pow": Signature(2, "alike", _FLOATS, widest=32),
    "fma fclamp fmix": Signature(3, "alike", _FLOATS),
    "ineg inot iabs": Signature(1, "alike", _INTEGERS),
    "iadd isub imul sdiv srem smod udiv umod iand ior ixor smin smax umin umax": (
        Signature(2, "alike", _INTEGERS)
    ),
    "sclamp uclamp": Signature(3, "alike", _INTEGERS),
    "shl ushr sshr": Signature(2, "shift", _INTEGERS, _INTEGERS),
    "not": Signature(1, "alike", _BOOLEANS),
    "and or": Signature(2, "alike", _BOOLEANS),
    "ieq ine": Signature(2, "own", _BOOLEANS, _INTEGERS + _BOOLEANS),
    "slt sle sgt sge ult ule ugt uge": Signature(2, "own", _BOOLEANS, _INTEGERS),
    "feq fne flt fle fgt fge fequ fneu fltu fleu fgtu fgeu": (
        Signature(2, "own", _BOOLEANS, _FLOATS)
    ),
    "select": Signature(3, "select", _NUMBERS + _BOOLEANS),
    "vector_times_scalar": Signature(2, "scale", _FLOATS),
    "dot": Signature(2, "own", _FLOATS, _FLOATS),
    "s2f u2f": Signature(1, "own", _FLOATS, _INTEGERS),
    "f2s f2u": Signature(1, "own", _INTEGERS, _FLOATS),
    "fconvert": Signature(1, "own", _FLOATS, _FLOATS),
    "sconvert uconvert": Signature(1, "own", _INTEGERS, _INTEGERS),
    "bitcast": Signature(1, "own", _NUMBERS, _NUMBERS),
}
SIGNATURES = {op: signature for ops, signature in _GROUPS.items() for op in ops.split()}
#: SPIR-V wants the result of these to be of an unsigned type.
UNSIGNED = frozenset({"udiv", "umod", "f2u", "uconvert"})
#: And their operands to be of just the result's type. Elsewhere, signed and unsigned mix.
EXACT = frozenset({"udiv", "umod", "select", "sclamp", "uclamp"})
