"""Whether the tables of users' rules still follow from what they were derived from."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable
from contextlib import suppress

from ...datalog.tables import quote
from . import owners

_ROWS_AT_A_TIME = 10_000


def maker_of(connection: sqlite3.Connection, table: str) -> str | None:
    """The file of rules whose result it is."""
    owner = owners.owner_of(connection, table) or ""
    return owner.removeprefix(owners.RULES) if owner.startswith(owners.RULES) else None


def tables_read(connection: sqlite3.Connection, sql: str) -> set[str]:
    """In lower case, the tables and views that a statement reads, through views too."""
    tables: set[str] = set()

    def note(action: int, table: str | None, *details: str | None) -> int:
        read, view = action == sqlite3.SQLITE_READ and table, details[-1]
        tables.update(name.lower() for name in (read, view) if name)
        return sqlite3.SQLITE_OK

    connection.set_authorizer(note)
    try:
        with suppress(sqlite3.Error, UnicodeEncodeError):  # Running it will say what is wrong.
            connection.execute(f"EXPLAIN {sql}").close()
    finally:
        connection.set_authorizer(None)
    return tables


def behind(connection: sqlite3.Connection, names: Iterable[str]) -> set[str]:
    """These tables and views, and all that the views read."""
    return {
        table
        for name in names
        for table in (name.lower(), *tables_read(connection, f"SELECT * FROM {quote(name)}"))
    }


def makers(connection: sqlite3.Connection, tables: Iterable[str]) -> set[str]:
    return {maker for table in tables if (maker := maker_of(connection, table))}


def digests(connection: sqlite3.Connection, names: Iterable[str]) -> dict[str, str | None]:
    """By content, since any program may have changed a table. None if it cannot be read."""
    found: dict[str, str | None] = dict.fromkeys(names)
    for name in found:
        with suppress(sqlite3.OperationalError):
            rows = connection.execute(f"SELECT * FROM {quote(name)}")
            digest = hashlib.sha256(ascii(rows.description).encode())
            while some := rows.fetchmany(_ROWS_AT_A_TIME):
                digest.update(ascii(some).encode())
            found[name] = digest.hexdigest()
    return found


def last_inputs(connection: sqlite3.Connection, file: str) -> dict[str, str | None] | None:
    """The digests of what it read beside our relations; None if the modules have changed since."""
    found = "SELECT inputs FROM shaderfacts_rules WHERE name = ? AND is_current"
    rows = connection.execute(found, (file,)).fetchall()
    return json.loads(rows[0][0]) if rows else None


def is_fresh(connection: sqlite3.Connection, file: str) -> bool:
    inputs = last_inputs(connection, file)
    return inputs is not None and inputs == digests(connection, inputs)


def stale_files(connection: sqlite3.Connection, tables: Iterable[str] | None = None) -> set[str]:
    """Of the files that `tables` come from at any remove, or of all, those that must run again."""
    if tables is None:
        waiting = {name for (name,) in connection.execute("SELECT name FROM shaderfacts_rules")}
    else:
        waiting = makers(connection, tables)
    stale: set[str] = set()
    seen: set[str] = set()
    while waiting := waiting - seen:
        seen.add(file := waiting.pop())
        if not is_fresh(connection, file):
            stale.add(file)
        waiting |= makers(connection, behind(connection, last_inputs(connection, file) or ()))
    return stale
