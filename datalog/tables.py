"""How a relation is a table of SQLite."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from itertools import chain, islice
from operator import iadd
from typing import NamedTuple

from .errors import FactError
from .functors import DECODE, ENCODE, convert_rows
from .records import canonical
from .schema import Relation, Row, Value

#: One INSERT of many rows takes half the time of as many INSERTs of one.
ROWS_AT_ONCE = 64
_SQL_TYPES = {
    "number": "INTEGER",
    "unsigned": "INTEGER",
    "float": "REAL",
    "symbol": "TEXT",
    "record": "TEXT",
}


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class Table(NamedTuple):
    """Where a relation's rows are. A relation with no columns has one, `holds`, that is 1."""

    relation: Relation
    #: The relation's name, unless SQLite, which ignores case, would confuse it with another.
    name: str
    columns: tuple[str, ...]
    #: Orders of all the columns. The first is the key; by default, the declared order.
    indexes: tuple[tuple[int, ...], ...] = ()
    #: A recursive relation numbers its rows, so that the new ones are a range of rowids.
    numbered: bool = False

    @property
    def column_list(self) -> str:
        return ", ".join(map(quote, self.columns))

    @property
    def types(self) -> list[str]:
        return [_SQL_TYPES[column.primitive] for column in self.relation.columns] or ["INTEGER"]

    def create_table(self, schema: str) -> str:
        columns = ", ".join(
            f"{quote(c)} {t}" for c, t in zip(self.columns, self.types, strict=True)
        )
        start = f"CREATE TABLE {schema}.{quote(self.name)} ({columns}"
        key = self._ordered(self.indexes[0]) if self.indexes else self.column_list
        if self.numbered:
            return f"{start}, UNIQUE ({key}))"
        return f"{start}, PRIMARY KEY ({key})) WITHOUT ROWID"

    def create_indexes(self, schema: str) -> list[str]:
        return [
            f"CREATE INDEX {schema}.{quote(f'{self.name}:{number}')}"
            f" ON {quote(self.name)} ({self._ordered(index)})"
            for number, index in enumerate(self.indexes[1:], 1)
        ]

    def _ordered(self, index: tuple[int, ...]) -> str:
        return ", ".join(quote(self.columns[column]) for column in index)


def name_tables(relations: Mapping[str, Relation]) -> dict[str, Table]:
    tables = {}
    for name, table in zip(relations, _distinct(relations), strict=True):
        columns = _distinct(column.name for column in relations[name].columns)
        tables[name] = Table(relations[name], table, columns or ("holds",))
    return tables


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    """Change the names that SQLite keeps for itself, or would take for an earlier one."""
    taken = {"_rowid_", "json_each"}
    result = []
    for name in names:
        while name.lower() in taken or name.lower().startswith("sqlite_"):
            name = f"'{name}"
        taken.add(name.lower())
        result.append(name)
    return tuple(result)


def misfit(relation: Relation, cause: object) -> FactError:
    message = f"a row does not fit the columns of `{relation.name}`: {cause}"
    return FactError(message, relation.location)


def canonical_rows(relation: Relation, rows: Iterable[Row]) -> Iterable[Row]:
    """With one text for each value of a record or algebraic type, however it was spelled."""
    if not relation.has_records:
        return rows
    try:
        return [
            tuple(
                canonical(value, column.type, relation.composites)
                if column.primitive == "record"
                else value
                for value, column in zip(row, relation.columns, strict=True)
            )
            for row in rows
        ]
    except (TypeError, ValueError) as error:
        raise misfit(relation, error) from None


def flattened(rows: Iterable[Row], at_once: int) -> Iterator[Sequence[Value]]:
    """The values of so many rows at a time, end to end."""
    rest = iter(rows)
    while values := tuple(chain.from_iterable(islice(rest, at_once))):
        yield values


def insert_rows(connection: sqlite3.Connection, table: Table, rows: Iterable[Row]) -> int:
    """Return how many of the rows were new."""
    relation, width = table.relation, len(table.columns)
    try:
        given = list(rows) if relation.columns else [(1,) for _ in rows]
        if not {width}.issuperset(map(len, given)):
            raise ValueError(f"it needs {width} values")
        values, step = reduce(iadd, given, list[Value]()), width * ROWS_AT_ONCE
        for at, column in enumerate(relation.columns):
            if column.primitive in ENCODE:
                values[at::width] = map(ENCODE[column.primitive], values[at::width])
        pieces = (values[at : at + step] for at in range(0, len(values), step))
        return insert_values(connection, table, pieces)
    except (sqlite3.ProgrammingError, OverflowError, TypeError, ValueError) as error:
        raise misfit(relation, error) from None


def insert_values(
    connection: sqlite3.Connection, table: Table, pieces: Iterable[Sequence[Value]]
) -> int:
    """The same for flattened rows, in the form in which they are stored."""
    start, width = f"INSERT OR IGNORE INTO {quote(table.name)} VALUES ", len(table.columns)
    one = f"({', '.join('?' * width)})"
    many = start + ", ".join([one] * ROWS_AT_ONCE)
    added = 0
    for values in pieces:
        if len(values) == width * ROWS_AT_ONCE:
            added += connection.execute(many, values).rowcount
        else:
            rows = zip(*[iter(values)] * width, strict=True)
            added += connection.executemany(start + one, rows).rowcount
    return added


def read_rows(connection: sqlite3.Connection, table: Table, clause: str = "") -> list[Row]:
    """A relation's rows, with unsigned numbers and NaN as Python has them."""
    query = f"SELECT {table.column_list} FROM {quote(table.name)} {clause}"
    rows = connection.execute(query).fetchall()
    if not table.relation.columns:
        return [()] if rows else []
    return convert_rows(table.relation, rows, DECODE)


def schema_of(connection: sqlite3.Connection, table: Table) -> str:
    """The attached database that has the table, with all its columns."""
    for _, schema, _ in connection.execute("PRAGMA database_list").fetchall():
        found = connection.execute("SELECT name FROM pragma_table_info(?, ?)", (table.name, schema))
        if columns := {name.lower() for (name,) in found}:
            for column in table.columns:
                if column.lower() not in columns:
                    raise FactError(f"the table `{table.name}` has no column `{column}`")
            return str(schema)
    raise FactError(f"the database has no table `{table.name}`")


def stream_rows(connection: sqlite3.Connection, table: Table) -> Iterable[Row]:
    """The rows of anyone's table or view, as a copy into a table of ours would have them.

    So a row with a NULL is left out, and a value takes its column's type if it can.
    """
    source = f"{quote(schema_of(connection, table))}.{quote(table.name)}"
    relation, names = table.relation, list(map(quote, table.columns))
    if not relation.columns:
        return [() for _ in connection.execute(f"SELECT 1 FROM {source} LIMIT 1")]
    values = []
    for name, column in zip(names, relation.columns, strict=True):
        cast = f"CAST({name} AS {_SQL_TYPES[column.primitive]})"
        is_text = column.primitive in ("symbol", "record")
        values.append(cast if is_text else f"iif({cast} = {name}, {cast}, {name})")
    present = " AND ".join(f"{name} IS NOT NULL" for name in names)
    cursor = connection.execute(f"SELECT {', '.join(values)} FROM {source} WHERE {present}")
    pieces = iter(lambda: convert_rows(relation, cursor.fetchmany(4096), DECODE), [])
    return chain.from_iterable(pieces)


@contextmanager
def one_state(connection: sqlite3.Connection) -> Iterator[None]:
    """Rules see one state of the database. A transaction of the caller's is left open."""
    if connection.in_transaction:
        yield
        return
    connection.execute("BEGIN")
    with connection:
        yield
