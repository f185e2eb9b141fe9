"""Queries, and their answers: the proof of a row, or the reasons why there is none."""

from __future__ import annotations

import typing
from dataclasses import dataclass, field
from typing import NamedTuple

from ..check.program import Program
from ..check.typecheck import Declared, infer_types
from ..errors import Location, RuleError
from ..functors import DECODE, Functors
from ..plan.matching import Bindings, Matcher
from ..schema import Row, Value
from ..syntax.printer import show
from ..syntax.tree import (
    WILDCARD,
    Atom,
    Constant,
    FreshNames,
    Rule,
    Term,
    Variable,
    is_constructor,
    walk,
)

Pattern = tuple[Value | None, ...]


class Query(NamedTuple):
    """The rows of `relation` that agree with `pattern`, in which None stands for any value."""

    relation: str
    pattern: Pattern


@dataclass(eq=False)
class Condition:
    """One literal of a rule's body, as written."""

    kind: typing.Literal["atom", "negation", "constraint", "aggregate"]
    text: str
    location: Location
    #: The known values of the variables in `text`.
    values: dict[str, Value]
    #: For an atom or a negation, the rows that it asks for. Where an atom, `min` or `max` fails,
    #: the broadest such query that has no rows.
    query: Query | None = None
    #: For an atom that holds, the proof of its row; for a negation that fails, of a row in its way.
    proof: Proof | None = field(default=None, repr=False)
    #: For a `min` or `max` in a proof, the proofs of the rows that give it its value.
    witnesses: list[Proof] = field(default_factory=list, repr=False)


@dataclass(eq=False)
class Proof:
    """A row that is used twice has one Proof, so a proof is a graph without cycles."""

    relation: str
    row: Row
    #: None for a given fact.
    rule: Rule | None = None
    values: dict[str, Value] = field(default_factory=dict)
    premises: list[Condition] = field(default_factory=list, repr=False)
    #: The depth limit left the premises out; prove this row to go on.
    truncated: bool = False


class Attempt(NamedTuple):
    """How far a rule gets towards a row: one way to satisfy `held`, and none for `failed` too."""

    rule: Rule
    held: list[Condition]
    failed: Condition


class Absence(NamedTuple):
    """There are no attempts if the relation is given, or no rule's head fits the query."""

    query: Query
    attempts: list[Attempt]


def parse_query(program: Program, text: str) -> Query:
    """Read an atom whose arguments are constants or `_`, such as `edge(1, _)`."""
    from ..syntax.parser import parse_atom  # The rest of a proof needs no parser.

    atom = parse_atom(text, "query")
    for term in atom.arguments:
        if show(term) != WILDCARD and not _is_literal(term):
            whole = "; give a record whole, or put `_` in its place" * is_constructor(term)
            raise RuleError(f"a query's arguments are constants or `_`{whole}", term.location)
    fresh = FreshNames()
    atom.arguments = tuple(fresh.like(t) if isinstance(t, Variable) else t for t in atom.arguments)
    infer_types([atom], Declared(program.relations, program.types, {}))
    values = Matcher(lambda _: (), Functors({}))
    atom.arguments = tuple(
        Constant(str(values.value(t, {})), t.location, "record") if is_constructor(t) else t
        for t in atom.arguments
    )
    return query_of(atom, {})


def _is_literal(term: Term) -> bool:
    return all(isinstance(node, Constant) or is_constructor(node) for node in walk([term]))


def decoded(term: Term, value: Value) -> Value:
    return DECODE[term.primitive](value) if term.primitive in DECODE else value


def query_of(atom: Atom, match: Bindings) -> Query:
    pattern: list[Value | None] = []
    for term in atom.arguments:
        assert isinstance(term, Variable | Constant)
        value = term.value if isinstance(term, Constant) else match.get(term.name)
        pattern.append(None if value is None else decoded(term, value))
    return Query(atom.relation, tuple(pattern))
