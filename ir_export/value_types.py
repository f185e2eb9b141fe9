"""Types as the facts describe them, whatever the dialect."""

import math
import struct
from dataclasses import dataclass, field

from .facts import MOST_NESTING, MOST_PARTS, BadInput

NO_MARKS: frozenset[str] = frozenset()
# Keeps sizes, and sums of them, far within 64 bits.
_LARGEST = 1 << 32
FLOAT_FORMATS = {16: "<e", 32: "<f", 64: "<d"}


@dataclass(slots=True, eq=False)
class Type:
    id: int
    kind: str
    scalar: str = ""
    width: int = 0
    length: int = 0
    components: int = 0
    words: int = 0
    depth: int = 0
    parts: list["Type"] = field(default_factory=list)  # A struct's members, or the one element.
    offsets: list[int] = field(default_factory=list)
    member_marks: dict[int, frozenset[str]] = field(default_factory=dict)
    member_names: dict[int, str] = field(default_factory=dict)
    inner_marks: frozenset[str] = NO_MARKS  # What any access to all of it is subject to.

    @property
    def is_flat(self) -> bool:
        """Whether its values are followed component by component."""
        return 0 < self.components <= MOST_PARTS

    def part(self, position: int) -> tuple["Type", int, frozenset[str]]:
        """The type of a direct part, its first component, and its marks."""
        if self.kind == "struct":
            marks = self.member_marks.get(position, NO_MARKS)
            return self.parts[position], self.offsets[position], marks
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
    return _sized(made, length * element.components, length * element.words)


def struct_type(id_: int, members: list[Type], marks: dict[int, frozenset[str]]) -> Type:
    made = Type(id_, "struct", length=len(members), parts=members, member_marks=marks)
    components = 0
    for member in members:
        made.offsets.append(components)
        components += member.components
    inner = NO_MARKS.union(*marks.values(), *(member.inner_marks for member in members))
    made.inner_marks = inner & {"volatile", "coherent", "invariant"}
    sized = all(member.components for member in members)
    return _sized(made, components if sized else 0, sum(member.words for member in members))


def _sized(made: Type, components: int, words: int) -> Type:
    made.components, made.words = min(components, _LARGEST), min(words, _LARGEST)
    made.depth = 1 + max((part.depth for part in made.parts), default=0)
    if made.depth > MOST_NESTING:
        raise BadInput(f"types nest deeper than the limit of {MOST_NESTING}")
    return made


def finite_float(bits: int, width: int) -> float | None:
    if width not in FLOAT_FORMATS:
        return None
    number: float = struct.unpack(FLOAT_FORMATS[width], bits.to_bytes(width // 8, "little"))[0]
    return number if math.isfinite(number) else None
