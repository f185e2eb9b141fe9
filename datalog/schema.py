"""Relations and their columns: what both a program and a compiled plan know of them."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from .errors import Location

#: `record` stands for all record and algebraic types.
Primitive = Literal["number", "unsigned", "float", "symbol", "record"]
Value = int | float | str
Row = tuple[Any, ...]

#: Endings of the relations that stand in for one with subsumption; see `plan/subsumption.py`.
ALL, GONE, NEW = "#all", "#gone", "#new"
#: The qualifier of a relation that stands for a disjunction in an aggregate.
UNION = "union"


class Column(NamedTuple):
    name: str
    type: str
    primitive: Primitive


#: The constructor of every record. That of an algebraic type's branch is `$` and its name.
RECORD = "["


class Branch(NamedTuple):
    """One way to make a value of an algebraic type, or the only way for a record type."""

    constructor: str
    fields: tuple[Column, ...]

    @property
    def primitives(self) -> tuple[Primitive, ...]:
        return tuple(field.primitive for field in self.fields)


#: The record and algebraic types, under each of their names.
Composites = Mapping[str, tuple[Branch, ...]]


_primitive_of = attrgetter("primitive")


class Directive(NamedTuple):
    """An `.input`, `.output` or `.printsize` of one relation."""

    kind: str
    relation: str
    options: Mapping[str, str]
    location: Location


class Relation(NamedTuple):
    name: str
    columns: tuple[Column, ...]
    doc: str
    location: Location
    qualifiers: frozenset[str] = frozenset()
    directives: tuple[Directive, ...] = ()
    #: Sets of columns on which no two rows agree.
    choice_domains: tuple[tuple[int, ...], ...] = ()
    composites: Composites = {}  # noqa: RUF012

    @property
    def has_records(self) -> bool:
        return "record" in map(_primitive_of, self.columns)

    @property
    def is_input(self) -> bool:
        return any(directive.kind == "input" for directive in self.directives)

    @property
    def is_output(self) -> bool:
        return any(directive.kind == "output" for directive in self.directives)
