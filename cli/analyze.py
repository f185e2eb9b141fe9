"""`shaderfacts analyze`."""

from __future__ import annotations

import shlex
from typing import TYPE_CHECKING, Annotated

import typer

from ..analyses.batches.limits import MOST_ROUNDS, MOST_ROWS, Resources
from ..analyses.sources.flags import Flags
from . import options, streams
from .flags import with_flags
from .output import counted, one_line
from .progress import shown

if TYPE_CHECKING:
    from ..analyses.analyze import Summary

_MOST_NAMES = 10


@with_flags
def analyze(
    inputs: options.InputsOrProject = None,
    db: Annotated[
        str, typer.Option("--db", metavar="FILE", help="The database to make or add to.")
    ] = "shaders.db",
    rules: options.Rules = None,
    engine: options.Engine = None,
    prune: Annotated[
        bool, typer.Option("--prune", help="Drop the modules of files that are known to be gone.")
    ] = False,
    *,
    flags: Flags,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    time_limit: options.TimeLimit = options.DEFAULTS.seconds,
    memory_limit: options.MemoryLimit = options.DEFAULTS.mebibytes,
    max_rounds: options.MaxRounds = MOST_ROUNDS,
    max_rows: options.MaxRows = MOST_ROWS,
) -> None:
    """Store shaders' facts, and what the rules derive, in SQLite."""
    from .. import Limits, analyze

    with shown() as observer:
        summary = analyze(
            streams.arguments(inputs),
            db,
            rules=rules or (),
            engine=engine,
            flags=flags,
            resources=Resources(jobs, scheduler, time_limit, memory_limit),
            limits=Limits(max_rounds, max_rows),
            prune=prune,
            observer=observer,
        )
    for line in _describe(summary, db):
        print(one_line(line))
    raise typer.Exit(1 if summary.failures else 0)


def _describe(summary: Summary, db: str) -> list[str]:
    counts = [counted(summary.modules, "module"), f"{summary.analysed:,} analysed now"]
    counts += [f"{len(summary.failures):,} failed"] if summary.failures else []
    counts += [f"{summary.pruned:,} pruned"] if summary.pruned else []
    found = f"{counted(summary.instructions, 'instruction')}, "
    lines = [f"{db}: {', '.join(counts)}", found + counted(summary.dead_writes, "dead write")]
    if summary.unknown:
        names = [f"{name} ({count:,})" for name, count in summary.unknown.most_common(_MOST_NAMES)]
        names += ["..."] if len(summary.unknown) > _MOST_NAMES else []
        lines.append(f"Not understood, so assumed to do the worst: {', '.join(names)}")
    lines += [f"{table}: {counted(rows, 'row')}" for table, rows in summary.tables.items()]
    sql = "select module, line, target, reason from dead_writes"
    if not summary.dead_writes:
        sql = "select module, status, stage, instructions from modules"
    return [
        *lines,
        "Try next:",
        f'  shaderfacts query {shlex.quote(db)} "{sql}"',
        "  shaderfacts relations",
    ]
