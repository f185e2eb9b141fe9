"""Analyses files into a database."""

import os
from collections import Counter
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path

from ..datalog.engines.watch import Limits
from ..ir_export.facts import BadInput
from .batches.limits import Resources
from .batches.pool import Pool
from .database.connection import open_for_writing
from .database.given import GivenDatabase, path_of
from .database.locations import Locations
from .database.store import Store
from .database.update import Update
from .derive import check_engine
from .errors import failure_line
from .observer import Observer
from .sources.flags import Flags
from .sources.inputs import GivenInputs, Input, as_arguments, as_text
from .sources.reading import read_content, total_weight
from .sources.search import find_inputs, no_inputs, project_folders
from .user_rules.evaluation import Settings
from .user_rules.files import GivenRules, rule_files
from .user_rules.loading import DEFAULT_LIMITS, load_rules
from .user_rules.tables import RuleTables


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
    inputs: GivenInputs,
    db: GivenDatabase,
    *,
    rules: GivenRules = (),
    engine: str | None = None,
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
    arguments = as_arguments(inputs)
    flags.check()
    check_engine(engine, observer)
    own_rules = [load_rules(file, observer) for file in rule_files(rules, flags.include_dirs)]
    files = find_inputs(arguments, flags, observer)
    if not files and not prune:
        raise no_inputs(arguments, flags)

    summary = Summary()
    with ExitStack() as stack:
        weight = total_weight(files, flags)
        pool = stack.enter_context(closing(Pool(resources, weight, observer)))
        connection = stack.enter_context(open_for_writing(db, observer, create=True, weight=weight))
        tables = RuleTables(connection, Path(path_of(db)), Settings(observer, engine, limits))
        for one in own_rules:
            tables.check_names(one)
        store, locations = Store(connection), Locations(connection, path_of(db))
        files = [
            file
            for file in locations.admit(files, flags)
            if not _is_out_of_reach(summary, file, locations, prune, observer)
        ]
        update = Update(store, pool, engine, resources, observer)
        update.files(files, flags, lambda file: _tally(summary, store, file, observer))
        summary.analysed = len(update.derived)
        if prune:
            folders = as_text(arguments) if arguments else project_folders(flags.project)
            summary.pruned, doubtful = locations.prune(folders)
            for folder in doubtful:
                observer.message(
                    f"{folder}: missing files are not pruned, since their folder may only be"
                    " moved, unreadable or unmounted; if it was deleted, prune a folder above it"
                )
        store.sweep()
        update.left_by_earlier_release()
        tables.refresh(own_rules)
        summary.tables = tables.sizes
    return summary


def _is_out_of_reach(
    summary: Summary, file: Input, locations: Locations, prune: bool, observer: Observer
) -> bool:
    """It may come back, so its failure is reported, but does not take the place of its rows."""
    if file.content is not None or os.access(file.path, os.R_OK):
        return False
    if not locations.has_modules(file) and (os.path.exists(file.path) or not prune):
        return False
    try:
        read_content(file)
    except BadInput as error:
        summary.failures.append(failure_line(file.name, str(error)))
        observer.message(summary.failures[-1])
        return True
    return False


def _tally(summary: Summary, store: Store, file: Input, observer: Observer) -> None:
    for status in store.statuses(file):
        summary.modules += 1
        summary.instructions += status.instructions
        summary.dead_writes += status.dead_writes
        summary.unknown.update(status.unknown)
        if status.error:
            summary.failures.append(status.error)
            observer.message(status.error)
