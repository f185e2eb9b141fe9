"""The syntax tree, and ways to walk it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import TypeGuard, TypeVar

from ..errors import Location, RuleError
from ..schema import RECORD, Directive, Primitive, Value

WILDCARD = "_"
MAX_NESTING = 100

# Nodes compare by identity, so that a stage can keep notes on each occurrence in a dict.
# A term's `primitive` means nothing until the types are inferred. If it is `record`, then
# `composite` names the type.


@dataclass(slots=True, eq=False)
class Variable:
    name: str
    location: Location
    primitive: Primitive = "number"
    composite: str = ""


@dataclass(slots=True, eq=False)
class Constant:
    value: Value
    location: Location
    primitive: Primitive = "number"
    composite: str = ""


@dataclass(slots=True, eq=False)
class Call:
    """An operator, a functor or a constructor. For `as`, `target_type` names the type."""

    functor: str
    arguments: tuple[Term, ...]
    location: Location
    primitive: Primitive = "number"
    target_type: str = ""
    composite: str = ""

    @property
    def operands(self) -> tuple[Primitive, ...]:
        return tuple(argument.primitive for argument in self.arguments)


@dataclass(slots=True, eq=False)
class Aggregate:
    """`outer` holds the variables that the enclosing body binds for it.

    Matches of the body that agree on the `counted` variables are one match.
    """

    function: str
    target: Term | None
    body: Body
    location: Location
    primitive: Primitive = "number"
    outer: frozenset[str] = frozenset()
    counted: frozenset[str] = frozenset()
    composite: str = ""
    #: The body as it was written, if a union stands for it.
    written: Body = ()


@dataclass(slots=True, eq=False)
class Atom:
    relation: str
    arguments: tuple[Term, ...]
    location: Location


@dataclass(slots=True, eq=False)
class Comparison:
    """Also `match` and `contains`, and their opposites `!match` and `!contains`."""

    operator: str
    left: Term
    right: Term
    location: Location


@dataclass(slots=True, eq=False)
class Negation:
    """No way to satisfy `body` exists, given the variables in `outer`."""

    body: Body
    location: Location
    outer: frozenset[str] = frozenset()


@dataclass(slots=True, eq=False)
class Disjunction:
    """Gone after normalisation. `true` has one empty alternative, and `false` has none."""

    alternatives: tuple[Body, ...]
    location: Location


Term = Variable | Constant | Call | Aggregate
Literal = Atom | Comparison | Negation | Disjunction
Body = tuple[Literal, ...]
Node = Term | Literal
Orders = tuple[tuple[int, tuple[Location, ...]], ...]


@dataclass(slots=True, eq=False)
class Clause:
    """A rule or a fact as it was written.

    The body of a subsumption starts with its two sides, and its head is the first of them.
    """

    heads: tuple[Atom, ...]
    body: Body
    location: Location
    text: str
    comment: str
    is_subsumption: bool = False
    #: What `.plan` says: for each version, the places of the atoms in the order to join them.
    orders: Orders = ()


@dataclass(slots=True, eq=False)
class Rule:
    """One head of a clause with one alternative of its body."""

    head: Atom
    body: Body
    location: Location
    text: str
    comment: str
    orders: Orders = ()


@dataclass(slots=True)
class Attribute:
    name: str
    type: str
    location: Location


@dataclass(slots=True)
class RelationDeclaration:
    name: str
    attributes: tuple[Attribute, ...]
    qualifiers: frozenset[str]
    doc: str
    location: Location
    choice_domains: tuple[tuple[str, ...], ...] = ()


@dataclass(slots=True)
class TypeDeclaration:
    """A subtype of its one member, the union of its members, or what its `branches` make."""

    name: str
    members: tuple[str, ...]
    is_subtype: bool
    location: Location
    branches: tuple[tuple[str, tuple[Attribute, ...]], ...] = ()


@dataclass(slots=True)
class FunctorDeclaration:
    name: str
    parameters: tuple[str, ...]
    result: str
    location: Location


@dataclass(slots=True)
class ComponentType:
    name: str
    arguments: tuple[str, ...]
    location: Location


@dataclass(slots=True)
class Component:
    type: ComponentType
    bases: tuple[ComponentType, ...]
    items: tuple[Item, ...]


@dataclass(slots=True)
class Instance:
    name: str
    type: ComponentType


@dataclass(slots=True)
class Override:
    relation: str
    location: Location


@dataclass(slots=True)
class Include:
    path: str
    location: Location


@dataclass(slots=True)
class Once:
    """`.once` or `#pragma once`."""


Definition = Clause | RelationDeclaration | TypeDeclaration | FunctorDeclaration | Directive
Item = Definition | Component | Instance | Override | Include

N = TypeVar("N", bound=Node)


def is_constructor(node: Node) -> TypeGuard[Call]:
    return isinstance(node, Call) and node.functor[0] in (RECORD, "$")


def pattern_variables(term: Term) -> list[Variable]:
    """Those that get their values when `term` is matched with a known one."""
    if is_constructor(term):
        return [variable for field in term.arguments for variable in pattern_variables(field)]
    return [term] if isinstance(term, Variable) else []


def children(node: Node) -> tuple[Node, ...]:
    if isinstance(node, Variable | Constant):
        return ()
    if isinstance(node, Atom | Call):
        return node.arguments
    if isinstance(node, Comparison):
        return node.left, node.right
    if isinstance(node, Disjunction):
        return tuple(literal for body in node.alternatives for literal in body)
    if isinstance(node, Aggregate) and node.target:
        return node.target, *node.body
    return node.body


def walk(nodes: Iterable[Node], stop_at: tuple[type, ...] = ()) -> Iterator[Node]:
    """Every node in written order, but nothing inside nodes of the `stop_at` classes."""
    stack = list(nodes)[::-1]
    while stack:
        node = stack.pop()
        yield node
        if not isinstance(node, stop_at):
            stack.extend(children(node)[::-1])


def check_nesting(nodes: list[Node]) -> None:
    """Stages recurse over the tree, so its depth must be bounded."""
    for _ in range(MAX_NESTING):
        nodes = [child for node in nodes for child in children(node)]
        if not nodes:
            return
    raise RuleError(f"nested more than {MAX_NESTING} deep; split the rule", nodes[0].location)


def map_children(node: N, change: Callable[..., Node]) -> N:
    """A copy of `node` with each child changed, into a term or a literal as it was before."""

    def each(nodes: Iterable[Node]) -> tuple[Node, ...]:
        return tuple(map(change, nodes))

    fields: dict[str, object] = {}
    if isinstance(node, Atom | Call):
        fields = {"arguments": each(node.arguments)}
    elif isinstance(node, Comparison):
        fields = {"left": change(node.left), "right": change(node.right)}
    elif isinstance(node, Disjunction):
        fields = {"alternatives": tuple(map(each, node.alternatives))}
    elif isinstance(node, Negation):
        fields = {"body": each(node.body)}
    elif isinstance(node, Aggregate):
        fields = {"target": node.target and change(node.target), "body": each(node.body)}
    return replace(node, **fields)  # type: ignore[arg-type]


def substitute(node: N, terms: Mapping[str, Term]) -> N:
    """A copy of `node` with `terms` in place of the variables that it names."""
    if isinstance(node, Variable):
        return terms.get(node.name, node)  # type: ignore[return-value]
    copy = map_children(node, lambda child: substitute(child, terms))

    def renamed(names: frozenset[str]) -> frozenset[str]:
        return names.difference(terms) | free_variables(*(terms[n] for n in names if n in terms))

    if isinstance(copy, Aggregate | Negation):
        copy.outer = renamed(copy.outer)
    if isinstance(copy, Aggregate):
        copy.counted = renamed(copy.counted)
    return copy


def variables(nodes: Iterable[Node], stop_at: tuple[type, ...] = ()) -> list[Variable]:
    return [node for node in walk(nodes, stop_at) if isinstance(node, Variable)]


def atoms(nodes: Iterable[Node], stop_at: tuple[type, ...] = ()) -> list[Atom]:
    return [node for node in walk(nodes, stop_at) if isinstance(node, Atom)]


def free_variables(*nodes: Node) -> set[str]:
    """The variables of normalised nodes, less those local to an aggregate or a negation."""
    names: set[str] = set()
    for node in nodes:
        if isinstance(node, Variable):
            names.add(node.name)
        elif isinstance(node, Aggregate | Negation):
            names |= node.outer
        elif not isinstance(node, Constant):
            names |= free_variables(*children(node))
    return names


class FreshNames:
    """Makes variables that no rule can spell: the written name, `#` and a number."""

    def __init__(self, series: str = "") -> None:
        self._series = series
        self._numbers = count(1)

    def like(self, variable: Variable) -> Variable:
        name = f"{written_name(variable.name)}#{self._series}{next(self._numbers)}"
        return replace(variable, name=name)

    def holding(self, term: Term) -> Variable:
        return self.like(Variable(WILDCARD, term.location, term.primitive, term.composite))


def written_name(name: str) -> str:
    return name.partition("#")[0]
