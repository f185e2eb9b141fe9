"""Lets a user's new tables take their names, even from the library."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ...datalog.errors import FactError
from ..database import freshness, library_tables, owners, schema


def obstacle(connection: sqlite3.Connection, name: str, owner: str) -> str | None:
    """What keeps `owner` from making a table of this name."""
    if owners.is_reserved(name):
        return "our bookkeeping"
    holder = owners.owner_of(connection, name)
    if holder == owner or not owners.is_taken(connection, name):
        return None
    if maker := freshness.maker_of(connection, name):
        return f"a result of {maker}"
    if holder != owners.LIBRARY:
        return "a table or view of yours"
    # What names it may have been written for the user's table, if there has been one.
    if schema.setting(connection, _given_up(name)):
        return None
    return next((f"one of ours, which {each} reads" for each in _readers(connection, name)), None)


@contextmanager
def replacing_tables(
    connection: sqlite3.Connection, owner: str, names: Iterable[str] = ()
) -> Iterator[None]:
    """Inside the `with`, `owner` has no tables, and the `names` are free for its new ones."""
    ours = [name.lower() for name in names if owners.owner_of(connection, name) == owners.LIBRARY]
    library_tables.settle(connection, ours)
    for name in library_tables.set_aside(connection):
        schema.set_setting(connection, _given_up(name), "yes")
    with owners.replacing(connection, owner):
        yield
    library_tables.settle(connection)


def check_inputs(connection: sqlite3.Connection, names: Iterable[str], is_stored: bool) -> None:
    """Stored rules do not go on to read ours in place of a table that the user has dropped."""
    for name in names:
        is_ours = owners.owner_of(connection, name) == owners.LIBRARY
        if is_ours and schema.setting(connection, _given_up(name)):
            if is_stored:
                raise FactError(f"your table `{name}` is gone, and the name is ours again")
            schema.set_setting(connection, _given_up(name), "")


def _given_up(name: str) -> str:
    return f"given up {name.lower()}"


def _readers(connection: sqlite3.Connection, name: str) -> Iterator[str]:
    """The user's views, triggers and rules that would come to read another table, unawares."""
    word = re.compile(rf"(?i)\b{name}\b")
    found = "SELECT type, name, sql FROM main.sqlite_master WHERE type IN ('view', 'trigger')"
    for kind, reader, sql in connection.execute(found).fetchall():
        if word.search(sql) and (
            kind == "trigger"
            or (
                not owners.owner_of(connection, reader)
                and name.lower() in freshness.behind(connection, [reader])
            )
        ):
            yield f"your {kind} `{reader}`"
    for file, sources in connection.execute("SELECT name, sources FROM shaderfacts_rules"):
        if re.search(rf"(?i)\.input\s+(\w+\s*,\s*)*{name}\b", sources):
            yield file
