"""Values of record and algebraic types, between their text and the kernel's words.

Each constructor has a relation of the values that it has made. A word is one more than that
relation's number, and below that 32 bits for the row; `nil` is 0.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ... import records
from ...schema import Branch, Relation, Row
from ._kernel import Machine
from .bytecode import Shape


class Records:
    """For one run. `shapes` has the relation of each constructor."""

    def __init__(self, machine: Machine, shapes: Mapping[Shape, int]) -> None:
        self._machine = machine
        self._relations = shapes
        self._shapes = {number: shape for shape, number in shapes.items()}
        self._words: dict[int, dict[str, int]] = defaultdict(dict)
        self._texts = {0: records.NIL}

    def encode(self, relation: Relation, rows: Iterable[Row]) -> list[Row]:
        return [
            tuple(
                records.rebuild(value, column.type, relation.composites, self._intern, 0)
                if column.primitive == "record"
                else value
                for value, column in zip(row, relation.columns, strict=True)
            )
            for row in rows
        ]

    def _intern(self, branch: Branch, values: list[Any]) -> int:
        number = self._relations[branch.constructor, branch.primitives]
        self._machine.load(number, [tuple(values)])
        # By their text, floats are equal as they are in the kernel.
        row = self._words[number].setdefault(repr(values), len(self._words[number]))
        return (number + 1) << 32 | row

    def decode(self, relation: Relation, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            pairs = zip(row, relation.columns, strict=True)
            yield tuple(self._text(v) if c.primitive == "record" else v for v, c in pairs)

    def _text(self, whole: int) -> str:
        """Only whole values are remembered: the tails of a long list would take its square."""
        pieces: list[str] = []
        waiting: list[int | str] = [whole]
        while waiting:
            if isinstance(word := waiting.pop(), str):
                pieces.append(word)
            elif word in self._texts:
                pieces.append(self._texts[word])
            else:
                constructor, kinds = self._shapes[number := (word >> 32) - 1]
                fields = self._machine.values(number, array("I", [word & 0xFFFFFFFF]).tobytes())
                waiting += reversed(records.pieces(constructor, kinds, fields))
        self._texts[whole] = "".join(pieces)
        return self._texts[whole]
