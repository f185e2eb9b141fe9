"""A checked program to a plan."""

from collections.abc import Iterable, Mapping, Sequence

from ..check.program import Program, select
from ..syntax.tree import (
    Aggregate,
    Atom,
    Comparison,
    Constant,
    Literal,
    Negation,
    Rule,
    Variable,
    free_variables,
)
from ..tables import name_tables
from .join_order import order_body
from .steps import Join, Plan, Stratum


def compile_plan(
    program: Program, wanted: Iterable[str], given: Iterable[str] | None = None
) -> Plan:
    """Plan what `wanted` needs.

    The `given` relations are read as they are, even if they have rules. Without `given`, the
    `.input` relations are read, and their rules add to them as in Soufflé.
    """
    wanted = tuple(dict.fromkeys(wanted))
    selection = select(program, wanted, given)
    named = name_tables(program.relations)
    tables = {name: named[name] for names in selection.strata for name in names}
    strata = [
        _stratum(names, selection.rules)
        for names in selection.strata
        if any(map(selection.rules.get, names))
    ]
    return Plan(program, wanted, tuple(selection.inputs), tables, strata)


def _stratum(names: Sequence[str], rules: Mapping[str, list[Rule]]) -> Stratum:
    stratum = Stratum(tuple(names), [], [], [])
    for name in names:
        if facts := [rule for rule in rules[name] if not rule.body]:
            stratum.facts.append(facts)
        for rule in (rule for rule in rules[name] if rule.body):
            recursive = [a for a in rule.body if isinstance(a, Atom) and a.relation in names]
            starts: Sequence[Atom | None] = recursive or [None]
            body, needed = _negate_zero_counts(rule), free_variables(rule.head)
            orders = [order_body(body, needed, first=atom) for atom in starts]
            (stratum.repeated if recursive else stratum.once).append(Join(rule, recursive, orders))
    return stratum


def _negate_zero_counts(rule: Rule) -> list[Literal]:
    """`0 = count : { … }` is how Soufflé negates a conjunction, and can stop at the first match."""
    body = list(rule.body)
    tests: list[Literal] = []
    for position, literal in enumerate(rule.body):
        match literal:
            case Comparison("=", Variable(name), Aggregate("count") as count):
                others = [other for other in (rule.head, *rule.body) if other is not literal]
                match [other for other in others if name in free_variables(other)]:
                    case [
                        Comparison("=", Constant(0), Variable())
                        | Comparison("=", Variable(), Constant(0)) as test
                    ]:
                        body[position] = Negation(count.body, literal.location, count.outer)
                        tests.append(test)
    return [literal for literal in body if literal not in tests]
