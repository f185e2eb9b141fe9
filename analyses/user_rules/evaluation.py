"""Runs a user's rules on a database, with the library's relations derived where none is stored."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING, NamedTuple

from ... import datalog
from ...datalog.engines.watch import Limits, Profile
from ...datalog.schema import Row
from ...datalog.tables import Table, insert_rows, one_state, quote, read_rows, stream_rows
from ...ir_export.facts import Facts, last_id
from .. import library
from ..database import library_tables, owners, schema
from ..derive import Wanted, derive
from ..observer import Observer
from .loading import DEFAULT_LIMITS, UserRules

if TYPE_CHECKING:
    from ...datalog import Evaluator, Plan

# A temporary table hides any other of its name, so these keep to names that no user has.
_TEMPORARY = "shaderfacts_temporary_"


class Settings(NamedTuple):
    """How a user's rules are run."""

    observer: Observer
    engine: str | None = None
    limits: Limits = DEFAULT_LIMITS
    profile: Profile | None = None


def module_ids(connection: sqlite3.Connection) -> list[int]:
    return [id_ for (id_,) in library_tables.select(connection, "SELECT module FROM ir_module")]


def library_rows(
    connection: sqlite3.Connection, names: Iterable[str], modules: list[int], settings: Settings
) -> Iterator[Facts]:
    """Each module's rows of these public relations, whether they are stored or not."""
    stored, aside = library.stored_relations(), library_tables.set_aside(connection)
    names = list(names)

    def share(name: str, module: int) -> list[Row]:
        table = schema.table_of(stored[name])._replace(name=aside.get(name, name))
        within = f"WHERE {quote(table.columns[0])} BETWEEN {module:d} AND {last_id(module):d}"
        return read_rows(connection, table, within)

    def rows(relations: Iterable[str], module: int) -> Facts:
        return {name: share(name, module) for name in relations if name in stored}

    if not (unstored := tuple(name for name in names if name not in stored)):
        yield from (rows(names, module) for module in modules)
        return
    question = Wanted(unstored, given=tuple(stored))
    with closing(question.evaluator()) as evaluator:  # It is cached, and would keep its rows.
        facts = ((module, rows(evaluator.inputs, module)) for module in modules)
        derived = derive(question, facts, limits=settings.limits, profile=settings.profile)
        for module, more in zip(modules, derived, strict=True):
            yield rows(names, module) | more


def own_inputs(rules: UserRules, plan: Plan | Evaluator, connection: sqlite3.Connection) -> Facts:
    """The rows of the tables and views that the rules read by `.input`."""
    return {
        name: list(stream_rows(connection, plan.tables[name]._replace(name=name)))
        for name in plan.inputs
        if not rules.is_from_library(name)
    }


def module_by_module(
    rules: UserRules, wanted: Iterable[str], connection: sqlite3.Connection, settings: Settings
) -> Iterator[tuple[int, Facts]]:
    """As `lint` and `optimize` run them: on one module at a time."""
    plan = rules.plan(wanted)
    fitted = datalog.Fitted(plan, settings.engine)
    modules, own = module_ids(connection), own_inputs(rules, plan, connection)
    rows = library_rows(connection, filter(rules.is_from_library, plan.inputs), modules, settings)
    for module, facts in zip(modules, rows, strict=True):
        yield module, fitted.derive(facts | own, settings.limits, settings.profile)


@contextmanager
def on_demand(
    connection: sqlite3.Connection, names: Iterable[str], settings: Settings
) -> Iterator[dict[str, str]]:
    """Inside the `with`, each of these public relations is a table; gives the tables' names."""
    public, stored = library.public_relations(), library.stored_relations()
    used = {name: library_tables.name_of(connection, name) for name in names}
    tables = {name: schema.table_of(public[name]) for name in used if name not in stored}
    with ExitStack() as stack:
        for name, table in tables.items():
            used[name] = _TEMPORARY + name if owners.is_taken(connection, name) else name
            tables[name] = table._replace(name=used[name])
            connection.execute(tables[name].create_table("temp"))
            stack.callback(connection.execute, f"DROP TABLE IF EXISTS temp.{quote(used[name])}")
        with one_state(connection):
            modules = module_ids(connection) if tables else []
            for rows in library_rows(connection, tables, modules, settings):
                for name, table in tables.items():
                    insert_rows(connection, table, rows[name])
        yield used


@contextmanager
def evaluated(
    rules: UserRules, plan: Plan, connection: sqlite3.Connection, settings: Settings
) -> Iterator[dict[str, Table]]:
    """Inside the `with`, each relation that `plan` wants has a table in `temp`."""
    observer, engine, limits, profile = settings
    with on_demand(connection, filter(rules.is_from_library, plan.inputs), settings) as ours:
        names = {name: ours.get(name, name) for name in plan.inputs}
        tables = {
            name: table._replace(name=names.get(name, f"{_TEMPORARY}{number}"))
            for number, (name, table) in enumerate(plan.tables.items())
        }
        evaluator = datalog.prepare(
            datalog.fit_to_tables(plan._replace(tables=tables), connection), engine
        )
        with evaluator.on_database(
            connection, limits=limits, progress=observer.deriving, profile=profile
        ):
            yield tables
