"""One module's share of the library's tables."""

import sqlite3
from collections.abc import Iterable

from ...datalog.tables import Table, quote, read_rows
from ...ir_export.facts import Facts, last_id


def module_rows(connection: sqlite3.Connection, tables: Iterable[Table], module: int) -> Facts:
    within = f"BETWEEN {module:d} AND {last_id(module):d}"
    return {
        table.relation.name: read_rows(
            connection, table, f"WHERE {quote(table.columns[0])} {within}"
        )
        for table in tables
    }
