"""Takes the bookkeeping of each earlier format to the next."""

import sqlite3
import zlib
from collections.abc import Callable

from ...datalog.tables import quote

_FORMAT_2 = """
ALTER TABLE shaderfacts_rules ADD COLUMN inputs TEXT /* as JSON, digests of the tables it read */;

ALTER TABLE shaderfacts_code ADD COLUMN bytes INTEGER /* once inflated */;

CREATE TABLE shaderfacts_folders (
    location BLOB PRIMARY KEY, -- a folder above an input
    identity TEXT NOT NULL     -- its device and inode, when the input was last seen
) WITHOUT ROWID;

CREATE TABLE shaderfacts_former_ids (
    id INTEGER PRIMARY KEY, -- of a module that waits to be derived again
    meaning TEXT NOT NULL   -- what the id stood for in the release before
)
"""
# Half of all ids. A higher number in a user's table is a hash, or the like.
_PLAUSIBLE_IDS = 1 << 62


def _to_format_2(connection: sqlite3.Connection) -> None:
    for statement in _FORMAT_2.split(";"):
        connection.execute(statement)
    _retire_ids(connection)
    _deflate_code(connection)


def _retire_ids(connection: sqlite3.Connection) -> None:
    """Format 1 kept no trace of a pruned module, so its id is known only if a table has it."""
    highest = 0
    for table, column in connection.execute(
        "SELECT tables.name, columns.name"
        " FROM (SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage"
        "  AND name NOT GLOB 'shaderfacts_*' AND name NOT GLOB 'sqlite_*' AND name NOT IN"
        "  (SELECT name FROM shaderfacts_objects WHERE owner = 'shaderfacts')) AS tables,"
        " pragma_table_info(tables.name) AS columns"
    ).fetchall():
        number = f"CAST({quote(column)} AS INTEGER)"
        found = f"SELECT max({number}) FROM {quote(table)} WHERE {number} < {_PLAUSIBLE_IDS}"
        highest = max(highest, connection.execute(found).fetchone()[0] or 0)
    connection.execute("INSERT INTO shaderfacts_settings VALUES ('retired id', ?)", (highest,))


def _deflate_code(connection: sqlite3.Connection) -> None:
    for (id_,) in connection.execute("SELECT id FROM shaderfacts_code").fetchall():
        found = connection.execute("SELECT data FROM shaderfacts_code WHERE id = ?", (id_,))
        (data,) = found.fetchone()
        update = "UPDATE shaderfacts_code SET data = ?, bytes = ? WHERE id = ?"
        connection.execute(update, (zlib.compress(data, 1), len(data), id_))


#: The first takes format 1 to format 2. A new database goes through them all too.
MIGRATIONS: list[Callable[[sqlite3.Connection], None]] = [_to_format_2]
