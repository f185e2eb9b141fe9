"""Runs a user's rules on a database that is already there, or on files of facts."""

import os
import re
from pathlib import Path
from typing import TextIO

from .. import datalog
from ..datalog.engines.watch import Limits, Profile
from ..datalog.errors import RuleError
from ..datalog.schema import Directive
from . import library
from .derive import check_engine
from .observer import Observer
from .results.upgrade import opened_whole
from .sources.inputs import StrPath
from .user_rules.evaluation import Settings
from .user_rules.files import rule_file
from .user_rules.loading import DEFAULT_LIMITS, load_rules
from .user_rules.tables import RuleTables


def run_rules(
    rules: StrPath,
    db: StrPath,
    *,
    engine: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    profile: Profile | None = None,
    observer: Observer | None = None,
) -> dict[str, int]:
    """Make a table of each output of the file `rules`; return their numbers of rows.

    The database keeps the rules, and `analyze` runs them again whenever its modules change.
    """
    observer = observer or Observer()
    check_engine(engine, observer)
    loaded = load_rules(rule_file(rules))
    with opened_whole(db, observer) as connection:
        tables = RuleTables(connection, Path(db), Settings(observer, engine, limits, profile))
        tables.refresh([loaded], force=True)
        return {name: tables.sizes[name] for name in sorted(loaded.program.outputs)}


def run_on_files(
    rules: Path,
    fact_dir: Path,
    out_dir: Path,
    engine: str | None,
    limits: Limits,
    profile: Profile | None,
    observer: Observer,
    stdout: TextIO,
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
    directives = [each for relation in program.relations.values() for each in relation.directives]
    _refuse_to_replace(directives, list(program.sources), fact_dir, out_dir)
    datalog.run_files(
        program,
        fact_dir,
        out_dir,
        engine,
        limits=limits,
        progress=observer.deriving,
        profile=profile,
        stdout=stdout,
    )


def _refuse_to_replace(
    directives: list[Directive], rule_files: list[str], fact_dir: Path, out_dir: Path
) -> None:
    """No output takes the place of a file that is read, unless it writes the same rows back."""

    def files(kind: str, folder: Path, suffix: str) -> list[tuple[str, object, Directive]]:
        return [
            (
                os.path.realpath(folder / each.options.get("filename", each.relation + suffix)),
                (each.relation, {**each.options, "IO": "", "filename": ""}),
                each,
            )
            for each in directives
            if each.kind == kind and each.options.get("IO", "file") == "file"
        ]

    read = [(path, form) for path, form, _ in files("input", fact_dir, ".facts")]
    read += [(os.path.realpath(path), None) for path in rule_files]
    for path, form, output in files("output", out_dir, ".csv") if str(out_dir) != "-" else ():
        if os.path.isfile(path) and any(path == other and form != its for other, its in read):
            message = f"`{output.relation}` would replace {path}, which this run reads"
            raise RuleError(f"{message}; give it another `filename`, or use -D", output.location)


def forget_rules(rules: StrPath, db: StrPath, *, observer: Observer | None = None) -> list[str]:
    """Remove the file's rules and their tables from the database; return the tables' names."""
    observer = observer or Observer()
    with opened_whole(db, observer) as connection:
        tables = RuleTables(connection, Path(db), Settings(observer))
        dropped = tables.forget(Path(rules))
        tables.refresh([])
        return dropped
