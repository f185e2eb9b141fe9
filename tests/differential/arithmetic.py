"""What the interpreter's operations do to scalars, which it keeps as 32 bits."""

import math
import operator
import struct

MASK = 2**32 - 1


def signed(bits):
    return bits - (bits >> 31 << 32)


def real(bits):
    return struct.unpack("=f", struct.pack("=I", bits))[0]


def real_bits(number):
    return struct.unpack("=I", struct.pack("=f", number))[0]


def whole_bits(number):
    return int(number) & MASK


def family(decode, encode, **functions):
    def lifted(function):
        return lambda *operands: encode(function(*map(decode, operands)))

    return {name: lifted(function) for name, function in functions.items()}


def clamp(number, low, high):
    return min(max(number, low), high)


def orderings(prefix):
    names = {"LessThan": "lt", "LessThanEqual": "le", "GreaterThan": "gt", "GreaterThanEqual": "ge"}
    return {prefix + name: getattr(operator, short) for name, short in names.items()}


SCALAR_OPERATIONS = {
    **family(int, whole_bits, IAdd=operator.add, ISub=operator.sub, IMul=operator.mul),
    **family(int, whole_bits, SNegate=operator.neg, Not=operator.invert, BitCount=int.bit_count),
    **family(int, whole_bits, UDiv=operator.floordiv, UMod=operator.mod, Bitcast=int),
    **family(int, whole_bits, ShiftLeftLogical=operator.lshift, ShiftRightLogical=operator.rshift),
    **family(int, whole_bits, UMin=min, UMax=max, UClamp=clamp, **orderings("U")),
    **family(int, int, BitwiseAnd=operator.and_, BitwiseOr=operator.or_, BitwiseXor=operator.xor),
    **family(int, int, LogicalAnd=operator.and_, LogicalOr=operator.or_, LogicalNot=operator.not_),
    **family(int, int, IEqual=operator.eq, INotEqual=operator.ne),
    **family(int, int, LogicalEqual=operator.eq, LogicalNotEqual=operator.ne),
    **family(signed, whole_bits, SDiv=operator.truediv, SMod=operator.mod, SAbs=abs),
    **family(signed, whole_bits, SMin=min, SMax=max, SClamp=clamp, **orderings("S")),
    **family(signed, whole_bits, ShiftRightArithmetic=operator.rshift),
    **family(signed, whole_bits, SSign=lambda number: clamp(number, -1, 1)),
    **family(signed, real_bits, ConvertSToF=float),
    **family(int, real_bits, ConvertUToF=float),
    **family(real, whole_bits, ConvertFToS=int, ConvertFToU=int, **orderings("FOrd")),
    **family(real, int, FOrdEqual=operator.eq, FUnordNotEqual=operator.ne, **orderings("FUnord")),
    **family(real, real_bits, FAdd=operator.add, FSub=operator.sub, FMul=operator.mul),
    **family(real, real_bits, FDiv=operator.truediv, FNegate=operator.neg, FAbs=abs),
    **family(real, real_bits, VectorTimesScalar=operator.mul, Fma=lambda a, b, c: a * b + c),
    **family(real, real_bits, FMin=min, FMax=max, FClamp=clamp, Step=operator.le),
    **family(real, real_bits, Floor=math.floor, Ceil=math.ceil, Fract=lambda number: number % 1),
}


def each_component(function, operands):
    """Scalars among vectors stand for every component."""
    width = max((len(operand) for operand in operands if isinstance(operand, tuple)), default=0)
    if not width:
        return function(*operands)
    spread = (operand if isinstance(operand, tuple) else (operand,) * width for operand in operands)
    return tuple(each_component(function, parts) for parts in zip(*spread, strict=True))


def dot(left, right):
    return real_bits(sum(real(a) * real(b) for a, b in zip(left, right, strict=True)))


def transpose(matrix):
    return tuple(zip(*matrix, strict=True))


def select(condition, first, second):
    if isinstance(condition, tuple):
        return tuple(map(select, condition, first, second))
    return first if condition else second


def inserted(part, whole, path):
    if not path:
        return part
    return (*whole[: path[0]], inserted(part, whole[path[0]], path[1:]), *whole[path[0] + 1 :])


WHOLE_OPERATIONS = {
    "CopyObject": lambda value: value,
    "CopyLogical": lambda value: value,
    "Select": select,
    "Any": max,
    "All": min,
    "Dot": dot,
    "Transpose": transpose,
    "VectorTimesMatrix": lambda vector, matrix: tuple(dot(vector, column) for column in matrix),
    "MatrixTimesVector": lambda matrix, vector: tuple(
        dot(vector, row) for row in transpose(matrix)
    ),
    "VectorExtractDynamic": operator.getitem,
    "VectorInsertDynamic": lambda vector, part, index: inserted(part, vector, [index]),
}
ATOMIC_UPDATES = {
    "AtomicIAdd": SCALAR_OPERATIONS["IAdd"],
    "AtomicSMax": SCALAR_OPERATIONS["SMax"],
    "AtomicXor": operator.xor,
    "AtomicExchange": lambda _, new: new,
    "AtomicCompareExchange": lambda old, _, new, expected: new if old == expected else old,
}
