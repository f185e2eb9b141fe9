"""Opens a database that another release made, by deriving all again from what it has stored."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from .batches.limits import Resources
from .batches.pool import Pool
from .database import schema
from .database.connection import open_for_reading, open_for_writing
from .database.store import Store
from .inputs import StrPath
from .observer import Observer
from .rule_tables import RuleTables
from .update import Update
from .user_rules import Settings


def open_current(db: StrPath, observer: Observer | None = None) -> sqlite3.Connection:
    """As `open_for_reading`, but with this release's tables and rows."""
    connection = open_for_reading(db)
    if schema.is_derived(connection):
        return connection
    connection.close()
    observer = observer or Observer()
    with opened_whole(db, observer) as connection:
        RuleTables(connection, Path(db), Settings(observer)).refresh([])
    return open_for_reading(db)


@contextmanager
def opened_whole(db: StrPath, observer: Observer) -> Iterator[sqlite3.Connection]:
    """As `open_for_writing`, with all finished that a killed run or another release left."""
    with open_for_writing(db, observer) as connection:
        resources, store = Resources(), Store(connection)
        store.sweep()
        with closing(Pool(resources, store.waiting_bytes(), observer)) as pool:
            Update(store, pool, "sqlite", resources, observer).left_by_earlier_release()
        yield connection
