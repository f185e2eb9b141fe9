"""The one way from modules to what the shipped rules derive of each."""

from __future__ import annotations

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .. import datalog
from ..datalog.cache import Consulted, cached
from ..ir_export.facts import BadInput, Export, Facts, module_of
from . import library
from .errors import check_sqlite
from .observer import Observer
from .sources.front_end import Code, export

if TYPE_CHECKING:
    from ..datalog import Evaluator, Limits, Profile, Program

#: An engine that gains from batches takes so many modules in one run, times its scale.
_MOST_TOGETHER = 256


class Wanted(NamedTuple):
    """What is to be derived. It is small, so it travels to workers in place of an evaluator."""

    relations: tuple[str, ...]
    engine: str | None = None
    #: Relations whose rows come with the facts, though the rules could derive them.
    given: tuple[str, ...] | None = None
    rules: Path = library.RULES
    #: Takes out rules whose rows are of no interest. The cache knows it by its `repr`.
    narrow: Callable[[Program], Program] | None = None

    def evaluator(self) -> Evaluator:
        """The first call compiles the rules, unless the cache on disk has them."""
        return _evaluator(self, threading.get_ident())


@lru_cache(maxsize=32)
def _evaluator(wanted: Wanted, _thread: int) -> Evaluator:
    relations, engine, given, rules, narrow = wanted
    if not narrow:
        return datalog.cached_evaluator([rules], relations, given, engine)

    def compile_() -> tuple[Consulted, Evaluator]:
        program = datalog.cached_program([rules])
        plan = datalog.compile_plan(narrow(program), relations, given)
        return program.consulted, datalog.prepare(plan, engine)

    return cached((wanted, datalog.engine_named(engine)), compile_)


class Job(NamedTuple):
    id: int
    code: Code


def check_engine(engine: str | None, observer: Observer) -> None:
    """Fail now, and once, if the engine is unknown or not installed."""
    check_sqlite()
    if caution := datalog.engine_named(engine).caution:
        observer.message(caution)


def derive(
    wanted: Wanted,
    modules: Iterable[tuple[int, Facts]],
    *,
    limits: Limits | None = None,
    profile: Profile | None = None,
) -> Iterator[Facts]:
    """For each module, given as its id and its facts: its rows of each wanted relation, sorted."""
    evaluator, rest = wanted.evaluator(), iter(modules)
    size = _MOST_TOGETHER * evaluator.batch_scale if evaluator.gains_from_batches else 1
    while batch := dict(islice(rest, size)):
        evaluator.run(_joined(evaluator.inputs, [*batch.values()]), limits=limits, profile=profile)
        yield from _by_module({name: evaluator.rows(name) for name in wanted.relations}, [*batch])


def derive_jobs(wanted: Wanted, jobs: Sequence[Job]) -> list[Export | BadInput]:
    """Export each module, and add the wanted rows to its facts."""
    results: list[Export | BadInput] = []
    for job in jobs:
        try:
            results.append(export(job.code, job.id))
        except BadInput as error:
            results.append(error)
    pairs = zip(jobs, results, strict=True)
    modules = [(job.id, result.facts) for job, result in pairs if isinstance(result, Export)]
    for (_, facts), rows in zip(modules, derive(wanted, modules), strict=True):
        facts.update(rows)
    wanted.evaluator().close()  # After a large module, it holds more memory than all the rest.
    return results


def _joined(names: Iterable[str], modules: list[Facts]) -> Facts:
    if len(modules) == 1:
        return modules[0]
    return {name: [row for facts in modules for row in facts.get(name, ())] for name in names}


def _by_module(rows: Facts, modules: list[int]) -> list[Facts]:
    """Every relation's first column is an id."""
    if len(modules) == 1:
        return [rows]
    shares: dict[int, Facts] = defaultdict(lambda: {name: [] for name in rows})
    for name, found in rows.items():
        for module, share in groupby(found, lambda row: module_of(row[0])):
            shares[module][name] = list(share)
    return [shares[module] for module in modules]
