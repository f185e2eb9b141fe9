"""Runs a plan's SQL on facts held in Python, in an in-memory database."""

from __future__ import annotations

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING

from ...schema import Row
from ...tables import insert_rows, quote, read_rows
from ..evaluator import Evaluator, Facts
from ..watch import Watch
from .functions import register_functions
from .records import Records
from .runner import Runner
from .stored import evaluate_stored

if TYPE_CHECKING:
    from ...plan.steps import Plan


class SqliteEvaluator(Evaluator):
    """It keeps its tables and prepared statements from one run to the next."""

    is_traceable = True

    def __init__(self, plan: Plan) -> None:
        from .compiler import compile_script

        super().__init__(plan)
        self.script = compile_script(plan, self._number)
        self._sizes = dict.fromkeys(self.tables, 0)
        self._sizes_are_right = True
        self._records = Records()
        # Creating hundreds of tables takes longer than copying them.
        with closing(sqlite3.connect(":memory:")) as blank:
            blank.execute("PRAGMA user_version = 1")  # An empty database has no image.
            for table in self.script.tables.values():
                for sql in (table.create_table("main"), *table.create_indexes("main")):
                    blank.execute(sql)
            self._blank = zlib.compress(blank.serialize(), 1)

    @cached_property
    def connection(self) -> sqlite3.Connection:
        room = len(self.origins) + 4 * len(self.tables) + 128
        connection = sqlite3.connect(":memory:", isolation_level=None, cached_statements=room)
        connection.executescript(
            "PRAGMA automatic_index = OFF; PRAGMA temp_store = MEMORY; PRAGMA secure_delete = OFF;"
        )
        register_functions(connection, self.script.functions, self.functors, self._records)
        # A deserialized database works through a small cache, so its pages are copied out.
        with closing(sqlite3.connect(":memory:")) as blank:
            blank.deserialize(zlib.decompress(self._blank))
            blank.backup(connection)
        return connection

    def _run(self, facts: Facts, watch: Watch) -> None:
        connection, sizes = self.connection, self._sizes
        self._records.clear()
        connection.execute("BEGIN")
        with connection:
            for name, size in sizes.items():
                if size or not self._sizes_are_right:
                    connection.execute(f"DELETE FROM {quote(self.tables[name].name)}")
                    sizes[name] = 0
            self._sizes_are_right = False
            for name, home in self.loaded.items():
                rows = self._records.stored(self.tables[name].relation, facts.get(name, ()))
                sizes[home] = insert_rows(connection, self.tables[home], rows)
            Runner(connection, "main", sizes, watch).run(self.script)
        self._sizes_are_right = True

    def history(self, relation: str) -> list[Row]:
        table = self.script.tables[relation]
        order = "ORDER BY _rowid_" if table.numbered else ""
        rows = read_rows(self.connection, table, order) if self._sizes[relation] else []
        has_words = table.relation.has_records
        return list(self._records.decode(table.relation, rows)) if has_words else rows

    def size(self, relation: str) -> int:
        return self._sizes[relation]

    def _on_database(self, connection: sqlite3.Connection, watch: Watch) -> Iterator[None]:
        """In place, so that tables larger than memory go to disk."""
        return evaluate_stored(
            self.script, self.inputs, self.wanted, self.functors, connection, watch
        )

    def close(self) -> None:
        self._records.clear()
        if connection := vars(self).pop("connection", None):
            connection.close()
