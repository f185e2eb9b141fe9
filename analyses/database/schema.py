"""What is in the database, and how it is brought up to this release."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ...datalog.tables import Table
from .. import library
from . import library_tables, owners
from .migrations import MIGRATIONS

if TYPE_CHECKING:
    from ...datalog import Relation

FORMAT = 1 + len(MIGRATIONS)
APPLICATION_ID = int.from_bytes(b"ShFa")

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
    is_whole = library_tables.is_settled(connection) and not is_waiting(connection)
    return is_whole and is_current(connection)


def is_waiting(connection: sqlite3.Connection) -> bool:
    """Whether an upgrade has emptied the tables, and has yet to fill them."""
    waiting = "SELECT 1 FROM shaderfacts_modules WHERE recipe IS NULL LIMIT 1"
    return bool(connection.execute(waiting).fetchall())


def update(connection: sqlite3.Connection) -> None:
    """Take back the names that are free again. After a change of release, or if one of our tables
    is gone, empty them all and mark each module to be derived again.
    """
    has_rows = is_current(connection) and "table" not in library_tables.missing(connection)
    if has_rows and library_tables.is_settled(connection):
        return
    with transaction(connection):
        _migrate(connection, _format(connection))
        library_tables.settle(connection)
        if not has_rows:
            _note_former_ids(connection)
            with owners.replacing(connection, owners.LIBRARY):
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
        (owners.LIBRARY,),
    ):
        tables.setdefault(table.removeprefix(library_tables.ASIDE), []).append(column)
    return tables


def _format(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _migrate(connection: sqlite3.Connection, format_: int) -> None:
    for migration in MIGRATIONS[format_ - 1 :]:
        migration(connection)
    connection.execute(f"PRAGMA user_version = {FORMAT}")


def _note_former_ids(connection: sqlite3.Connection) -> None:
    """Each id that an exporter gives has a text, or is a step from another, or else has a name."""
    present = owners.owned(connection, owners.LIBRARY)
    for name, columns in (
        ("listing", "id, text"),
        ("deref_member", "deref, parent || '.' || position"),
        ("deref_index", """deref, parent || '[' || "index" """),
        ("name", "id, name"),
    ):
        if (table := library_tables.name_of(connection, name)) in present:
            connection.execute(
                f"INSERT OR IGNORE INTO shaderfacts_former_ids SELECT {columns} FROM {table}"
            )


def _install_library(connection: sqlite3.Connection) -> None:
    library_tables.install(connection, map(table_of, library.stored_relations().values()))
    set_setting(connection, "release", library.release_digest())
