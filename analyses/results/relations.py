"""A database from Python: open it, read relations, and keep results of one's own."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ... import datalog
from ...datalog.errors import Location, unknown
from ...datalog.schema import Column, Relation, Row
from ...datalog.tables import quote, read_rows
from .. import library
from ..database import freshness, schema
from ..errors import ShaderfactsError
from ..observer import Observer
from ..sources.inputs import StrPath
from ..user_rules.loading import Settings, on_demand
from .upgrade import open_current

if TYPE_CHECKING:
    from sqlite_utils import Database

_PYTHON = "python"


def open_database(path: StrPath) -> Database:
    """A database that `analyze` has made, as sqlite-utils has it."""
    from sqlite_utils import Database

    connection = open_current(path)
    connection.isolation_level = "DEFERRED"
    return Database(connection)


def read_relation(db: Database, name: str) -> list[Row]:
    """The rows of a public relation, derived now if it is not stored, or of any table or view."""
    return _read(db.conn, name)[1]


def load_predicates(db: Database, *names: str) -> None:
    """Make these relations, tables or views predicates of pyDatalog."""
    for name in names:
        relation, rows = _read(db.conn, name)
        datalog.load_predicates([relation], {name: rows})


def save_table(db: Database, name: str, columns: Sequence[str], rows: Iterable[Row] | str) -> int:
    """Store rows, or the answers to a pyDatalog query; return how many.

    It replaces a table that was saved in this way, and no other.
    """
    connection = db.conn
    owner = f"{_PYTHON}:{name}"
    if schema.is_taken(connection, name) and schema.owner_of(connection, name) != owner:
        raise ShaderfactsError(f"the name `{name}` is taken; choose another")
    found = datalog.query_rows(rows) if isinstance(rows, str) else [tuple(row) for row in rows]
    if any(len(row) != len(columns) for row in found):
        raise ShaderfactsError(f"`{name}` has {len(columns)} columns, and a row does not")
    create = f"CREATE TABLE main.{quote(name)} ({', '.join(map(quote, columns))})"
    insert = f"INSERT INTO main.{quote(name)} VALUES ({', '.join('?' * len(columns))})"
    connection.commit()
    with schema.transaction(connection), schema.replacing(connection, owner):
        schema.add(connection, owner, name, create)
        connection.executemany(insert, found)
    return len(found)


def _read(connection: sqlite3.Connection, name: str) -> tuple[Relation, list[Row]]:
    if relation := library.public_relations().get(name):
        level, connection.isolation_level = connection.isolation_level, None
        try:
            with on_demand(connection, [name], Settings(Observer())):
                return relation, read_rows(connection, schema.table_of(relation))
        finally:
            connection.isolation_level = level
    if not schema.is_taken(connection, name):
        tables = [table for (table,) in connection.execute("SELECT name FROM sqlite_master")]
        raise unknown("relation", name, [*library.public_relations(), *tables], None)
    if stale := freshness.stale_files(connection, freshness.behind(connection, [name])):
        raise ShaderfactsError(f"`{name}` is out of date; run {min(stale)} again")
    cursor = connection.execute(f"SELECT * FROM {quote(name)}")
    columns = tuple(Column(column[0], "symbol", "symbol") for column in cursor.description)
    return Relation(name, columns, "", Location(name, 0, 0)), cursor.fetchall()
