"""Evaluates a plan on tables that lie in an existing database, without changing them."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ...errors import FactError
from ...functors import Ordinals
from .functions import register_functions
from .runner import Limits, Profile, Progress, Runner
from .script import Plan, Stratum, Table, quote

# Derived tables beyond this size spill to a temporary file.
_CACHE_KIB = 256 * 1024


@contextmanager
def evaluate_stored(
    plan: Plan,
    connection: sqlite3.Connection,
    *,
    limits: Limits | None = None,
    progress: Callable[[Progress], None] | None = None,
    profile: Profile | None = None,
) -> Iterator[dict[str, int]]:
    """Inside the `with`, each derived relation is a table in `temp`; yields their sizes.

    The plan's inputs are tables or views, without duplicate rows, in any attached database. One
    that lacks an index which the rules need is copied to `temp` for the length of the run.
    SQLite rolls back an open transaction if the run is interrupted.
    """
    derived = {name for stratum in plan.strata for name in stratum.relations}
    created: list[str] = []
    sizes = dict.fromkeys(plan.tables, 0)

    def create(table: Table) -> None:
        connection.execute(table.create_table("temp"))
        created.append(table.relation.name)

    def index(table: Table) -> None:
        for sql in table.create_indexes("temp"):
            connection.execute(sql)

    def index_finished(stratum: Stratum) -> None:
        # Sorting once is quicker than keeping a large index in order, row by row.
        if not stratum.repeated:
            index(plan.tables[stratum.relations[0]])

    def drop(names: list[str]) -> None:
        for name in names:
            connection.execute(f"DROP TABLE IF EXISTS temp.{quote(plan.tables[name].name)}")

    register_functions(connection, plan.functions, Ordinals())
    connection.execute(f"PRAGMA temp.cache_size = -{_CACHE_KIB}")
    try:
        with _transaction(connection):
            for name, table in plan.tables.items():
                if name not in plan.inputs:
                    create(table)
                else:
                    schema = _schema_of(connection, table)
                    rows = f"SELECT {table.column_list} FROM {quote(schema)}.{quote(table.name)}"
                    if name in derived or not _is_indexed(connection, schema, table):
                        create(table)
                        order = ", ".join(str(column + 1) for column in table.indexes[0])
                        copy = f"INSERT OR IGNORE INTO temp.{quote(table.name)} {rows}"
                        sizes[name] = connection.execute(f"{copy} ORDER BY {order}").rowcount
                    else:  # Only whether there are any matters.
                        sizes[name] = len(connection.execute(f"{rows} LIMIT 1").fetchall())
                        continue
                if table.numbered or name not in derived:
                    index(table)
            Runner(connection, "temp", sizes, limits, progress, profile).run(plan, index_finished)
            drop([name for name in created if name in plan.inputs and name not in derived])
        yield {name: sizes[name] for name in sizes if name in derived or name not in plan.inputs}
    finally:
        drop(created)


@contextmanager
def _transaction(connection: sqlite3.Connection) -> Iterator[None]:
    """Rules see one state of the database. A transaction of the caller's is left open."""
    if connection.in_transaction:
        yield
        return
    connection.execute("BEGIN")
    with connection:
        yield


def _schema_of(connection: sqlite3.Connection, table: Table) -> str:
    for _, schema, _ in connection.execute("PRAGMA database_list").fetchall():
        found = connection.execute("SELECT name FROM pragma_table_info(?, ?)", (table.name, schema))
        if columns := {name.lower() for (name,) in found}:
            for column in table.columns:
                if column.lower() not in columns:
                    raise FactError(f"the table `{table.name}` has no column `{column}`")
            return str(schema)
    raise FactError(f"the database has no table `{table.name}`")


def _is_indexed(connection: sqlite3.Connection, schema: str, table: Table) -> bool:
    """Whether the table's own indexes serve every search. A unique key serves any wider one."""
    positions = {column.lower(): position for position, column in enumerate(table.columns)}

    def order(sql: str, name: str) -> tuple[int, ...]:
        found = connection.execute(sql, (name, schema))
        return tuple(positions.get((column or "").lower(), -1) for (column,) in found)

    key = order("SELECT name FROM pragma_table_info(?, ?) WHERE pk ORDER BY pk", table.name)
    listed = "SELECT name FROM pragma_index_list(?, ?) WHERE NOT partial"
    indexes = [key] + [
        order("SELECT name FROM pragma_index_xinfo(?, ?) ORDER BY seqno", name)
        for (name,) in connection.execute(listed, (table.name, schema)).fetchall()
    ]
    return all(
        (key and search.keys >= set(key)) or any(map(search.is_served_by, indexes))
        for search in table.searches
    )
