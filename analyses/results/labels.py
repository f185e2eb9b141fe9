"""Writes rows and values with the shader's names and lines in place of ids."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Literal

from ...datalog.schema import Column, Relation, Row, Value
from ...datalog.syntax.printer import show_value
from ...ir_export.facts import FIRST_LOCAL_ID, LOCAL_BITS, module_of
from .. import library
from ..lint import FINDING
from ..user_rules.loading import LIBRARY_FILE
from .stored import Stored

_OURS = LIBRARY_FILE, str(library.RULES.parent)
# A place whose indices are told apart has the id of its deref, plus this.
_EXACT = 1 << LOCAL_BITS
#: How a value is shown. An `amount` is known to be no id.
Form = Literal["plain", "amount", "record"]
# Within a record: a symbol, or an integer.
_PIECE = re.compile(r'"(?:[^"\\]|\\.)*"|(?<![\w.])(-?\d+)(?![\w.])')


def forms(relation: Relation) -> list[Form]:
    """A user may keep ids in any `number`."""
    is_ours = relation.location.file.startswith(_OURS)

    def form(column: Column) -> Form:
        is_amount = is_ours and column.type == column.primitive and column.name != "key"
        return "record" if column.primitive == "record" else "amount" if is_amount else "plain"

    return list(map(form, relation.columns))


def numbers_in(values: Iterable[Value | None]) -> Iterator[int]:
    """The integers among `values`, and within those that are records."""
    for value in values:
        if isinstance(value, int):
            yield value
        elif isinstance(value, str) and value.startswith(("[", "{")):
            yield from map(int, filter(None, _PIECE.findall(value)))


class Labels:
    """With `with_ids`, a label also has its id, for use in another query."""

    def __init__(self, stored: Stored, with_ids: bool) -> None:
        self._stored = stored
        self._with_ids = with_ids
        self._first_accesses = cache(self._find_first_accesses)

    def atom(self, relation: Relation, arguments: Row) -> str:
        shown = (
            "_" if value is None else self.value(value, form)
            for value, form in zip(arguments, forms(relation), strict=True)
        )
        return f"{relation.name}({', '.join(shown)})"

    def statement(self, relation: Relation, row: Row) -> str:
        """A finding as `lint` words it; any other row as an atom."""
        is_finding = relation.name == FINDING and relation.location.file.startswith(_OURS)
        return f"{row[2]} [{row[1]}]" if is_finding else self.atom(relation, row)

    def line(self, module: int, row: Row) -> tuple[int, int] | None:
        """That of its first id that has one, or else of the first access to a deref in it.

        A variable has none: its line is only where a marker was left.
        """
        source = self._stored.source(module)
        numbers = (number for number in numbers_in(row) if module_of(number) == module)
        ids = [id_ for id_ in numbers if not source.row("variable", id_)]
        accesses = (self._first_accesses(module).get(id_, 0) for id_ in ids)
        return next(filter(None, map(source.line, chain(ids, accesses))), None)

    def place(self, module: int, line: tuple[int, int] | None) -> str:
        if not line:
            return self._stored.module_name(module) or ""
        return f"{self._stored.source(module).files[line[0]]}:{line[1]}"

    def value(self, value: Value, form: Form) -> str:
        if form == "record":
            return _PIECE.sub(
                lambda piece: self.value(int(piece[1]), "plain") if piece[1] else piece[0],
                show_value(value, "record"),
            )
        if isinstance(value, int):
            label = None if form == "amount" else self._label(value)
            return f"<{f'{value}: ' * self._with_ids}{label}>" if label else str(value)
        return show_value(value, "symbol") if isinstance(value, str) else repr(value)

    def modules(self, values: Iterable[Value | None]) -> list[str]:
        """The names of those that the ids among `values` belong to."""
        names = map(self._module_name, numbers_in(values))
        return list(dict.fromkeys(filter(None, names)))

    def _find_first_accesses(self, module: int) -> dict[int, int]:
        rows = (self._stored.rows(table, module) for table in ("load", "store", "copy_memory"))
        return {deref: access for access, deref, *_ in sorted(chain(*rows), reverse=True)}

    def _module_name(self, value: int) -> str | None:
        """Keys in the aliasing rules are ids with either sign."""
        return self._stored.module_name(module_of(abs(value))) if abs(value) < 1 << 63 else None

    def _label(self, value: int) -> str | None:
        if not (name := self._module_name(value)):
            return None
        id_ = abs(value)
        label = f"module {name}" if id_ == module_of(id_) else self._within_module(id_)
        return f"-{label}" if label and value < 0 else label

    def _within_module(self, id_: int) -> str | None:
        source = self._stored.source(id_)
        if id_ - module_of(id_) < FIRST_LOCAL_ID:
            return f"unnamed memory {id_ - module_of(id_)}"
        if id_ in source.files:
            return f"file {source.files[id_]}"
        if not source.is_known(id_):
            if source.is_known(id_ - _EXACT):
                return f"exactly {source.name(id_ - _EXACT)}"
            point, cell = id_ & ~((_EXACT - 1) << LOCAL_BITS), (id_ >> LOCAL_BITS) % _EXACT
            if cell and source.is_known(cell := module_of(id_) + cell) and source.is_known(point):
                return f"value of {source.name(cell)} at {self._within_module(point)}"
            return None
        noun = source.noun(id_).replace("`", "")
        own = source.own_id(id_)
        is_named = source.row("name", id_) or noun == own
        parts = [f"{own} = {noun}" if own and not is_named else noun]
        # A variable has the line of its function's start, or of wherever a marker was left.
        is_data = is_named and not source.row("function", id_) and noun == source.name(id_)
        if not is_data and (found := source.line(id_)):
            file, line = found
            parts.append(
                f"{source.files[file]}:{line}" if len(source.files) > 1 else f"line {line}"
            )
        elif not is_data and not own and (function := source.function(id_)):
            parts.append(f"{source.name(function)}+{id_ - function}")
        return ", ".join(parts)
