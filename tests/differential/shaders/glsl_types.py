"""The types of random shaders."""

from functools import cache
from typing import NamedTuple


class Type(NamedTuple):
    name: str
    kind: str = "scalar"  # Or vector, matrix, array, struct.
    parts: tuple = ()
    fields: tuple = ()

    @property
    def scalar(self):
        return self.parts[0] if self.kind == "vector" else self

    @property
    def width(self):
        return len(self.parts) or 1

    def members(self):
        return " ".join(f"{p.name} {f};" for p, f in zip(self.parts, self.fields, strict=True))


BOOL, INT, UINT, FLOAT = map(Type, ("bool", "int", "uint", "float"))
SIZED = {Type(f"{u}int{bits}_t"): bits for bits in (8, 16, 64) for u in ("", "u")}
BITS = {INT: 32, UINT: 32, **SIZED}


def is_signed(scalar):
    return scalar.name[0] == "i"


def vector(scalar, width):
    prefix = "" if scalar == FLOAT else scalar.name[0] + str(SIZED.get(scalar, ""))
    return Type(f"{prefix}vec{width}", "vector", (scalar,) * width) if width > 1 else scalar


def matrix(size):
    return Type(f"mat{size}", "matrix", (vector(FLOAT, size),) * size)


def array(element, length):
    name, bracket, inner = element.name.partition("[")
    return Type(f"{name}[{length}]{bracket}{inner}", "array", (element,) * length)


def struct(name, **fields):
    return Type(name, "struct", tuple(fields.values()), tuple(fields))


@cache
def holds(whole, wanted):
    """Whether members, indices and swizzles lead from `whole` to a `wanted`."""
    if whole.kind == "vector":
        return wanted.scalar == whole.scalar and wanted.width <= whole.width
    return whole == wanted or any(holds(part, wanted) for part in set(whole.parts))


IVEC2, IVEC3, IVEC4 = (vector(INT, width) for width in (2, 3, 4))
PAIR = struct("Pair", first=INT, second=INT)
RECORD = struct("Record", tag=UINT, span=IVEC2, items=array(INT, 2), pair=PAIR, weight=FLOAT)
SCALARS = (INT, INT, INT, INT, UINT, UINT, FLOAT, BOOL)
VECTORS = (IVEC2, IVEC3, IVEC4, vector(UINT, 2), *(vector(FLOAT, width) for width in (2, 3, 4)))
AGGREGATES = (PAIR, PAIR, RECORD, matrix(2), matrix(3), array(INT, 2), array(INT, 4))
AGGREGATES += (array(UINT, 3), array(IVEC2, 2), array(PAIR, 2), array(array(INT, 2), 2))
