"""An instruction that depends on its operands alone, as a function of their values."""

from functools import partial, reduce
from operator import getitem

from differential.interpreter.arithmetic import (
    UNDEFINED_RESULT,
    real,
    real_bits,
    scalar_operations,
    signed,
    within,
)


def pure_operation(program, type_, name, args):
    """The function, and the ids of its operands."""
    shape = program.shape(type_)
    match name:
        case "CompositeExtract":
            return partial(reduce, getitem, args[1:]), args[:1]
        case "CompositeInsert":
            return partial(inserted, path=args[2:]), args[:2]
        case "VectorShuffle":
            picks = [-1 if at == 2**32 - 1 else at for at in args[2:]]
            return lambda a, b: tuple(map((*a, *b, None).__getitem__, picks)), args[:2]
        case "CompositeConstruct" if shape.kind == "Vector":
            return lambda *parts: tuple(scalars(parts)), args
        case "CompositeConstruct":
            return lambda *parts: parts, args
        case "CopyObject" | "CopyLogical":
            return lambda value: value, args
        case "Select":
            return partial(select, shape.filled(None)), args
        case "SDot":
            return packed_dot, args[:2]
    first = program.shape_of(args[0])
    if function := scalar_operations(first.width, shape.width).get(name):
        return each_component(function, shape, [program.shape_of(a).kind for a in args]), args
    return whole_operation(name, first, shape), args


def whole_operation(name, first, shape):
    width = first.width

    def dot(left, right):
        pairs = zip(left, right, strict=True)
        return real_bits(sum(real(a, width) * real(b, width) for a, b in pairs), width)

    def split(bits, width):
        parts = tuple(bits >> at * width & 2**width - 1 for at in range(shape.length or 1))
        return parts if shape.length else parts[0]

    def joined(value, width):
        return sum(bits << at * width for at, bits in enumerate(scalars(value)))

    def carried(function):
        low = each_component(lambda a, b: function(a, b) % 2**width, first, [first.kind] * 2)
        high = each_component(lambda a, b: abs(function(a, b) >> width), first, [first.kind] * 2)
        return lambda a, b: (low(a, b), high(a, b))

    match name:
        case "Bitcast" if width == shape.width:
            return lambda value: value
        case "Bitcast":
            return lambda value: split(joined(value, width), shape.width)
        case "PackHalf2x16":
            return lambda pair: joined(tuple(real_bits(real(bits), 16) for bits in pair), 16)
        case "UnpackHalf2x16":
            return lambda bits: tuple(real_bits(real(half, 16)) for half in split(bits, 16))
        case "UMulExtended":
            return carried(int.__mul__)
        case "IAddCarry":
            return carried(int.__add__)
        case "ISubBorrow":
            return carried(int.__sub__)
        case "Any":
            return max
        case "All":
            return min
        case "Dot":
            return dot
        case "Transpose":
            return transpose
        case "VectorTimesMatrix":
            return lambda vector, matrix: tuple(dot(vector, column) for column in matrix)
        case "MatrixTimesVector":
            return lambda matrix, vector: tuple(dot(vector, row) for row in transpose(matrix))
        case "VectorExtractDynamic":
            return lambda vector, at: vector[within(at, 0, len(vector) - 1)]
        case "VectorInsertDynamic":
            return lambda vector, part, at: inserted(part, vector, [within(at, 0, len(vector) - 1)])
    raise NotImplementedError(name)


def each_component(function, shape, kinds):
    """Scalars among vectors stand for every component."""
    if not shape.length:
        return function
    inner = [{"Matrix": "Vector", "Vector": "Scalar"}.get(kind, kind) for kind in kinds]
    part = partial(or_undefined, each_component(function, shape.element, inner), None)
    if "Scalar" not in kinds:
        return lambda *operands: tuple(map(part, *operands))
    return lambda *operands: tuple(
        map(part, *(o if isinstance(o, tuple) else (o,) * shape.length for o in operands))
    )


def or_undefined(function, undefined, *operands):
    try:
        return function(*operands)
    except UNDEFINED_RESULT:
        return undefined


def scalars(value):
    if not isinstance(value, tuple):
        return [value]
    return [scalar for part in value for scalar in scalars(part)]


def packed_dot(a, b):
    pairs = ((a >> at & 255, b >> at & 255) for at in range(0, 32, 8))
    return sum(signed(x, 8) * signed(y, 8) for x, y in pairs) % 2**32


def transpose(matrix):
    return tuple(zip(*matrix, strict=True))


def select(undefined, condition, first, second):
    if isinstance(condition, tuple):
        return tuple(map(select, undefined, condition, first, second))
    if condition is None:
        return first if first == second else undefined
    return first if condition else second


def inserted(part, whole, path):
    if not path:
        return part
    return (*whole[: path[0]], inserted(part, whole[path[0]], path[1:]), *whole[path[0] + 1 :])
