"""Runs a user's rules on a database that is already there, or on files of facts."""

import sqlite3
from contextlib import closing
from pathlib import Path

from .. import datalog
from ..datalog.runner import Limits, Profile
from .batches.limits import Resources
from .batches.pool import Pool
from .database.connection import open_for_writing
from .database.store import Store
from .derive import check_engine
from .inputs import StrPath
from .observer import Observer
from .rule_tables import RuleTables
from .update import Update
from .user_rules import DEFAULT_LIMITS, Settings, load_rules


def run_rules(
    rules: StrPath,
    db: StrPath,
    *,
    engine: str = "sqlite",
    limits: Limits = DEFAULT_LIMITS,
    profile: Profile | None = None,
    observer: Observer | None = None,
) -> dict[str, int]:
    """Make a table of each output of the file `rules`; return their numbers of rows.

    The database keeps the rules, and `analyze` runs them again whenever its modules change.
    """
    observer = observer or Observer()
    check_engine(engine, observer)
    loaded = load_rules(Path(rules))
    with open_for_writing(db, observer) as connection:
        _finish_earlier_work(connection, observer)
        tables = RuleTables(connection, Path(db), Settings(observer, engine, limits, profile))
        tables.run(loaded)
        return tables.sizes


def run_on_files(
    rules: Path,
    fact_dir: Path,
    out_dir: Path,
    engine: str,
    limits: Limits,
    profile: Profile | None,
    observer: Observer,
) -> None:
    """As Soufflé would: no shader is involved, and no relation of ours is in scope."""
    check_engine(engine, observer)
    program = datalog.load_program([rules], include_dirs=[fact_dir])
    datalog.run_files(
        program,
        fact_dir,
        out_dir,
        engine,
        limits=limits,
        progress=observer.deriving,
        profile=profile,
    )


def forget_rules(rules: StrPath, db: StrPath, *, observer: Observer | None = None) -> list[str]:
    """Remove the file's rules and their tables from the database; return the tables' names."""
    observer = observer or Observer()
    with open_for_writing(db, observer) as connection:
        _finish_earlier_work(connection, observer)
        return RuleTables(connection, Path(db), Settings(observer)).forget(Path(rules))


def _finish_earlier_work(connection: sqlite3.Connection, observer: Observer) -> None:
    """A killed run may have left replaced modules, and another release left no rows at all."""
    resources, store = Resources(), Store(connection)
    store.sweep()
    with closing(Pool(resources, store.waiting_bytes(), observer)) as pool:
        Update(store, pool, "sqlite", resources, observer).left_by_earlier_release()
    store.close()
