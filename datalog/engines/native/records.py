"""Values of record and algebraic types, between their text and the kernel's words.

Each constructor has a relation of the values that it has made. A word is one more than that
relation's number, and below that 32 bits for the row; `nil` is 0.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from ... import records
from ...schema import Branch, Primitive, Relation, Row
from ._kernel import Machine
from .bytecode import Shape


class Records:
    """For one run. `shapes` has the relation of each constructor."""

    def __init__(self, machine: Machine, shapes: Mapping[Shape, int]) -> None:
        self._machine = machine
        self._relations = shapes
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
        shapes = {number: shape for shape, number in self._relations.items()}
        primitives = [column.primitive for column in relation.columns]
        for row in rows:
            waiting = self._undecoded(row, primitives)
            while waiting:
                word = waiting[-1]
                constructor, kinds = shapes[number := (word >> 32) - 1]
                fields = self._machine.values(number, array("I", [word & 0xFFFFFFFF]).tobytes())
                if inner := self._undecoded(fields, kinds):
                    waiting += inner
                else:
                    values = self._decoded(fields, kinds)
                    self._texts[waiting.pop()] = records.pack(constructor, kinds, values)
            yield self._decoded(row, primitives)

    def _undecoded(self, row: Row, primitives: Iterable[Primitive]) -> list[int]:
        pairs = zip(row, primitives, strict=True)
        return [word for word, kind in pairs if kind == "record" and word not in self._texts]

    def _decoded(self, row: Row, primitives: Iterable[Primitive]) -> Row:
        pairs = zip(row, primitives, strict=True)
        return tuple(self._texts[value] if kind == "record" else value for value, kind in pairs)
