"""Checks a user's rules against the public relations, and plans them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from ... import datalog
from ...datalog.cache import Consulted, cached, is_noted, note
from ...datalog.engines.watch import Limits
from ...datalog.errors import RuleError, unsupported
from .. import library
from ..batches.limits import MOST_ROUNDS, MOST_ROWS
from ..observer import Observer
from .files import RuleFile, RuleSources

if TYPE_CHECKING:
    from ...datalog import Plan, Program, Relation

DEFAULT_LIMITS = Limits(MOST_ROUNDS, MOST_ROWS)
#: The library's relations that a user's rules may derive, to ask something of `lint` or `optimize`.
REQUESTS = ("finding", "rewrite_to", "replace_value", "replace_operation", "remove_instruction")
#: The file in which the library's declarations seem to stand.
LIBRARY_FILE = "<library>"


class UserRules(NamedTuple):
    file: RuleFile
    program: Program

    @property
    def sources(self) -> RuleSources:
        own = {name: text for name, text in self.program.sources.items() if name != LIBRARY_FILE}
        return self.file.sources(own)

    @property
    def requests(self) -> list[str]:
        """Those that it derives. One that it declares as the library does still counts."""
        relations, public = self.program.relations, library.public_relations()
        return [
            name
            for name in REQUESTS
            if self.program.rules[name] and _types(relations[name]) == _types(public[name])
        ]

    def is_from_library(self, name: str) -> bool:
        is_ours = self.program.relations[name].location.file == LIBRARY_FILE
        return is_ours and not self.program.rules[name]

    def is_given(self, name: str) -> bool:
        return self.is_from_library(name) or self.program.relations[name].is_input

    def plan(self, wanted: Iterable[str]) -> Plan:
        """By keys alone. It is fitted to the sizes of the facts once those are known."""
        given = filter(self.is_given, self.program.relations)
        return datalog.compile_plan(self.program, sorted(wanted), given, sizes={})

    def plan_without_database(self, wanted: Iterable[str], command: str) -> Plan:
        plan = self.plan(wanted)
        for name in plan.inputs:
            if not self.is_from_library(name):
                message = f"`{command}` has no database, so nothing gives the input `{name}`"
                raise RuleError(message, self.program.relations[name].location)
        return plan


def load_rules(file: RuleFile, observer: Observer | None = None) -> UserRules:
    """Only the declarations of public relations are added, so private names cannot collide.

    `observer` is told of likely slips.
    """
    declarations = library.declarations()

    def load() -> tuple[Consulted, tuple[Program, list[str]]]:
        from .scope import unshadowed
        from .warnings import warnings_of

        reader, own = file.read()
        texts = {LIBRARY_FILE: unshadowed(declarations, own), str(file): reader.sources[str(file)]}
        program = datalog.load_program([], texts=texts, include_dirs=file.include_dirs)
        warnings = list(map(str, warnings_of(program, LIBRARY_FILE)))
        return reader.consulted | program.consulted, (program, warnings)

    program, warnings = cached(("user's rules", file, library.release_digest()), load)
    for name, relation in program.relations.items():
        _check(relation, program.rules[name] + program.subsumptions.get(name, []))
    for warning in warnings:
        (observer or Observer()).message(warning)
    return UserRules(file, program)


def load_stored_rules(file: RuleFile) -> UserRules:
    """A database may come from anyone, so its Python runs only if this user has run it before."""
    rules = load_rules(file)
    for functor in rules.program.functors.values():
        if functor.source and not is_noted(functor.source):
            message = f"`{functor.name}` is written in Python that you have not run on this machine"
            raise RuleError(message, functor.location)
    return rules


def trust(rules: UserRules) -> None:
    for functor in rules.program.functors.values():
        note(functor.source or "")


def _types(relation: Relation) -> list[str]:
    return [column.type.removeprefix(library.QUALIFIER) for column in relation.columns]


def _check(relation: Relation, rules: list[datalog.Rule]) -> None:
    name = relation.name
    uses = [rule.location for rule in rules if rule.location.file != LIBRARY_FILE]
    uses += [one.location for one in relation.directives if one.kind != "input"]
    if relation.location.file == LIBRARY_FILE and uses and not (rules and name in REQUESTS):
        message = f"`{name}` is the library's, and can only be read; declare a relation of your own"
        raise RuleError(message, uses[0])
    if relation.is_input and (rules or relation.is_output):
        message = f"`{name}` is read from the table of that name, so it cannot also be derived"
        raise RuleError(message, relation.location)
    for directive in relation.directives:
        if directive.kind == "printsize":
            raise unsupported("`.printsize` on a database; use `.output`", directive.location)
        if directive.options:
            raise unsupported("file options on a database's tables", directive.location)
