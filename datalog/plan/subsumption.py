"""Lowers subsumption to ordinary rules, whose order gives Soufflé's rounds.

A subsumed row is marked, not moved: `r#all` has every row that `r` ever had, `r#gone` those that
were subsumed, and `r` itself is filled at the end. What a round derives waits in `r#new` until the
round is over, so that no rule reads a row before it has been compared with the others.

First the new rows that are subsumed go, and then the rows that the other new ones subsume, so in a
tie the older row stays. Each time the losers wait in `r#new#gone` until all rules have been tried.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..schema import ALL, GONE, NEW, Relation
from ..syntax.printer import show
from ..syntax.tree import Atom, Comparison, Literal, Negation, Rule, Variable, free_variables


class Lowered(NamedTuple):
    #: The relations of the recursion.
    names: list[str]
    #: Its rules, in the order in which a round runs them.
    rules: list[Rule]
    #: For each relation with subsumption, the rule that fills it afterwards.
    results: list[Rule]
    #: For some rules, the only atoms whose new rows call for a join.
    starts: dict[Rule, list[Atom]]


def lower_subsumption(
    relations: Sequence[Relation],
    rules: Sequence[Rule],
    subsumptions: Mapping[str, Sequence[Rule]],
) -> Lowered:
    """For the `relations` of one stratum, and all their `rules`."""
    stratum = {relation.name for relation in relations}
    subsumed = [one.name for one in relations if subsumptions.get(one.name)]

    def kept(name: str) -> str:
        return name + ALL if name in subsumed else name

    def into(rule: Rule, name: str) -> Rule:
        body = tuple(part for literal in rule.body for part in _living(literal, subsumed))
        return replace(rule, head=replace(rule.head, relation=name), body=body)

    names = [name for one in relations for name in (kept(one.name), one.name + NEW)]
    lowered: list[Rule] = []
    starts: dict[Rule, list[Atom]] = {}
    losing = [one for one in relations if one.name in subsumed]
    comparisons = [_between_distinct_rows(rule) for name in subsumed for rule in subsumptions[name]]
    for side in (slice(1), slice(1, None)):  # The weaker atom is first.
        for rule in filter(None, comparisons):
            lowered.append(rule := into(rule, rule.head.relation + NEW + GONE))
            own = [atom for atom in rule.body if isinstance(atom, Atom) and atom.relation in names]
            starts[rule] = own[side]
        lowered += (_copy(one, one.name + NEW + GONE, one.name + GONE) for one in losing)
    for rule in rules:
        name = rule.head.relation
        is_recursive = any(isinstance(a, Atom) and a.relation in stratum for a in rule.body)
        lowered.append(into(rule, name + NEW if is_recursive else kept(name)))
    lowered += (_copy(one, one.name + NEW, kept(one.name)) for one in relations)
    results = [into(_copy(one, one.name, one.name), one.name) for one in losing]
    names += (name + ending for name in subsumed for ending in (NEW + GONE, GONE))
    return Lowered(names, lowered, results, starts)


def _living(literal: Literal, subsumed: Collection[str]) -> Iterator[Literal]:
    if isinstance(literal, Atom) and literal.relation in subsumed:
        yield replace(literal, relation=literal.relation + ALL)
        gone = replace(literal, relation=literal.relation + GONE)
        yield Negation((gone,), literal.location, frozenset(free_variables(gone)))
    else:
        yield literal


def _between_distinct_rows(rule: Rule) -> Rule | None:
    """No row subsumes itself."""
    weaker, stronger, *_ = (literal for literal in rule.body if isinstance(literal, Atom))
    equal = tuple(
        Comparison("=", a, b, rule.location)
        for a, b in zip(weaker.arguments, stronger.arguments, strict=True)
        if show(a, lambda v: v.name) != show(b, lambda v: v.name)
    )
    differ = Negation(equal, rule.location, frozenset(free_variables(*equal)))
    return replace(rule, body=(*rule.body, differ)) if equal else None


def _copy(relation: Relation, source: str, target: str) -> Rule:
    at = relation.location
    row = tuple(Variable(column.name, at, column.primitive) for column in relation.columns)
    return Rule(Atom(target, row, at), (Atom(source, row, at),), at, "", "")
