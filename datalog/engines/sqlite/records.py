"""Words for values of record and algebraic types. SQL has them as text, as their columns ask."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from ...functors import DECODE, ENCODE, Function, Signature
from ...schema import RECORD, Relation, Row, Value
from ...tables import misfit
from ..interning import Interning, Shape

NIL = "0"
_TO_SQL: dict[Any, Function] = {**ENCODE, "record": str}
_FROM_SQL: dict[Any, Function] = {**DECODE, "record": int}


def _converted(by: dict[Any, Function], shape: Shape, fields: Sequence[Any]) -> list[Any]:
    return [by[kind](v) if kind in by else v for kind, v in zip(shape[1], fields, strict=True)]


class Records(Interning):
    def __init__(self) -> None:
        super().__init__()
        self._words: dict[tuple[Shape, Row], str] = {}
        self._values: list[tuple[Shape, Row]] = [(("nil", ()), ())]

    def clear(self) -> None:
        super().__init__()
        self._words.clear()
        del self._values[1:]

    def word(self, shape: Shape, fields: Sequence[Any]) -> int:
        return int(self._pack(shape, *_converted(_TO_SQL, shape, fields)))

    def parts(self, word: int) -> tuple[Shape, Sequence[Any]]:
        shape, fields = self._values[word]
        return shape, _converted(_FROM_SQL, shape, fields)

    def stored(self, relation: Relation, rows: Iterable[Row]) -> Iterable[Row]:
        try:
            return self.encode(relation, rows) if relation.has_records else rows
        except (TypeError, ValueError) as error:
            raise misfit(relation, error) from None

    def function(self, signature: Signature) -> Function | None:
        """None unless it makes a value or takes one apart."""
        match signature.name.split():
            case ["is", constructor]:
                return lambda word: self._values[int(word)][0][0] == constructor
            case ["field", constructor, position]:
                return partial(self._field, constructor, int(position))
            case [constructor] if constructor[0] in (RECORD, "$"):
                return partial(self._pack, (constructor, signature.operands))
        return None

    def _pack(self, shape: Shape, *fields: Value) -> str:
        value = shape, fields
        if value not in self._words:
            self._words[value] = str(len(self._values))
            self._values.append(value)
        return self._words[value]

    def _field(self, constructor: str, position: int, word: str) -> Value | None:
        (maker, _), fields = self._values[int(word)]
        return fields[position] if maker == constructor else None
