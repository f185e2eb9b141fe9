"""Checks a user's rules against the public relations, and runs them on the stored ones."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ... import datalog
from ...datalog.engines.watch import Limits, Profile
from ...datalog.errors import RuleError, unsupported
from ...datalog.tables import insert_rows, one_state
from .. import library
from ..batches.limits import MOST_ROUNDS, MOST_ROWS
from ..database import schema
from ..database.module_rows import module_rows
from ..derive import Wanted, derive
from ..errors import ShaderfactsError
from ..observer import Observer
from .files import RuleSources, by_absolute_path

if TYPE_CHECKING:
    from ...datalog import Plan, Program

DEFAULT_LIMITS = Limits(MOST_ROUNDS, MOST_ROWS)
_LIBRARY = "<library>"


class UserRules(NamedTuple):
    program: Program
    plan: Plan
    sources: RuleSources


class Settings(NamedTuple):
    """How a user's rules are run."""

    observer: Observer
    engine: str | None = None
    limits: Limits = DEFAULT_LIMITS
    profile: Profile | None = None


def load_rules(path: Path, derivable: Iterable[str] = ()) -> UserRules:
    """Only the declarations of public relations are added, so private names cannot collide.

    The rules may derive the `derivable` ones, which then count as outputs.
    """
    texts = {_LIBRARY: library.declarations()}
    try:
        program = datalog.cached_program([path], texts=texts)
    except RuleError as error:
        raise _blaming_the_user(error, path) from None
    derived = [name for name in derivable if program.rules[name]]
    public = library.public_relations().keys() - set(derived)
    for name, relation in program.relations.items():
        _check(relation, program.rules[name], name in public)
    if not program.outputs and not derived:
        raise RuleError(f"{path}: no relation has an `.output`, so there is nothing to store")
    given = [*public, *(name for name, r in program.relations.items() if r.is_input)]
    plan = datalog.compile_plan(program, sorted({*program.outputs, *derived}), given)
    own = {name: text for name, text in program.sources.items() if name != _LIBRARY}
    return UserRules(program, plan, by_absolute_path(own))


def _blaming_the_user(error: RuleError, path: Path) -> RuleError:
    """Our declarations are read last, so a name that both have is found to be taken in ours."""
    if not error.location or error.location.file != _LIBRARY:
        return error
    from ...datalog.syntax.includes import SourceReader
    from ...datalog.syntax.tree import RelationDeclaration, TypeDeclaration

    name = error.message.split("`")[1]
    for item in SourceReader().read_file(path):
        if isinstance(item, RelationDeclaration | TypeDeclaration) and item.name == name:
            advice = "use it without declaring it, or choose another name"
            return RuleError(f"`{name}` is one of the library's names; {advice}", item.location)
    return error


def _check(relation: datalog.Relation, rules: list[datalog.Rule], is_public: bool) -> None:
    name = relation.name
    uses = [rule.location for rule in rules]
    uses += [one.location for one in relation.directives if one.kind != "input"]
    if is_public and uses:
        message = f"`{name}` is the library's, and can only be read; derive a relation of your own"
        raise RuleError(message, uses[0])
    if relation.is_input and (rules or relation.is_output):
        message = f"`{name}` is read from the table of that name, so it cannot also be derived"
        raise RuleError(message, relation.location)
    for directive in relation.directives:
        if directive.kind == "printsize":
            raise unsupported("`.printsize` on a database; use `.output`", directive.location)
        if directive.options:
            raise unsupported("file options on a database's tables", directive.location)


@contextmanager
def evaluated(
    rules: UserRules, connection: sqlite3.Connection, settings: Settings
) -> Iterator[None]:
    """Inside the `with`, each output is a table in `temp`."""
    observer, engine, limits, profile = settings
    evaluator = datalog.prepare(rules.plan, engine)
    with (
        on_demand(connection, evaluator.inputs, settings),
        evaluator.on_database(
            connection, limits=limits, progress=observer.deriving, profile=profile
        ),
    ):
        yield


@contextmanager
def on_demand(
    connection: sqlite3.Connection, names: Iterable[str], settings: Settings
) -> Iterator[None]:
    """Inside the `with`, those of `names` that are public but not stored are tables too."""
    public, stored = library.public_relations(), library.stored_relations()
    wanted = [name for name in names if name in public and name not in stored]
    if not wanted:
        yield
        return
    for name in wanted:
        if schema.is_taken(connection, name):
            raise ShaderfactsError(
                f"your table `{name}` hides the relation of that name; rename it"
            )
    question = Wanted(tuple(wanted), given=tuple(stored))
    inputs = [schema.table_of(stored[name]) for name in question.evaluator().inputs]
    # A database of their own keeps them apart from the private tables of the user's rules.
    connection.execute("ATTACH '' AS on_demand")
    try:
        with one_state(connection):
            for name in wanted:
                connection.execute(schema.table_of(public[name]).create_table("on_demand"))
            ids = connection.execute("SELECT module FROM main.ir_module").fetchall()
            modules = ((id_, module_rows(connection, inputs, id_)) for (id_,) in ids)
            for rows in derive(question, modules, limits=settings.limits, profile=settings.profile):
                for name in wanted:
                    insert_rows(connection, schema.table_of(public[name]), rows[name])
        yield
    finally:
        connection.execute("DETACH on_demand")
