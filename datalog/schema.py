"""Relations and their columns: what both a program and a compiled plan know of them."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from .errors import Location

Primitive = Literal["number", "unsigned", "float", "symbol"]
Value = int | float | str
Row = tuple[Any, ...]


class Column(NamedTuple):
    name: str
    type: str
    primitive: Primitive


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

    @property
    def is_input(self) -> bool:
        return any(directive.kind == "input" for directive in self.directives)

    @property
    def is_output(self) -> bool:
        return any(directive.kind == "output" for directive in self.directives)
