"""Analyses files into a database."""

import os
from collections import Counter
from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from ..datalog.runner import Limits
from .batches.limits import Resources
from .batches.pool import Pool
from .database.connection import open_for_writing
from .database.store import Store
from .derive import check_engine, warm_up
from .inputs import Input, StrPath, find_inputs, no_inputs
from .observer import Observer
from .rule_tables import RuleTables
from .sources import Flags, weight
from .update import Update
from .user_rules import DEFAULT_LIMITS, Settings, load_rules


@dataclass
class Summary:
    """Of the inputs of one call, whether they were analysed by it or before."""

    modules: int = 0
    #: Distinct modules that this call had to analyse.
    analysed: int = 0
    pruned: int = 0
    instructions: int = 0
    dead_writes: int = 0
    #: One line for each module that failed.
    failures: list[str] = field(default_factory=list)
    #: How often each opcode that is not understood occurs.
    unknown: Counter[str] = field(default_factory=Counter)
    #: The number of rows in each table of the user's rules.
    tables: dict[str, int] = field(default_factory=dict)


def analyze(
    inputs: StrPath | Iterable[StrPath],
    db: StrPath,
    *,
    rules: Iterable[StrPath] = (),
    engine: str = "sqlite",
    flags: Flags | None = None,
    resources: Resources | None = None,
    limits: Limits = DEFAULT_LIMITS,
    prune: bool = False,
    observer: Observer | None = None,
) -> Summary:
    """Store the facts and results of files and folders in `db`, doing only what has changed.

    A bad input is recorded as failed, and does not raise. `limits` are for the user's `rules`.
    """
    flags, resources, observer = flags or Flags(), resources or Resources(), observer or Observer()
    arguments = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    flags.check()
    check_engine(engine, observer)
    own_rules = [load_rules(Path(path)) for path in rules]
    files = find_inputs(arguments)
    if prune:
        files = [file for file in files if os.path.exists(file.path)]
    elif not files:
        raise no_inputs(arguments)

    summary = Summary()
    with ExitStack() as stack:
        pool = stack.enter_context(closing(Pool(resources, sum(map(weight, files)), observer)))
        if not os.path.exists(db):
            pool.start_early(warm_up())
        connection = stack.enter_context(open_for_writing(db, observer, create=True))
        tables = RuleTables(connection, Path(db), Settings(observer, engine, limits))
        for one in own_rules:
            tables.check_names(one)
        store = Store(connection)
        update = Update(store, pool, engine, resources, observer)
        update.files(files, flags, lambda file: _tally(summary, store, file, observer))
        summary.analysed = len(update.derived)
        summary.pruned = store.prune() if prune else 0
        store.sweep()
        update.left_by_earlier_release()
        tables.refresh(own_rules)
        summary.tables = tables.sizes
    return summary


def _tally(summary: Summary, store: Store, file: Input, observer: Observer) -> None:
    for status in store.statuses(file):
        summary.modules += 1
        summary.instructions += status.instructions
        summary.dead_writes += status.dead_writes
        summary.unknown.update(status.unknown)
        if status.error:
            summary.failures.append(status.error)
            observer.message(status.error)
