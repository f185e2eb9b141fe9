"""What is in the database, and which of it is ours."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from ...datalog.tables import Table, quote
from .. import library
from ..errors import ShaderfactsError
from .migrations import MIGRATIONS

if TYPE_CHECKING:
    from ...datalog import Relation

FORMAT = 1 + len(MIGRATIONS)
APPLICATION_ID = int.from_bytes(b"ShFa")
#: The owner of the tables and views that we ship.
LIBRARY = "shaderfacts"
#: With the name of a file of rules after it, the owner of that file's tables.
RULES = "rules:"
_LOOKED_UP = ("listing", "name", "implied_value")

# Format 1. `migrations` adds the rest.
_BOOKKEEPING = """
CREATE TABLE shaderfacts_settings (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;

CREATE TABLE shaderfacts_objects (
    name TEXT PRIMARY KEY COLLATE NOCASE, -- a table or view that we made, and may replace
    owner TEXT NOT NULL,                  -- the library, a file of rules, or Python
    sql TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE shaderfacts_inputs (
    module TEXT PRIMARY KEY,
    file TEXT NOT NULL,     -- as it was given
    location BLOB NOT NULL, -- its absolute path
    relative TEXT NOT NULL, -- the module's name below the analysed folder
    digest TEXT,            -- of the source, its includes and the flags
    id INTEGER,             -- identical modules share one
    error TEXT              -- why there is no id
) WITHOUT ROWID;
CREATE INDEX shaderfacts_inputs_file ON shaderfacts_inputs (file);
CREATE INDEX shaderfacts_inputs_location ON shaderfacts_inputs (location);
CREATE INDEX shaderfacts_inputs_id ON shaderfacts_inputs (id);

CREATE TABLE shaderfacts_modules (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    recipe TEXT, -- the engine, and any limits that stopped it, or NULL until it is derived again
    error TEXT,
    stage TEXT,
    instructions INTEGER,
    unknown TEXT -- as JSON, how often each opcode that is not understood occurs
);
CREATE INDEX shaderfacts_modules_waiting ON shaderfacts_modules (id) WHERE recipe IS NULL;

CREATE TABLE shaderfacts_code (
    id INTEGER PRIMARY KEY,
    dialect TEXT NOT NULL,
    data BLOB NOT NULL,
    path TEXT,
    text TEXT
);

CREATE TABLE shaderfacts_rules (
    position INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE, -- the path from the database's folder
    sources TEXT NOT NULL,     -- as JSON, the text of the file and its includes
    is_current INTEGER NOT NULL
)
"""


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def table_of(relation: Relation) -> Table:
    """Keyed on all its columns in order, so that a module's rows are one range of the key."""
    columns = tuple(column.name for column in relation.columns) or ("holds",)
    return Table(relation, relation.name, columns)


def create(connection: sqlite3.Connection) -> None:
    with transaction(connection):
        connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        for statement in _BOOKKEEPING.split(";"):
            connection.execute(statement)
        _migrate(connection, 1)
        _install_library(connection)


def setting(connection: sqlite3.Connection, name: str) -> str | bytes | None:
    found = connection.execute("SELECT value FROM shaderfacts_settings WHERE name = ?", (name,))
    return next((value for (value,) in found.fetchall()), None)


def set_setting(connection: sqlite3.Connection, name: str, value: str | bytes) -> None:
    connection.execute("INSERT OR REPLACE INTO shaderfacts_settings VALUES (?, ?)", (name, value))


def is_current(connection: sqlite3.Connection) -> bool:
    is_ours = setting(connection, "release") == library.release_digest()
    return is_ours and _format(connection) == FORMAT


def is_derived(connection: sqlite3.Connection) -> bool:
    """Whether every module has its rows, from this release."""
    return is_current(connection) and not is_waiting(connection)


def is_waiting(connection: sqlite3.Connection) -> bool:
    """Whether an upgrade has emptied the tables, and has yet to fill them."""
    waiting = "SELECT 1 FROM shaderfacts_modules WHERE recipe IS NULL LIMIT 1"
    return bool(connection.execute(waiting).fetchall())


def update(connection: sqlite3.Connection) -> None:
    """After a change of release, empty our tables and mark each module to be derived again."""
    if not is_current(connection):
        with transaction(connection):
            _migrate(connection, _format(connection))
            _note_former_ids(connection)
            with replacing(connection, LIBRARY):
                _install_library(connection)
            connection.execute("UPDATE shaderfacts_modules SET recipe = NULL")
            connection.execute("UPDATE shaderfacts_rules SET is_current = 0")


def stored_tables(connection: sqlite3.Connection) -> dict[str, list[str]]:
    """The columns of each table of facts or results, without loading the rules."""
    tables: dict[str, list[str]] = {}
    for table, column in connection.execute(
        "SELECT ours.name, columns.name"
        " FROM shaderfacts_objects AS ours, pragma_table_info(ours.name, 'main') AS columns"
        " WHERE ours.owner = ? AND columns.pk ORDER BY ours.name, columns.pk",
        (LIBRARY,),
    ):
        tables.setdefault(table, []).append(column)
    return tables


def owned(connection: sqlite3.Connection, owner: str) -> dict[str, str]:
    """Names, each with `table` or `view`. One that the user has made anew is theirs now."""
    return dict(
        connection.execute(
            "SELECT present.name, present.type FROM main.sqlite_master AS present"
            " JOIN shaderfacts_objects AS ours ON ours.name = present.name"
            " WHERE ours.owner = ? AND ours.sql = present.sql",
            (owner,),
        )
    )


def is_taken(connection: sqlite3.Connection, name: str) -> bool:
    found = "SELECT 1 FROM main.sqlite_master WHERE name = ? COLLATE NOCASE AND type != 'trigger'"
    is_reserved = name.lower().startswith(("shaderfacts_", "sqlite_"))
    return is_reserved or bool(connection.execute(found, (name,)).fetchall())


def owner_of(connection: sqlite3.Connection, name: str) -> str | None:
    """None for what is the user's own."""
    if name.lower().startswith(("shaderfacts_", "sqlite_")):
        return LIBRARY
    found = connection.execute(
        "SELECT ours.owner FROM shaderfacts_objects AS ours JOIN main.sqlite_master AS present"
        " ON ours.name = present.name AND ours.sql = present.sql WHERE ours.name = ?",
        (name,),
    ).fetchall()
    return str(found[0][0]) if found else None


def add(connection: sqlite3.Connection, owner: str, name: str, sql: str) -> None:
    """Make a table or view, and note whose it is."""
    connection.execute(sql)
    connection.execute(
        "INSERT OR REPLACE INTO shaderfacts_objects SELECT name, ?, sql FROM main.sqlite_master"
        " WHERE name = ? AND type != 'trigger'",
        (owner, name),
    )


@contextmanager
def replacing(connection: sqlite3.Connection, owner: str) -> Iterator[None]:
    """Drop what `owner` has. Afterwards, put back the indexes and triggers that users had on it."""
    extras = []
    for name, kind in owned(connection, owner).items():
        extras += connection.execute(
            "SELECT sql FROM main.sqlite_master WHERE tbl_name = ? COLLATE NOCASE"
            " AND type IN ('index', 'trigger') AND sql IS NOT NULL",
            (name,),
        ).fetchall()
        connection.execute(f"DROP {kind} main.{quote(name)}")
    connection.execute("DELETE FROM shaderfacts_objects WHERE owner = ?", (owner,))
    yield
    for (sql,) in extras:
        with suppress(sqlite3.OperationalError):  # Its table or column is no more.
            connection.execute(re.sub("INDEX |TRIGGER ", r"\g<0>main.", sql, count=1))


def _format(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _migrate(connection: sqlite3.Connection, format_: int) -> None:
    for migration in MIGRATIONS[format_ - 1 :]:
        migration(connection)
    connection.execute(f"PRAGMA user_version = {FORMAT}")


def _note_former_ids(connection: sqlite3.Connection) -> None:
    """Each id that an exporter gives has a text, or else a name."""
    present = owned(connection, LIBRARY)
    for table, column in (("listing", "text"), ("name", "name")):
        if table in present:
            connection.execute(
                f"INSERT OR IGNORE INTO shaderfacts_former_ids SELECT id, {column} FROM {table}"
            )


def _install_library(connection: sqlite3.Connection) -> None:
    objects = [
        (name, table_of(relation).create_table("main"))
        for name, relation in library.stored_relations().items()
    ]
    objects += [
        (path.stem, path.read_text("utf-8")) for path in sorted(library.VIEWS.glob("*.sql"))
    ]
    for name, sql in objects:
        if is_taken(connection, name):
            raise ShaderfactsError(
                f"this release needs the name `{name}`, which the database uses already;"
                " rename that table or view"
            )
        add(connection, LIBRARY, name, sql)
    # Fixed statistics, so that a join with `instructions` looks ids up, however it is written.
    connection.execute("ANALYZE sqlite_master")
    for name in _LOOKED_UP:
        connection.execute("INSERT INTO sqlite_stat1 VALUES (?1, ?1, '1000000000 1')", (name,))
    set_setting(connection, "release", library.release_digest())
