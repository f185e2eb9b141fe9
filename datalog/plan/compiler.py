"""A checked program to a plan."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace

from ..check.program import Program, select
from ..schema import GONE, Relation
from ..syntax.tree import (
    Aggregate,
    Atom,
    Call,
    Comparison,
    Constant,
    Literal,
    Negation,
    Rule,
    Variable,
    free_variables,
    written_name,
)
from ..tables import name_tables
from .join_order import Arrange, order_body
from .planner import Planner
from .sizes import Size, assumed_size
from .steps import Bind, Join, Plan, Step, Stratum
from .subsumption import lower_subsumption


def compile_plan(
    program: Program,
    wanted: Iterable[str],
    given: Iterable[str] | None = None,
    sizes: Mapping[str, Size] | None = None,
) -> Plan:
    """Plan what `wanted` needs.

    The `given` relations are read as they are, even if they have rules. Without `given`, the
    `.input` relations are read, and their rules add to them as in Soufflé.

    With the `sizes` of those, or of some, a planner orders the atoms; without, they are as written.
    """
    given = None if given is None else frozenset(given)
    wanted = tuple(dict.fromkeys(wanted))
    selection = select(program, wanted, given)
    relations = dict(program.relations)
    planner = None
    if sizes is not None:
        planner = Planner({n: sizes.get(n) or assumed_size(relations[n]) for n in selection.inputs})
    strata, needed = [], []
    for names in selection.strata:
        needed += names
        rules = [rule for name in names for rule in selection.rules[name]]
        own = [relations[name] for name in names]
        if planner and (rules or names[0] not in selection.inputs):
            planner.estimate(own, rules)
        if any(map(selection.subsumptions.get, names)):
            names, rules, results, starts = lower_subsumption(own, rules, selection.subsumptions)
            relations |= {name: relations[written_name(name)]._replace(name=name) for name in names}
            needed += names
            strata.append(_stratum(names, rules, relations, planner, starts))
            strata += (_stratum([rule.head.relation], [rule], {}, None, {}) for rule in results)
        elif rules:
            strata.append(_stratum(names, rules, relations, planner, {}))
    named = name_tables(relations)
    tables = {name: named[name] for name in needed}
    subsumed = frozenset(name for name, rules in selection.subsumptions.items() if rules)
    return Plan(
        program, wanted, given, tuple(selection.inputs), tables, strata, subsumed, bool(planner)
    )


def _stratum(
    names: Sequence[str],
    rules: Iterable[Rule],
    relations: Mapping[str, Relation],
    planner: Planner | None,
    starts: Mapping[Rule, list[Atom]],
) -> Stratum:
    stratum = Stratum(tuple(names), [], [], [])
    facts: dict[str, list[Rule]] = defaultdict(list)
    for rule in rules:
        relation = relations.get(rule.head.relation)
        choice = _choice(rule, relation) if relation else []
        if not rule.body and not choice:
            facts[rule.head.relation].append(rule)
            continue
        recursive = starts.get(rule) or [
            a for a in rule.body if isinstance(a, Atom) and a.relation in names
        ]
        firsts: Sequence[Atom | None] = recursive or [None]
        body, needed = _negate_zero_counts(rule), free_variables(rule.head)
        orders = [
            order_body(body, needed, frozenset(), atom, _arrangement(rule, version, body, planner))
            + choice
            for version, atom in enumerate(firsts)
        ]
        (stratum.repeated if recursive else stratum.once).append(Join(rule, recursive, orders))
    stratum.facts.extend(facts.values())
    return stratum


def _arrangement(
    rule: Rule, version: int, body: Sequence[Literal], planner: Planner | None
) -> Arrange | None:
    """`.plan` orders the rule's own atoms, and the planner those within aggregates."""
    otherwise = planner.arrange if planner else None
    if not (places := dict(rule.orders).get(version)):
        return otherwise
    ranks = {place: rank for rank, place in enumerate(places)}

    def arrange(
        literals: Sequence[Literal], needed: Set[str], bound: Set[str], first: Atom | None
    ) -> Sequence[Literal]:
        if literals is not body:
            return otherwise(literals, needed, bound, first) if otherwise else literals
        return sorted(
            body, key=lambda a: ranks.get(a.location, len(ranks)) if isinstance(a, Atom) else -1
        )

    return arrange


def _choice(rule: Rule, relation: Relation) -> list[Step]:
    """The steps that let a row in only if it is the first with its values in each domain."""
    if not relation.choice_domains or relation.name.endswith(GONE):
        return []
    at, row, steps = rule.location, rule.head.arguments, []
    # Given rows are there before any has been chosen.
    for domain in relation.choice_domains if relation.is_input else ():
        terms = (
            t if i in domain else Variable(f"_#{i}", at, t.primitive) for i, t in enumerate(row)
        )
        keys = frozenset(free_variables(*(row[column] for column in domain)))
        taken = Negation((replace(rule.head, arguments=tuple(terms)),), at, keys)
        steps += order_body([taken], frozenset(), keys)
    domains = (",".join(map(str, domain)) for domain in relation.choice_domains)
    choose = Call(f"choose {relation.name} {' '.join(domains)}", row, at)
    return [*steps, Bind(Variable("#chosen", at), choose)]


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
