"""Types as the facts describe them, whatever the dialect."""

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass

from .facts import MOST_NESTING, MOST_PARTS, BadInput

NO_MARKS: frozenset[str] = frozenset()
# Keeps sizes, and sums of them, far within 64 bits.
_LARGEST = 1 << 32
FLOAT_FORMATS = {16: "<e", 32: "<f", 64: "<d"}


@dataclass(slots=True, eq=False, repr=False)
class Type:
    """A row of the relation `type`, and the parts of the type."""

    id: int
    kind: str
    scalar: str = ""
    width: int = 0
    length: int = 0
    components: int = 0
    words: int = 0
    depth: int = 0
    parts: Sequence["Type"] = ()  # A struct's members, or the one element.
    offsets: Sequence[int] = ()
    member_marks: Sequence[frozenset[str]] = ()
    inner_marks: frozenset[str] = NO_MARKS  # What any access to all of it is subject to.

    @property
    def is_flat(self) -> bool:
        """Whether its values are followed component by component."""
        return 0 < self.components <= MOST_PARTS

    def part(self, position: int) -> tuple["Type", int, frozenset[str]]:
        """The type of a direct part, its first component, and its marks."""
        if self.kind == "struct":
            return self.parts[position], self.offsets[position], self.member_marks[position]
        element = self.parts[0]
        return element, min(position * element.components, _LARGEST), NO_MARKS


def scalar_type(id_: int, scalar: str, width: int) -> Type:
    return Type(id_, "scalar", scalar, width, components=1, words=2 if width > 32 else 1)


def repeated_type(id_: int, kind: str, element: Type, length: int) -> Type:
    """A vector, matrix or array; `length` is 0 if it is not known."""
    length = min(length, _LARGEST)
    made = Type(id_, kind, length=length, parts=[element], inner_marks=element.inner_marks)
    if kind != "array":
        made.scalar, made.width = element.scalar, element.width
    return _sized(made, length * element.components, length * element.words, element.depth)


def struct_type(id_: int, members: list[Type], marks: list[frozenset[str]]) -> Type:
    components = words = depth = 0
    offsets, inner, is_sized = [], NO_MARKS.union(*marks), True
    for member in members:
        offsets.append(components)
        components += member.components
        words += member.words
        depth = max(depth, member.depth)
        inner |= member.inner_marks
        is_sized &= member.components > 0
    made = Type(id_, "struct", length=len(members), parts=members, member_marks=marks)
    made.offsets, made.inner_marks = offsets, inner & {"volatile", "coherent", "invariant"}
    return _sized(made, components if is_sized else 0, words, depth)


def _sized(made: Type, components: int, words: int, depth_of_parts: int) -> Type:
    made.components, made.words = min(components, _LARGEST), min(words, _LARGEST)
    made.depth = depth_of_parts + 1
    if made.depth > MOST_NESTING:
        raise BadInput(f"types nest deeper than the limit of {MOST_NESTING}")
    return made


def finite_float(bits: int, width: int) -> float | None:
    if width not in FLOAT_FORMATS:
        return None
    number: float = struct.unpack(FLOAT_FORMATS[width], bits.to_bytes(width // 8, "little"))[0]
    return number if math.isfinite(number) else None
