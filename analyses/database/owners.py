"""Whose each table and view is: the library's, a file of rules', or the user's own."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ...datalog.tables import quote

#: The owner of the tables and views that we ship.
LIBRARY = "shaderfacts"
#: With the name of a file of rules after it, the owner of that file's tables.
RULES = "rules:"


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


def is_reserved(name: str) -> bool:
    return name.lower().startswith(("shaderfacts_", "sqlite_"))


def is_taken(connection: sqlite3.Connection, name: str) -> bool:
    found = "SELECT 1 FROM main.sqlite_master WHERE name = ? COLLATE NOCASE AND type != 'trigger'"
    return bool(connection.execute(found, (name,)).fetchall())


def owner_of(connection: sqlite3.Connection, name: str) -> str | None:
    """None for what is the user's own."""
    found = connection.execute(
        "SELECT ours.owner FROM shaderfacts_objects AS ours JOIN main.sqlite_master AS present"
        " ON ours.name = present.name AND ours.sql = present.sql WHERE ours.name = ?",
        (name,),
    ).fetchall()
    return str(found[0][0]) if found else None


def is_users(connection: sqlite3.Connection, name: str) -> bool:
    """Whether it is a table or view that the user made, or that their rules did."""
    found = connection.execute("SELECT 1 FROM pragma_table_info(?, 'main')", (name,))
    return bool(found.fetchall()) and owner_of(connection, name) != LIBRARY


def add(connection: sqlite3.Connection, owner: str, name: str, sql: str) -> None:
    """Run the statement that makes a table or view, and note whose that is."""
    connection.execute(sql)
    connection.execute(
        "INSERT OR REPLACE INTO shaderfacts_objects SELECT name, ?, sql FROM main.sqlite_master"
        " WHERE name = ? AND type != 'trigger'",
        (owner, name),
    )


@contextmanager
def replacing(
    connection: sqlite3.Connection, owner: str, sparing: str | None = None
) -> Iterator[None]:
    """Drop what `owner` has, `sparing` one kind. Then put back users' indexes and triggers."""
    extras = []
    connection.execute(
        "DELETE FROM shaderfacts_objects WHERE owner = ? AND sql NOT IN"
        " (SELECT sql FROM main.sqlite_master WHERE sql IS NOT NULL)",
        (owner,),
    )
    for name, kind in owned(connection, owner).items():
        if kind != sparing:
            extras += connection.execute(
                "SELECT sql FROM main.sqlite_master WHERE tbl_name = ? COLLATE NOCASE"
                " AND type IN ('index', 'trigger') AND sql IS NOT NULL",
                (name,),
            ).fetchall()
            connection.execute(f"DROP {kind} main.{quote(name)}")
            connection.execute("DELETE FROM shaderfacts_objects WHERE name = ?", (name,))
    yield
    for (sql,) in extras:
        with suppress(sqlite3.OperationalError):  # Its table or column is no more.
            connection.execute(re.sub("INDEX |TRIGGER ", r"\g<0>main.", sql, count=1))
