"""One module's share of the library's tables."""

import sqlite3
from collections.abc import Iterable

from ...datalog.tables import Table, quote, read_rows
from ...ir_export.facts import Facts, last_id
from .library_tables import set_aside


def module_rows(connection: sqlite3.Connection, tables: Iterable[Table], module: int) -> Facts:
    within = f"BETWEEN {module:d} AND {last_id(module):d}"
    aside, rows = set_aside(connection), {}
    for table in tables:
        name, clause = table.relation.name, f"WHERE {quote(table.columns[0])} {within}"
        rows[name] = read_rows(connection, table._replace(name=aside.get(name, name)), clause)
    return rows
