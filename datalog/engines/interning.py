"""Values of record and algebraic types, between their text and an engine's words.

A value's text repeats each part as often as it occurs, and so may be exponentially longer than the
work that made it. Engines give each value a word instead; that of `nil` is 0.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from .. import records
from ..schema import Primitive, Relation, Row

#: A constructor, and the types of its fields.
Shape = tuple[str, tuple[Primitive, ...]]


class Interning(ABC):
    """For one run."""

    def __init__(self) -> None:
        self._texts = {0: records.NIL}

    @abstractmethod
    def word(self, shape: Shape, fields: Sequence[Any]) -> int: ...

    @abstractmethod
    def parts(self, word: int) -> tuple[Shape, Sequence[Any]]: ...

    def encode(self, relation: Relation, rows: Iterable[Row]) -> list[Row]:
        def read(text: str, type_: str) -> int:
            return records.rebuild(
                text,
                type_,
                relation.composites,
                lambda branch, fields: self.word((branch.constructor, branch.primitives), fields),
                0,
            )

        return [
            tuple(
                read(value, column.type) if column.primitive == "record" else value
                for value, column in zip(row, relation.columns, strict=True)
            )
            for row in rows
        ]

    def decode(self, relation: Relation, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            pairs = zip(row, relation.columns, strict=True)
            yield tuple(self.text(int(v)) if c.primitive == "record" else v for v, c in pairs)

    def text(self, whole: int) -> str:
        """Only whole values are remembered: the tails of a long list would take its square."""
        pieces: list[str] = []
        waiting: list[int | str] = [whole]
        while waiting:
            if isinstance(word := waiting.pop(), str):
                pieces.append(word)
            elif word in self._texts:
                pieces.append(self._texts[word])
            else:
                shape, fields = self.parts(word)
                waiting += reversed(records.pieces(*shape, fields))
        self._texts[whole] = "".join(pieces)
        return self._texts[whole]
