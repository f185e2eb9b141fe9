"""Turns clauses into rules with one head, no disjunction, and distinct names for variables."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, product
from math import prod

from ..errors import Location, RuleError
from ..schema import Relation
from ..syntax.tree import (
    WILDCARD,
    Aggregate,
    Atom,
    Body,
    Call,
    Clause,
    Comparison,
    Disjunction,
    FreshNames,
    Literal,
    N,
    Negation,
    Node,
    Rule,
    Variable,
    atoms,
    children,
    free_variables,
    is_constructor,
    map_children,
    pattern_variables,
    substitute,
    variables,
    walk,
    written_name,
)
from .grounding import grounded

MAX_ALTERNATIVES = 4096
MAX_AGGREGATE_DEPTH = 5

_OPPOSITES = {"=": "!=", "<": ">=", ">": "<=", "match": "!match", "contains": "!contains"}
_OPPOSITES |= {opposite: operator for operator, opposite in _OPPOSITES.items()}


def normalise(clause: Clause, fresh: FreshNames) -> Iterator[Rule]:
    for head, body in product(clause.heads, alternatives(clause.body, clause.location)):
        scoper = _Scoper(fresh)
        head, body = scoper.name_wildcards(head), tuple(map(scoper.name_wildcards, body))
        if clause.is_subsumption:
            head = substitute(atoms(body)[0], {})
        body = scoper.scope(body, [head], frozenset(), 0)
        yield Rule(head, body, clause.location, clause.text, clause.comment, clause.orders)


def equivalence_clauses(relation: Relation) -> Iterator[Clause]:
    """The clauses that `eqrel` stands for."""
    at = relation.location
    for comment, head, *body in (
        ("reflexive", "xx", "xy"),
        ("symmetric", "yx", "xy"),
        ("transitive", "xz", "xy", "yz"),
    ):
        pairs = [head, *body]
        rows = [
            Atom(relation.name, (Variable(a, at), Variable(b, at)), at) for a, b in map(list, pairs)
        ]
        texts = [f"{relation.name}({', '.join(pair)})" for pair in pairs]
        text = f"{texts[0]} :- {', '.join(texts[1:])}."
        yield Clause((rows[0],), tuple(rows[1:]), at, text, f"An `eqrel` is {comment}.")


def combinations(choices: list[list[Body]], at: Location) -> list[Body]:
    """Every body made by taking one alternative from each list."""
    if prod(map(len, choices)) > MAX_ALTERNATIVES:
        message = f"this rule has more than {MAX_ALTERNATIVES} alternatives; split it"
        raise RuleError(message, at)
    return [tuple(chain.from_iterable(parts)) for parts in product(*choices)]


def alternatives(body: Body, at: Location, negated: bool = False) -> list[Body]:
    """The disjunctive normal form of `body`, or of its negation."""
    choices = [_literal_alternatives(literal, negated) for literal in body]
    return list(chain.from_iterable(choices)) if negated else combinations(choices, at)


def _literal_alternatives(literal: Literal, negated: bool) -> list[Body]:
    at = literal.location
    if isinstance(literal, Negation):
        return alternatives(literal.body, at, not negated)
    if isinstance(literal, Disjunction):
        choices = [alternatives(body, at, negated) for body in literal.alternatives]
        return combinations(choices, at) if negated else list(chain.from_iterable(choices))
    if fields := _field_by_field(literal):
        return _literal_alternatives(fields, negated)
    if not negated:
        return [(literal,)]
    if isinstance(literal, Atom):
        return [(Negation((literal,), at),)]
    return [(replace(literal, operator=_OPPOSITES[literal.operator]),)]


def _field_by_field(literal: Literal) -> Literal | None:
    """A comparison of two constructed values needs neither of them, nor their type."""
    match literal:
        case Comparison("=" | "!=", Call() as left, Call() as right, at) if is_constructor(
            left
        ) and (left.functor, len(left.arguments)) == (right.functor, len(right.arguments)):
            pairs = zip(left.arguments, right.arguments, strict=True)
            equal = Disjunction(
                (
                    tuple(
                        Comparison("=", a, b, at)
                        for a, b in pairs
                        if not _is_wildcard(a) and not _is_wildcard(b)
                    ),
                ),
                at,
            )
            return equal if literal.operator == "=" else Negation((equal,), at)
    return None


class _Scoper:
    """Decides which variables of an aggregate are its own, and renames those."""

    def __init__(self, fresh: FreshNames) -> None:
        self._fresh = fresh

    def name_wildcards(self, node: N) -> N:
        if isinstance(node, Variable) and node.name == WILDCARD:
            return self._fresh.like(node)  # type: ignore[return-value]
        return map_children(node, self.name_wildcards)

    def scope(self, body: Body, results: list[Node], given: frozenset[str], depth: int) -> Body:
        """Scope the aggregates of `body`, and in place those of `results`, which it computes."""
        nodes = [*results, *body]
        aggregates = [n for n in walk(nodes, (Aggregate,)) if isinstance(n, Aggregate)]
        visible = given | {variable.name for variable in variables(nodes, (Aggregate,))}
        defined = given | _defined(body)
        for aggregate in aggregates:
            if depth >= MAX_AGGREGATE_DEPTH:
                message = f"aggregates are nested more than {MAX_AGGREGATE_DEPTH} deep"
                raise RuleError(message, aggregate.location)
            self._localise(aggregate, visible, defined)
        witnesses = self._witnesses(aggregates, body, given) if aggregates else {}
        for aggregate in aggregates:
            if aggregate in witnesses:
                extra = self._expose(aggregate, witnesses[aggregate])
                return self.scope((*body, *extra), results, given, depth)
        for aggregate in aggregates:
            target: list[Node] = [aggregate.target] if aggregate.target else []
            aggregate.body = self.scope(aggregate.body, target, aggregate.outer, depth + 1)
            aggregate.counted = counted_variables(aggregate)
        for literal in body:
            if isinstance(literal, Negation):
                (atom,) = literal.body
                assert isinstance(atom, Atom)
                wildcards = (v for term in atom.arguments for v in pattern_variables(term))
                own = {variable.name for variable in wildcards if _is_wildcard(variable)}
                literal.outer = frozenset(free_variables(atom) - own)
        return body

    def _localise(
        self, aggregate: Aggregate, visible: frozenset[str], defined: frozenset[str]
    ) -> None:
        (aggregate.body,) = alternatives(aggregate.body, aggregate.location)
        target = [aggregate.target] if aggregate.target else []
        direct = {v.name for v in variables([*target, *aggregate.body], (Aggregate,))}
        own = direct - visible
        # What is aggregated over hides a variable of the same name that has a value outside.
        hiding = {variable.name for variable in variables(target, (Aggregate,))} & defined
        if not isinstance(aggregate.target, Variable):
            hiding &= grounded([part for part in aggregate.body if isinstance(part, Atom)], ())
        own |= hiding
        self._rename(aggregate, own)
        aggregate.outer = visible & {variable.name for variable in variables([aggregate])}

    def _rename(self, aggregate: Aggregate, names: Iterable[str]) -> None:
        found = {variable.name: variable for variable in variables([aggregate])}
        renamed = substitute(aggregate, {n: self._fresh.like(found[n]) for n in sorted(names)})
        aggregate.target, aggregate.body = renamed.target, renamed.body
        aggregate.outer &= renamed.outer

    def _witnesses(
        self, aggregates: list[Aggregate], body: Body, given: frozenset[str]
    ) -> dict[Aggregate, frozenset[str]]:
        """The variables that only an aggregate's body grounds, though they are used outside it."""
        bound = grounded(body, given)
        results = _defined(body)
        found = {}
        for aggregate in aggregates:
            names = (aggregate.outer - bound - results) & grounded(aggregate.body, bound)
            if names and aggregate.function in ("min", "max"):
                found[aggregate] = names
        return found

    def _expose(self, aggregate: Aggregate, witnesses: frozenset[str]) -> Body:
        """Literals that bind `witnesses` to the matches where the extreme is reached."""
        inner = {variable.name for variable in variables([aggregate])} - aggregate.outer
        copy = substitute(aggregate, {})
        self._rename(copy, inner)
        self._rename(aggregate, witnesses)
        assert copy.target
        reached = Comparison("=", copy.target, substitute(aggregate, {}), aggregate.location)
        return (*copy.body, reached)


def _defined(body: Body) -> set[str]:
    """The variables that an atom or an equation gives a value, whatever aggregates do."""
    names = grounded([literal for literal in body if isinstance(literal, Atom)], ())
    for literal in body:
        if isinstance(literal, Comparison) and literal.operator == "=":
            sides = [side for side in (literal.left, literal.right) if isinstance(side, Variable)]
            names.update(side.name for side in sides if len(sides) == 1)
    aliases = [
        literal
        for literal in body
        if isinstance(literal, Comparison)
        and isinstance(literal.left, Variable)
        and isinstance(literal.right, Variable)
    ]
    return grounded(aliases, names)


def counted_variables(aggregate: Aggregate) -> frozenset[str]:
    """As in Soufflé, wildcards tell matches apart only where the body scans one plain atom."""
    body = aggregate.body
    sources = [literal for literal in body if isinstance(literal, Atom)]
    mentions = [variable.name for variable in variables(sources)]
    has_inner_loop = any(
        isinstance(node, Aggregate) or (isinstance(node, Call) and node.functor == "range")
        for node in walk(children(aggregate))
    )
    is_simple = len(sources) == 1 and len(mentions) == len(set(mentions)) and not has_inner_loop
    names = free_variables(*body) - aggregate.outer
    return frozenset(name for name in names if is_simple or written_name(name) != WILDCARD)


def _is_wildcard(term: Node) -> bool:
    return isinstance(term, Variable) and written_name(term.name) == WILDCARD
