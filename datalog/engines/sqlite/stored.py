"""Evaluates a plan on tables that lie in an existing database, without changing them."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator

from ...functors import Functors
from ...tables import Table, insert_rows, one_state, quote, schema_of, stream_rows
from ..watch import Watch
from .functions import register_functions
from .records import Records
from .runner import Runner
from .script import Script, Search, Statements

# Derived tables beyond this size spill to a temporary file.
_CACHE_KIB = 256 * 1024


def evaluate_stored(
    script: Script,
    inputs: Collection[str],
    wanted: Collection[str],
    functors: Functors,
    connection: sqlite3.Connection,
    watch: Watch,
) -> Iterator[None]:
    """Yields once, while each wanted relation is a table in `temp`.

    An input that cannot be read in place is copied to `temp` for the length of the run.
    SQLite rolls back an open transaction if the run is interrupted.
    """
    derived = {name for stratum in script.strata for name in stratum.relations}
    created: list[str] = []
    records = Records()
    sizes = dict.fromkeys(script.tables, 0)

    def create(table: Table) -> None:
        connection.execute(table.create_table("temp"))
        created.append(table.relation.name)

    def index(table: Table) -> None:
        for sql in table.create_indexes("temp"):
            connection.execute(sql)

    def index_finished(stratum: Statements) -> None:
        # Sorting once is quicker than keeping a large index in order, row by row.
        if not stratum.repeated:
            index(script.tables[stratum.relations[0]])

    def drop(names: list[str]) -> None:
        for name in names:
            connection.execute(f"DROP TABLE IF EXISTS temp.{quote(script.tables[name].name)}")

    def spell_records(table: Table) -> None:
        for name, column in zip(table.columns, table.relation.columns, strict=True):
            if column.primitive == "record":
                change = f"{quote(name)} = record_text({quote(name)})"
                connection.execute(f"UPDATE temp.{quote(table.name)} SET {change}")

    register_functions(connection, script.functions, functors, records)
    connection.create_function("record_text", 1, lambda word: records.text(int(word)))
    (was_automatic,) = connection.execute("PRAGMA automatic_index").fetchone()
    connection.execute("PRAGMA automatic_index = OFF")
    connection.execute(f"PRAGMA temp.cache_size = -{_CACHE_KIB}")
    try:
        with one_state(connection):
            for name, table in script.tables.items():
                if name not in inputs:
                    create(table)
                else:
                    schema = schema_of(connection, table)
                    rows = f"SELECT {table.column_list} FROM {quote(schema)}.{quote(table.name)}"
                    searches = script.searches[name]
                    if table.relation.has_records:
                        found = records.stored(table.relation, stream_rows(connection, table))
                        create(table)
                        sizes[name] = insert_rows(connection, table, found)
                    elif name in derived or not _serves_in_place(
                        connection, schema, table, searches
                    ):
                        create(table)
                        order = ", ".join(str(column + 1) for column in table.indexes[0])
                        copy = f"INSERT OR IGNORE INTO temp.{quote(table.name)} {rows}"
                        sizes[name] = connection.execute(f"{copy} ORDER BY {order}").rowcount
                    else:  # Only whether there are any matters.
                        sizes[name] = len(connection.execute(f"{rows} LIMIT 1").fetchall())
                        continue
                if table.numbered or name not in derived:
                    index(table)
            Runner(connection, "temp", sizes, watch).run(script, index_finished)
            drop([name for name in created if name in inputs and name not in derived])
            for name in derived.intersection(wanted):
                if script.tables[name].relation.has_records:
                    spell_records(script.tables[name])
        yield
    finally:
        drop(created)
        connection.execute(f"PRAGMA automatic_index = {was_automatic}")


def _serves_in_place(
    connection: sqlite3.Connection, schema: str, table: Table, searches: Iterable[Search]
) -> bool:
    """Whether it is a set of typed rows, and its own indexes serve every search."""
    described = (
        'SELECT lower(name), upper(type) FROM pragma_table_info(?, ?) WHERE pk AND "notnull"'
    )
    declared = zip(map(str.lower, table.columns), table.types, strict=True)
    if set(connection.execute(described, (table.name, schema))) != set(declared):
        return False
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
        search.keys >= set(key) or any(map(search.is_served_by, indexes)) for search in searches
    )
