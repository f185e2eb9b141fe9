"""Answers one SQL statement, which cannot change the database."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from difflib import get_close_matches
from typing import Any

from .. import library
from ..database import freshness, schema
from ..database.connection import open_for_reading
from ..errors import ShaderfactsError
from ..observer import Observer
from ..sources.inputs import StrPath

_INSTRUCTIONS_PER_CHECK = 100_000


@contextmanager
def query(
    db: StrPath, sql: str, observer: Observer
) -> Iterator[tuple[list[str], Iterator[tuple[Any, ...]]]]:
    """Inside the `with`, the names of the columns, and the rows as they are found."""
    with closing(_open(db, sql, observer)) as connection:
        connection.execute("PRAGMA query_only = ON")
        # Python notices Ctrl-C only while it runs.
        connection.set_progress_handler(lambda: None, _INSTRUCTIONS_PER_CHECK)
        try:
            cursor = connection.execute(sql)
            yield [column[0] for column in cursor.description or ()], cursor
        except (sqlite3.Error, UnicodeEncodeError) as error:
            if str(error) == "interrupted":
                raise KeyboardInterrupt from None
            raise ShaderfactsError(f"{db}: {error}{_advice(connection, str(error))}") from None


def _open(db: StrPath, sql: str, observer: Observer) -> sqlite3.Connection:
    """Another release's rows are read as they stand, if they are whole and have what is asked."""
    connection = open_for_reading(db)
    tables = freshness.tables_read(connection, sql)
    if schema.is_derived(connection):
        if not freshness.stale_files(connection, tables):
            return connection
    elif not (
        schema.is_waiting(connection)
        or schema.is_current(connection)
        or freshness.makers(connection, tables)
        or _lacks_a_name(connection, sql)
    ):
        observer.message(f"{db}: it is from another release; `analyze` brings it up to date")
        return connection
    from .upgrade import open_refreshed

    connection.close()
    return open_refreshed(db, observer, tables)


def _lacks_a_name(connection: sqlite3.Connection, sql: str) -> bool:
    try:
        connection.execute(f"EXPLAIN {sql}")
    except (sqlite3.Error, UnicodeEncodeError) as error:
        return str(error).startswith("no such ")
    return False


def _advice(connection: sqlite3.Connection, error: str) -> str:
    if "readonly" in error:
        return "; `query` only reads, so make changes with `sqlite3` or `sqlite-utils`"
    if not error.startswith("no such table: "):
        return ""
    name = error.removeprefix("no such table: ")
    if name in library.public_relations():
        return "; that relation is not stored, but a rule can read it: see `shaderfacts run`"
    tables = connection.execute("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")
    near = get_close_matches(name, [table for (table,) in tables], n=1)
    return f"; did you mean `{near[0]}`?" if near else ""
