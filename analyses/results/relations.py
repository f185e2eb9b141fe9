"""A database from Python: open it, read relations, and keep results of one's own."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from ... import datalog
from ...datalog.errors import Location, unknown
from ...datalog.schema import Column, Relation, Row
from ...datalog.tables import one_state, quote
from .. import library
from ..database import freshness, owners, schema
from ..database.given import GivenDatabase, borrowed, connection_of, path_of
from ..errors import ShaderfactsError
from ..observer import Observer
from ..user_rules.claims import obstacle, replacing_tables
from ..user_rules.evaluation import Settings, library_rows, module_ids
from .upgrade import current, open_current

if TYPE_CHECKING:
    from sqlite_utils import Database

_PYTHON = "python"


def open_database(path: GivenDatabase) -> Database:
    """A database that `analyze` has made, as sqlite-utils has it."""
    from sqlite_utils import Database

    if connection_of(path):
        with current(path, Observer()) as connection:
            return path if isinstance(path, Database) else Database(connection)
    connection = open_current(path_of(path))
    connection.isolation_level = "DEFERRED"
    return Database(connection)


def read_relation(db: GivenDatabase, name: str) -> list[Row]:
    """The rows of any table or view, or of a public relation, derived now if it is not stored."""
    with _opened(db) as connection:
        return _read(connection, name)[1]


def load_predicates(db: GivenDatabase, *names: str) -> None:
    """Make these relations, tables or views predicates of pyDatalog."""
    with _opened(db) as connection:
        for name in names:
            relation, rows = _read(connection, name)
            datalog.load_predicates([relation], {name: rows})


def save_table(
    db: GivenDatabase, name: str, columns: Sequence[str], rows: Iterable[Row] | str
) -> int:
    """Store rows, or the answers to a pyDatalog query; return how many.

    It replaces a table that was saved in this way, and no other.
    """
    found = datalog.query_rows(rows) if isinstance(rows, str) else [tuple(row) for row in rows]
    if any(len(row) != len(columns) for row in found):
        raise ShaderfactsError(f"`{name}` has {len(columns)} columns, and a row does not")
    owner = f"{_PYTHON}:{name}"
    create = f"CREATE TABLE main.{quote(name)} ({', '.join(map(quote, columns))})"
    insert = f"INSERT INTO main.{quote(name)} VALUES ({', '.join('?' * len(columns))})"
    with _opened(db) as connection:
        if holder := obstacle(connection, name, owner):
            raise ShaderfactsError(f"the name `{name}` is taken by {holder}; choose another")
        with (
            borrowed(connection, writing=True),
            schema.transaction(connection),
            replacing_tables(connection, owner, [name]),
        ):
            owners.add(connection, owner, name, create)
            connection.executemany(insert, found)
    return len(found)


def _opened(db: GivenDatabase) -> AbstractContextManager[sqlite3.Connection]:
    """Stored rules do not run under a caller who has the database open."""
    return current(db, Observer(), with_rules=not connection_of(db))


def _read(connection: sqlite3.Connection, name: str) -> tuple[Relation, list[Row]]:
    relation = library.public_relations().get(name)
    if relation and not owners.is_users(connection, name):
        with one_state(connection):
            shares = library_rows(connection, [name], module_ids(connection), Settings(Observer()))
            return relation, [row for share in shares for row in share[name]]
    if not owners.is_taken(connection, name):
        tables = [table for (table,) in connection.execute("SELECT name FROM sqlite_master")]
        raise unknown("relation", name, [*library.public_relations(), *tables], None)
    if stale := freshness.stale_files(connection, freshness.behind(connection, [name])):
        raise ShaderfactsError(f"`{name}` is out of date; run {min(stale)} again")
    cursor = connection.execute(f"SELECT * FROM {quote(name)}")
    columns = tuple(Column(column[0], "symbol", "symbol") for column in cursor.description)
    return Relation(name, columns, "", Location(name, 0, 0)), cursor.fetchall()
