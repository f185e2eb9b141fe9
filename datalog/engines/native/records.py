"""The kernel's words for values of record and algebraic types.

Each constructor has a relation of the values that it has made. A word is one more than that
relation's number, and below that 32 bits for the row.
"""

from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from ..interning import Interning, Shape
from ._kernel import Machine


class Records(Interning):
    """`shapes` has the relation of each constructor."""

    def __init__(self, machine: Machine, shapes: Mapping[Shape, int]) -> None:
        super().__init__()
        self._machine = machine
        self._relations = shapes
        self._shapes = {number: shape for shape, number in shapes.items()}
        self._words: dict[int, dict[str, int]] = defaultdict(dict)

    def word(self, shape: Shape, fields: Sequence[Any]) -> int:
        number = self._relations[shape]
        self._machine.load(number, [tuple(fields)])
        # By their text, floats are equal as they are in the kernel.
        row = self._words[number].setdefault(repr(fields), len(self._words[number]))
        return (number + 1) << 32 | row

    def parts(self, word: int) -> tuple[Shape, Sequence[Any]]:
        number, row = (word >> 32) - 1, array("I", [word & 0xFFFFFFFF])
        return self._shapes[number], self._machine.values(number, row.tobytes())
