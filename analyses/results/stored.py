"""Reads one module's share of a database."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ...datalog.schema import Row
from ...datalog.tables import one_state, quote
from ...ir_export.facts import Facts, last_id, module_of
from ..database import library_tables, schema
from ..database.given import GivenDatabase
from ..observer import Observer
from ..source_map import SourceMap
from ..user_rules.evaluation import Settings, library_rows, module_ids
from .upgrade import current


class Stored:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        #: The columns of each of the library's tables.
        self.tables = schema.stored_tables(connection)
        self._sources: dict[int, SourceMap] = {}

    def select(self, query: str, *parameters: object) -> sqlite3.Cursor:
        return library_tables.select(self.connection, query, parameters)

    def module_name(self, module: int) -> str | None:
        """Identical modules share an id, and go by the first of their names."""
        found = "SELECT min(module) FROM modules WHERE id = ? AND status = 'ok'"
        name: str | None = self.select(found, module).fetchone()[0]
        return name

    def first_modules(self, count: int) -> list[int]:
        found = "SELECT id FROM modules WHERE status = 'ok' GROUP BY id ORDER BY min(module)"
        return [id_ for (id_,) in self.select(f"{found} LIMIT ?", count)]

    def rows(self, table: str, module: int | None, columns: str = "*") -> list[Row]:
        """Of all modules for None."""
        select = f"SELECT {columns} FROM {quote(table)}"
        if module is None:
            return self.select(select).fetchall()
        select += f" WHERE {quote(self.tables[table][0])} BETWEEN ? AND ?"
        return self.select(select, module, last_id(module)).fetchall()

    def facts(self, names: Iterable[str], module: int | None) -> Facts:
        """The rows of public relations; of all modules for None."""
        facts: Facts = {name: [] for name in names}
        modules = [module] if module else module_ids(self.connection)
        for share in library_rows(self.connection, facts, modules, Settings(Observer())):
            for name, rows in share.items():
                facts[name] += rows
        return facts

    def source(self, id_: int) -> SourceMap:
        module = module_of(id_)
        if module not in self._sources:
            self._sources[module] = SourceMap(lambda table: self.rows(table, module))
        return self._sources[module]


@contextmanager
def opened(db: GivenDatabase, observer: Observer) -> Iterator[Stored]:
    # A run of `analyze` must not change the facts under us.
    with current(db, observer) as connection, one_state(connection):
        yield Stored(connection)
