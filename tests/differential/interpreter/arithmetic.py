"""What operations do to the bits of scalars. One that raises has an undefined result."""

import math
import operator
import struct
from functools import cache

UNDEFINED_RESULT = (TypeError, ArithmeticError)
_FLOATS = {16: struct.Struct("<e"), 32: struct.Struct("<f"), 64: struct.Struct("<d")}


def signed(bits, width=32):
    return bits - (bits >> width - 1 << width)


def real(bits, width=32):
    return _FLOATS[width].unpack(operator.index(bits).to_bytes(width // 8, "little"))[0]


def real_bits(number, width=32):
    try:
        packed = _FLOATS[width].pack(number)
    except OverflowError:
        packed = _FLOATS[width].pack(math.copysign(math.inf, number))
    return int.from_bytes(packed, "little")


def within(number, low, high):
    if not low <= number <= high:
        raise ArithmeticError
    return number


def clamp(number, low, high):
    return min(max(number, within(low, low, high)), high)


def quotient(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def orderings(prefix):
    names = {"LessThan": "lt", "LessThanEqual": "le", "GreaterThan": "gt", "GreaterThanEqual": "ge"}
    return {prefix + name: getattr(operator, short) for name, short in names.items()}


def family(decode, encode, **functions):
    def lifted(function):
        return lambda *operands: encode(function(*map(decode, operands)))

    return {name: lifted(function) for name, function in functions.items()}


def or_nan(function):
    def total(*numbers):
        try:
            return function(*numbers)
        except (ValueError, ArithmeticError):
            return math.nan

    return total


def unordered(test):
    return lambda a, b: math.isnan(a) or math.isnan(b) or test(a, b)


@cache
def scalar_operations(width, result):
    """By name, for a first operand of `width` bits and a result of `result` bits."""
    return integer_operations(width, result) | float_operations(width, result)


def integer_operations(width, result):
    mask, most = 2**result - 1, 2 ** (width - 1) - 1

    def whole(bits):
        return signed(bits, width)

    def wrapped(number):
        return number & mask

    def shift(count):
        return within(count, 0, width - 1)

    def field(bits, offset, count):
        return bits >> offset & 2 ** within(count, 0, width - offset) - 1

    def divided(a, b):
        return within(quotient(a, b), -most - 1, most)

    return {
        "IAdd": lambda a, b: a + b & mask,
        "ISub": lambda a, b: a - b & mask,
        "IMul": lambda a, b: a * b & mask,
        "SNegate": lambda a: -a & mask,
        "Not": lambda a: a ^ mask,
        "UDiv": operator.floordiv,
        "UMod": operator.mod,
        "UConvert": wrapped,
        "BitwiseAnd": lambda a, b: 0 if a == 0 or b == 0 else a & b,
        "BitwiseOr": operator.or_,
        "BitwiseXor": operator.xor,
        "BitCount": int.bit_count,
        "BitReverse": lambda a: int(f"{a:0{width}b}"[::-1], 2),
        "FindILsb": lambda a: (a & -a).bit_length() - 1 & mask,
        "FindUMsb": lambda a: int.bit_length(a) - 1 & mask,
        "FindSMsb": lambda a: max(whole(a), ~whole(a)).bit_length() - 1 & mask,
        "BitFieldUExtract": field,
        "BitFieldSExtract": lambda a, at, n: n and signed(field(a, at, n), n) & mask,
        "BitFieldInsert": lambda a, b, at, n: a ^ field(a ^ b << at, at, n) << at,
        "ShiftLeftLogical": lambda a, b: a << shift(b) & mask,
        "ShiftRightLogical": lambda a, b: a >> shift(b),
        "ShiftRightArithmetic": lambda a, b: whole(a) >> shift(b) & mask,
        "LogicalAnd": lambda a, b: 0 if a == 0 or b == 0 else a & b,
        "LogicalOr": lambda a, b: 1 if a == 1 or b == 1 else a | b,
        "LogicalNot": lambda a: a ^ 1,
        **dict.fromkeys(("IEqual", "LogicalEqual"), lambda a, b: 0 if a ^ b else 1),
        **dict.fromkeys(("INotEqual", "LogicalNotEqual"), lambda a, b: 1 if a ^ b else 0),
        "UMin": min,
        "UMax": max,
        "UClamp": clamp,
        **orderings("U"),
        **family(whole, wrapped, SDiv=divided, SRem=lambda a, b: a - b * divided(a, b)),
        **family(whole, wrapped, SMod=operator.mod, SAbs=abs, SConvert=int),
        **family(whole, wrapped, SMin=min, SMax=max, SClamp=clamp, **orderings("S")),
        **family(whole, wrapped, SSign=lambda number: clamp(number, -1, 1)),
    }


def float_operations(width, result):
    def number(bits):
        return real(bits, width)

    def rounded(number):
        return real_bits(number, result)

    def truncated(low):
        def convert(number):
            whole = int(within(number, -(2.0**64), 2.0**64))
            return within(whole, low, low + 2**result - 1) % 2**result

        return convert

    functions = {
        "FAdd": operator.add,
        "FSub": operator.sub,
        "FDiv": operator.truediv,
        **dict.fromkeys(("FMul", "VectorTimesScalar", "MatrixTimesScalar"), operator.mul),
        "FNegate": operator.neg,
        "FAbs": abs,
        "FConvert": float,
        "FMod": operator.mod,
        "FMin": min,
        "FMax": max,
        "FClamp": clamp,
        "Step": operator.le,
        "Round": round,
        **{name: getattr(math, name.lower()) for name in ("Floor", "Ceil", "Trunc", "Sqrt", "Pow")},
        **{name: getattr(math, name.lower()) for name in ("Exp", "Exp2", "Log", "Log2", "Tanh")},
        "Sin": math.sin,
        "Cos": math.cos,
        "InverseSqrt": lambda a: 1 / math.sqrt(a),
        "Fma": lambda a, b, c: a * b + c,
        "FMix": lambda a, b, c: a * (1 - c) + b * c,
        "Fract": lambda a: a % 1,
        "FSign": lambda a: (a > 0) - (a < 0),
    }
    return {
        **family(number, rounded, **{name: or_nan(f) for name, f in functions.items()}),
        **family(lambda bits: signed(bits, width), rounded, ConvertSToF=float),
        **family(int, rounded, ConvertUToF=float),
        **family(number, truncated(0), ConvertFToU=float),
        **family(number, truncated(-(2 ** (result - 1))), ConvertFToS=float),
        **family(number, int, FOrdEqual=operator.eq, FUnordNotEqual=operator.ne),
        **family(number, int, IsNan=math.isnan, IsInf=math.isinf, **orderings("FOrd")),
        **family(number, int, FOrdNotEqual=lambda a, b: a < b or a > b),
        **family(number, int, **{n: unordered(test) for n, test in orderings("FUnord").items()}),
    }
