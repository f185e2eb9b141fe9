"""Opens a database with all derived again that another release, or a killed run, left undone."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ..batches.limits import Resources
from ..batches.pool import Pool
from ..database import freshness, schema
from ..database.connection import (
    check_filled,
    is_being_written,
    is_writable,
    open_for_reading,
    open_for_writing,
)
from ..database.given import GivenDatabase, borrowed, connection_of, path_of
from ..database.store import Store
from ..database.update import Update
from ..errors import ShaderfactsError
from ..observer import Observer
from ..sources.inputs import StrPath
from ..user_rules.evaluation import Settings
from ..user_rules.tables import RuleTables


def open_current(
    db: StrPath, observer: Observer | None = None, *, with_rules: bool = True
) -> sqlite3.Connection:
    """As `open_for_reading`, but with this release's tables and rows.

    The tables of users' rules are brought up to date too, unless a run is under way that will.
    """
    connection = open_for_reading(db)
    if _is_current(connection, db, with_rules):
        return connection
    connection.close()
    return open_refreshed(db, observer or Observer())


@contextmanager
def current(
    db: GivenDatabase, observer: Observer, *, with_rules: bool = True
) -> Iterator[sqlite3.Connection]:
    """The same inside a `with`, for a database that the caller may have open."""
    path = path_of(db)
    if not (lent := connection_of(db)):
        with closing(open_current(path, observer, with_rules=with_rules)) as connection:
            yield connection
        return
    with borrowed(lent):
        check_filled(lent, path)
        if not _is_current(lent, path, with_rules):
            _refresh(lent, Path(path), observer, ())
        yield lent


def _is_current(connection: sqlite3.Connection, path: StrPath, with_rules: bool) -> bool:
    return schema.is_derived(connection) and (
        not with_rules or is_being_written(path) or not freshness.stale_files(connection)
    )


def open_refreshed(
    db: StrPath, observer: Observer, needed: Collection[str] = ()
) -> sqlite3.Connection:
    """Fails if the rules for a `needed` table no longer run. A read-only file is not changed."""
    if is_writable(db):
        _refresh(db, Path(db), observer, needed)
        return open_for_reading(db)
    observer.message(f"{db}: it is read-only and out of date, so a temporary copy is used")
    with TemporaryDirectory(prefix="shaderfacts-", ignore_cleanup_errors=True) as folder:
        copy = Path(folder, Path(db).name)
        with closing(open_for_reading(db)) as source, closing(sqlite3.connect(copy)) as target:
            source.backup(target)
        _refresh(copy, Path(db), observer, needed)
        # SQLite opens the file at once, and goes on reading it when its name is gone.
        return sqlite3.connect(f"{copy.as_uri()}?immutable=1", uri=True, isolation_level=None)


def _refresh(db: GivenDatabase, home: Path, observer: Observer, needed: Collection[str]) -> None:
    with opened_whole(db, observer) as connection:
        tables = RuleTables(connection, home, Settings(observer))
        tables.refresh([])
        for file in sorted(freshness.makers(connection, needed) & tables.failures.keys()):
            raise ShaderfactsError(f"{home}: {tables.failures[file]}")


@contextmanager
def opened_whole(db: GivenDatabase, observer: Observer) -> Iterator[sqlite3.Connection]:
    """As `open_for_writing`, with all finished that a killed run or another release left."""
    with open_for_writing(db, observer) as connection:
        resources, store = Resources(), Store(connection)
        store.sweep()
        with closing(Pool(resources, store.waiting_bytes(), observer)) as pool:
            Update(store, pool, None, resources, observer).left_by_earlier_release()
        yield connection
