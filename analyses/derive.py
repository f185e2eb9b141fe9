"""A worker's share of `analyze`: export a batch of modules, and run the shipped rules on it."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import cache, partial
from importlib import import_module
from typing import NamedTuple

from .. import datalog
from ..datalog.engines.sqlite.evaluator import Evaluator, insert_rows
from ..datalog.engines.sqlite.script import Plan, quote
from ..ir_export.facts import BadInput, Facts
from . import library
from .database.schema import table_of
from .errors import check_sqlite
from .front_end import Code, export
from .observer import Observer


class Job(NamedTuple):
    id: int
    code: Code


class Derived(NamedTuple):
    error: str | None = None
    stage: str | None = None
    instructions: int | None = None
    unknown: dict[str, int] | None = None
    #: A serialised database with the rows of the whole batch. Its modules share the one object.
    rows: bytes | None = None


def check_engine(engine: str, observer: Observer) -> None:
    """Fail now, and once, if the engine is unknown or not installed."""
    check_sqlite()
    if engine != "sqlite":
        datalog.derive(datalog.load_program([]), [], {}, engine)
    if engine == "pydatalog":
        observer.message("the pydatalog engine is slow, and meant for small modules")


def batch_scale(engine: str) -> int:
    """Soufflé takes seconds to start. At this size, that is about a quarter of a batch's time."""
    return 8 if engine == "souffle" else 1


def warm_up() -> Callable[[], None]:
    """What readies a worker for a new database. The rules are compiled here, if they have to be."""
    stored = tuple(sorted(library.stored_relations()))
    library_plan(stored)
    return partial(_get_ready, stored)


def _get_ready(stored: tuple[str, ...]) -> None:
    import_module("..ir_export.spirv", __package__)
    _evaluator(stored)


@cache
def library_plan(stored: tuple[str, ...]) -> Plan:
    return datalog.cached_plan([library.RULES], stored)


def derive_batch(stored: tuple[str, ...], engine: str, jobs: list[Job]) -> list[Derived]:
    facts: Facts = defaultdict(list)
    results = []
    for job in jobs:
        try:
            exported = export(job.code, job.id)
        except BadInput as error:
            results.append(Derived(str(error)))
            continue
        for name, rows in exported.facts.items():
            facts[name] += rows
        results.append(Derived(None, exported.stage, exported.instructions, exported.unknown))
    image = None
    if facts:
        image = _in_sqlite(stored, facts) if engine == "sqlite" else _in(engine, stored, facts)
    return [result._replace(rows=image) for result in results]


@cache
def _evaluator(stored: tuple[str, ...]) -> Evaluator:
    """Made once: a change of schema would have SQLite prepare every rule again."""
    evaluator = Evaluator(library_plan(stored))
    evaluator.connection.execute("ATTACH ':memory:' AS result")
    evaluator.connection.execute("PRAGMA result.auto_vacuum = FULL")  # So that its image shrinks.
    for name in stored:
        relation = evaluator.plan.tables[name].relation
        evaluator.connection.execute(table_of(relation).create_table("result"))
    return evaluator


def _in_sqlite(stored: tuple[str, ...], facts: Facts) -> bytes:
    evaluator = _evaluator(stored)
    evaluator.run(facts)
    facts.clear()
    connection = evaluator.connection
    with connection:
        connection.execute("BEGIN")
        for name in stored:
            source = quote(evaluator.plan.tables[name].name)
            connection.execute(f"DELETE FROM result.{quote(name)}")
            connection.execute(f"INSERT INTO result.{quote(name)} SELECT * FROM main.{source}")
    return connection.serialize(name="result")


def _in(engine: str, stored: tuple[str, ...], facts: Facts) -> bytes:
    relations = library.program().relations
    wanted = [name for name in stored if not relations[name].is_input]
    facts = facts | datalog.derive(library.program(), wanted, facts, engine)
    with closing(sqlite3.connect(":memory:")) as connection:
        for name in stored:
            table = table_of(relations[name])
            connection.execute(table.create_table("main"))
            insert_rows(connection, table, facts.get(name, ()))
        connection.commit()
        return connection.serialize()
