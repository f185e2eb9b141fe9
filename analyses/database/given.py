"""A database as a caller gives it: by its path, or open."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from ..sources.inputs import StrPath

IN_MEMORY = Path(":memory:")


class _Wrapper(Protocol):
    """Such as the `Database` of sqlite-utils."""

    conn: Any


GivenDatabase = StrPath | sqlite3.Connection | _Wrapper


def connection_of(db: GivenDatabase) -> sqlite3.Connection | None:
    if isinstance(db, str | os.PathLike):
        return None
    return db if isinstance(db, sqlite3.Connection) else db.conn


def path_of(db: GivenDatabase) -> StrPath:
    if isinstance(db, str | os.PathLike):
        return db
    with borrowed(db if isinstance(db, sqlite3.Connection) else db.conn) as connection:
        return connection.execute("PRAGMA database_list").fetchall()[0][2] or IN_MEMORY


@contextmanager
def borrowed(connection: sqlite3.Connection, writing: bool = False) -> Iterator[sqlite3.Connection]:
    """Inside the `with`, it is set up like one of ours. `writing` commits what is pending."""
    ours: dict[str, object] = {"row_factory": None, "text_factory": str}
    if writing:
        ours |= {"autocommit": -1, "isolation_level": None}  # -1 leaves it to the second.
    theirs = {name: getattr(connection, name) for name in ours if hasattr(connection, name)}
    try:
        for name in theirs:
            setattr(connection, name, ours[name])
        yield connection
    finally:
        for name in reversed(theirs):
            setattr(connection, name, theirs[name])
