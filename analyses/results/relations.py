"""A database from Python: open it, read relations, and keep results of one's own."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from ... import datalog
from ...datalog.errors import Location, unknown
from ...datalog.schema import Column, Relation, Row
from ...datalog.tables import one_state, quote
from .. import library
from ..database import freshness, owners, schema
from ..errors import ShaderfactsError
from ..observer import Observer
from ..sources.inputs import StrPath
from ..user_rules.claims import obstacle, replacing_tables
from ..user_rules.evaluation import Settings, library_rows, module_ids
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
    """The rows of any table or view, or of a public relation, derived now if it is not stored."""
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
    if holder := obstacle(connection, name, owner):
        raise ShaderfactsError(f"the name `{name}` is taken by {holder}; choose another")
    found = datalog.query_rows(rows) if isinstance(rows, str) else [tuple(row) for row in rows]
    if any(len(row) != len(columns) for row in found):
        raise ShaderfactsError(f"`{name}` has {len(columns)} columns, and a row does not")
    create = f"CREATE TABLE main.{quote(name)} ({', '.join(map(quote, columns))})"
    insert = f"INSERT INTO main.{quote(name)} VALUES ({', '.join('?' * len(columns))})"
    connection.commit()
    with schema.transaction(connection), replacing_tables(connection, owner, [name]):
        owners.add(connection, owner, name, create)
        connection.executemany(insert, found)
    return len(found)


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
