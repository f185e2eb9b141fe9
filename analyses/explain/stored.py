"""Reads one module's share of a database."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from ...datalog.engines.evaluator import Evaluator
from ...datalog.schema import Row
from ...datalog.tables import quote, stream_rows
from ...ir_export.facts import last_id, module_of
from ..database import schema
from ..database.module_rows import module_rows
from ..observer import Observer
from ..results.upgrade import open_current
from ..source_map import SourceMap
from ..sources.inputs import StrPath


class Stored:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        #: The columns of each of the library's tables.
        self.tables = schema.stored_tables(connection)
        self._sources: dict[int, SourceMap] = {}

    def module_name(self, module: int) -> str | None:
        """Identical modules share an id, and go by the first of their names."""
        found = "SELECT min(module) FROM modules WHERE id = ? AND status = 'ok'"
        name: str | None = self.connection.execute(found, (module,)).fetchone()[0]
        return name

    def first_modules(self, count: int) -> list[int]:
        found = "SELECT id FROM modules WHERE status = 'ok' GROUP BY id ORDER BY min(module)"
        return [id_ for (id_,) in self.connection.execute(f"{found} LIMIT ?", (count,))]

    def rows(self, table: str, module: int | None, columns: str = "*") -> list[Row]:
        """Of all modules for None."""
        select = f"SELECT {columns} FROM main.{quote(table)}"
        if module is None:
            return self.connection.execute(select).fetchall()
        select += f" WHERE {quote(self.tables[table][0])} BETWEEN ? AND ?"
        return self.connection.execute(select, (module, last_id(module))).fetchall()

    def facts(self, evaluator: Evaluator, module: int | None) -> dict[str, list[Row]]:
        """Those of its inputs that are tables."""
        facts: dict[str, list[Row]] = {}
        for name in evaluator.inputs:
            table = evaluator.tables[name]
            if module and name in self.tables:
                facts |= module_rows(self.connection, [table], module)
            elif schema.is_taken(self.connection, name):
                facts[name] = list(stream_rows(self.connection, table))
        return facts

    def source(self, id_: int) -> SourceMap:
        module = module_of(id_)
        if module not in self._sources:
            self._sources[module] = SourceMap(lambda table: self.rows(table, module))
        return self._sources[module]


@contextmanager
def opened(db: StrPath, observer: Observer) -> Iterator[Stored]:
    with closing(open_current(db, observer)) as connection:
        connection.execute("BEGIN")  # A run of `analyze` must not change the facts under us.
        yield Stored(connection)
