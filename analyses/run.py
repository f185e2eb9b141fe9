"""Runs a user's rules on a database that is already there, or on files of facts."""

import re
from pathlib import Path

from .. import datalog
from ..datalog.errors import RuleError
from ..datalog.runner import Limits, Profile
from . import library
from .derive import check_engine
from .inputs import StrPath
from .observer import Observer
from .rule_tables import RuleTables
from .upgrade import opened_whole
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
    with opened_whole(db, observer) as connection:
        tables = RuleTables(connection, Path(db), Settings(observer, engine, limits, profile))
        tables.refresh([loaded], force=True)
        return {name: tables.sizes[name] for name in loaded.plan.wanted}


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
    try:
        program = datalog.load_program([rules], include_dirs=[fact_dir])
    except RuleError as error:
        unknown = re.match(r"unknown (?:relation|type) `(\w+)`", error.message)
        if unknown and re.search(rf"(?m)^\.\w+ {unknown[1]}\b", library.declarations()):
            message = f"{unknown[0]}; the library's names are in scope only with --db"
            raise RuleError(message, error.location) from None
        raise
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
    with opened_whole(db, observer) as connection:
        return RuleTables(connection, Path(db), Settings(observer)).forget(Path(rules))
