"""Matches rules, as they were written, against the rows of an evaluation."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..check.grounding import grounded
from ..check.lowering import Inliner, flatten, is_autoinc
from ..check.program import Program
from ..engines.evaluator import Evaluator
from ..errors import RuleError
from ..functors import ENCODE
from ..plan.join_order import order_body
from ..plan.matching import Bindings, unify
from ..plan.steps import Step
from ..schema import Row, Value
from ..syntax.printer import show
from ..syntax.tree import (
    WILDCARD,
    Aggregate,
    Atom,
    Body,
    Call,
    Comparison,
    Constant,
    FreshNames,
    Literal,
    Negation,
    Node,
    Rule,
    atoms,
    free_variables,
    map_children,
    variables,
    walk,
    written_name,
)
from .answers import Condition, Pattern, Query, decoded, query_of
from .history import History


class Part(NamedTuple):
    """A written literal, and the flat ones that it stands for; the last is the literal proper."""

    written: Literal
    flat: Body


class Search:
    def __init__(self, program: Program, evaluator: Evaluator, history: History) -> None:
        self._program, self._evaluator, self._history = program, evaluator, history
        self._fresh = FreshNames("p")
        definitions = {
            name: [flat for rule in program.rules[name] for flat in program.lowered[rule]]
            for name in program.inlined
        }
        self._inliner = Inliner(definitions, self._fresh)
        self._flattened: dict[Rule, tuple[Atom, list[Part]]] = {}

    def stored(self, query: Query) -> Pattern:
        relation = self._program.relation(query.relation)
        if len(query.pattern) != len(relation.columns):
            raise RuleError(f"`{relation.name}` has {len(relation.columns)} columns")
        return tuple(
            ENCODE[column.primitive](value)
            if value is not None and column.primitive in ENCODE
            else value
            for column, value in zip(relation.columns, query.pattern, strict=True)
        )

    def find(self, relation: str, pattern: Pattern) -> list[Row]:
        self._history.look_back()
        if relation in self._evaluator.tables:
            columns = tuple(i for i, value in enumerate(pattern) if value is not None)
            return list(self._history.lookup(relation, columns, tuple(pattern[i] for i in columns)))
        rows: dict[Row, None] = {}
        for rule in self._program.rules[relation]:
            head, parts = self.flatten(rule)
            known = unify(head.arguments, pattern, {})
            if known is None:
                continue
            searches = self.order(rule, parts, known)
            unbound = free_variables(head) - free_variables(*flat_of(parts)) - set(known)
            if searches is None or unbound:
                raise needs_arguments(relation)
            for match in self.matches(searches, known):
                rows[tuple(self._history.value(term, match) for term in head.arguments)] = None
        return list(rows)

    def flatten(self, written: Rule) -> tuple[Atom, list[Part]]:
        if written not in self._flattened:
            rule = self._without_autoinc(written)
            nothing = replace(rule.head, arguments=())
            parts = [
                Part(shown, flatten(replace(rule, head=nothing, body=(one,)), self._fresh).body)
                for shown, one in zip(written.body, rule.body, strict=True)
            ]
            flat = flatten(replace(rule, body=()), self._fresh)
            if flat.body:  # Expressions in the head are conditions too.
                parts.append(Part(written.head, flat.body))
            self._flattened[written] = flat.head, parts
        return self._flattened[written]

    def _without_autoinc(self, rule: Rule) -> Rule:
        """Which match got which number is not kept, so it may be any that was given out."""

        def changed(node: Node) -> Node:
            if not is_autoinc(node):
                return map_children(node, changed)
            ends = (Constant(n, node.location) for n in (0, self._evaluator.functors.issued))
            return Call("range", tuple(ends), node.location)

        return replace(
            rule,
            head=map_children(rule.head, changed),
            body=tuple(map_children(one, changed) for one in rule.body),
        )

    def order(
        self, rule: Rule, parts: Sequence[Part], known: Iterable[str]
    ) -> list[list[Step]] | None:
        """Steps for each expansion of `parts`; None if they leave a variable without a value."""
        bound = frozenset(known)
        bodies = [flat.body for flat in self._inliner.expand(replace(rule, body=flat_of(parts)))]
        needed = free_variables(*flat_of(parts))
        if any(not needed | free_variables(*body) <= grounded(body, bound) for body in bodies):
            return None
        return [order_body(body, needed, bound) for body in bodies]

    def matches(self, searches: list[list[Step]], known: Bindings) -> Iterator[Bindings]:
        return (match for steps in searches for match in self._history.matches(steps, known))


def needs_arguments(relation: str) -> RuleError:
    return RuleError(f"`{relation}` is inline, so a query must give its arguments")


def extremes(part: Part) -> list[Aggregate]:
    sides = (
        s for each in part.flat if isinstance(each, Comparison) for s in (each.left, each.right)
    )
    return [s for s in sides if isinstance(s, Aggregate) and s.function in ("min", "max")]


def flat_of(parts: Iterable[Part]) -> Body:
    return tuple(literal for part in parts for literal in part.flat)


def values_of(nodes: Iterable[Node], match: Bindings) -> dict[str, Value]:
    return {
        written_name(variable.name): decoded(variable, match[variable.name])
        for variable in variables(nodes)
        if variable.name in match and written_name(variable.name) != WILDCARD
    }


def _as_written(node: Node) -> Node:
    if isinstance(node, Aggregate) and node.written:
        return replace(node, body=node.written)
    return map_children(node, _as_written)


def condition_of(part: Part, match: Bindings) -> Condition:
    written, proper = part.written, part.flat[-1]
    condition = Condition(
        "constraint", show(_as_written(written)), written.location, values_of([written], match)
    )
    if isinstance(proper, Comparison):
        if any(isinstance(node, Aggregate) for node in walk([written])):
            condition.kind = "aggregate"
    else:
        condition.kind = "negation" if isinstance(proper, Negation) else "atom"
        condition.query = query_of(atoms([proper])[0], match)
    return condition
