"""`shaderfacts run`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..analyses.batches.limits import MOST_ROUNDS, MOST_ROWS
from ..analyses.errors import ShaderfactsError
from ..datalog.errors import LimitExceeded
from . import options
from .output import counted, exact_unless_terminal, one_line, print_table
from .progress import shown

if TYPE_CHECKING:
    from ..datalog import Profile


def run(
    rules: options.RuleFile,
    db: Annotated[
        str | None, typer.Option("--db", metavar="FILE", help="Read and write this database.")
    ] = None,
    fact_dir: Annotated[
        Path | None, typer.Option("-F", metavar="DIR", help="Without --db: the .facts files.")
    ] = None,
    out_dir: Annotated[
        Path | None, typer.Option("-D", metavar="DIR", help="Without --db: for the .csv files.")
    ] = None,
    include_dirs: options.RuleDirs = None,
    engine: options.Engine = None,
    profile: Annotated[
        bool, typer.Option("--profile", help="Show each rule's time, rows and order of joins.")
    ] = False,
    forget: Annotated[
        bool, typer.Option("--forget", help="Remove these rules and their tables from --db.")
    ] = False,
    max_rounds: options.MaxRounds = MOST_ROUNDS,
    max_rows: options.MaxRows = MOST_ROWS,
    time_limit: Annotated[
        float | None,
        typer.Option("--time-limit", metavar="SECONDS", min=0, help="Stop the rules after this."),
    ] = None,
) -> None:
    """Run rules on a database, or on .facts files as Soufflé does."""
    from ..analyses.run import forget_rules, run_on_database
    from ..analyses.user_rules.evaluation import Settings
    from ..analyses.user_rules.files import rule_file
    from ..datalog import Limits, Profile, engine_named

    if db is not None and (fact_dir or out_dir):
        raise ShaderfactsError("use either --db, or -F and -D")
    if forget and db is None:
        raise ShaderfactsError("--forget needs --db")
    if profile and not engine_named(engine).is_traceable:
        raise ShaderfactsError(f"the {engine} engine has no --profile; leave out --engine")
    file, costs = rule_file(rules, include_dirs or ()), Profile() if profile else None
    lines: list[str] = []
    with _profiled_if_stopped(costs), shown() as observer:
        settings = Settings(observer, engine, Limits(max_rounds, max_rows, time_limit), costs)
        if db is None:
            from ..analyses.run_files import run_on_files

            run_on_files(
                file, fact_dir or Path(), out_dir or Path(), settings, exact_unless_terminal()
            )
        elif forget:
            lines = [f"{table}: dropped" for table in forget_rules(rules, db, observer=observer)]
        else:
            sizes = run_on_database(file, db, settings, lines.append)
            lines += [f"{table}: {counted(rows, 'row')}" for table, rows in sizes.items()]
    for line in lines:
        print(one_line(line))
    _print_profile(costs)


@contextmanager
def _profiled_if_stopped(profile: Profile | None) -> Iterator[None]:
    try:
        yield
    except LimitExceeded:
        _print_profile(profile)
        raise


def _print_profile(profile: Profile | None) -> None:
    if profile:
        rows = [
            (round(seconds, 4), rows, runs, relation, " | ".join(orders), str(location))
            for relation, location, seconds, rows, runs, orders in profile.costs()
        ]
        print_table(("seconds", "rows", "runs", "relation", "order", "rule"), rows)
