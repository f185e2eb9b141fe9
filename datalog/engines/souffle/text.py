"""A checked program as text for Soufflé, less components and declared types."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import NamedTuple

from ...check.program import Program
from ...check.strata import dependencies, strata
from ...syntax.printer import show
from ...syntax.tree import (
    WILDCARD,
    Aggregate,
    Atom,
    Call,
    N,
    Rule,
    Variable,
    atoms,
    map_children,
    variables,
    walk,
    written_name,
)
from .order import Ordered, Orderer, can_order, check_aggregates


class Text(NamedTuple):
    source: str
    #: What each relation is called there.
    names: dict[str, str]
    #: Whether some rule was left as it was written, and so may be one that Soufflé has to refuse.
    needs_checking: bool


def program_text(
    program: Program, wanted: Sequence[str], complete: Set[str], inputs: Sequence[str]
) -> Text:
    rules: dict[str, list[Rule]] = {name: [] for name in program.relations}
    as_written: set[Rule] = set()
    for name in rules.keys() - complete:
        is_inline = name in program.inlined and name not in wanted
        for rule in program.rules[name]:
            if not is_inline and all(map(can_order, program.lowered[rule])):
                rules[name] += program.lowered[rule]
            else:
                rules[name].append(rule)
                as_written.add(rule)

    orderer = Orderer()
    ordered: list[Ordered] = []
    needed = strata({name: dependencies(own) for name, own in rules.items()}, wanted)
    for stratum in needed:
        own = [rule for name in stratum for rule in rules[name]]
        # Soufflé refuses a plan if its own inlining leaves the rule outside the recursion.
        may_plan = program.inlined.isdisjoint(dependencies(own))
        for rule in own:
            for flat in program.lowered[rule] if rule in as_written else ():
                check_aggregates(flat, {*stratum})
            parts = [Ordered(rule, [])] if rule in as_written else orderer.order(rule, {*stratum})
            ordered += (part if may_plan else part._replace(plans=[]) for part in parts)

    names = {name: f"r{i}_{name.replace('.', '_')}" for i, name in enumerate(program.relations)}
    names |= {part.relation: f"part{i}" for i, part in enumerate(orderer.parts)}
    lines = ['.pragma "RamSIPS" "strict"']  # Atoms are joined as they stand.
    for name in (name for stratum in needed for name in stratum):
        is_inline = name in program.inlined and name not in wanted and name not in inputs
        types = (column.primitive for column in program.relations[name].columns)
        lines.append(_declaration(names[name], types) + " inline" * is_inline)
        if name in inputs:
            lines.append(f".input {names[name]}(rfc4180=true)")
        if name in wanted:
            lines.append(f".output {names[name]}(rfc4180=true)")
    for part in orderer.parts:
        lines.append(_declaration(names[part.relation], (t.primitive for t in part.arguments)))
    lines += (_rule_text(rule, plans, names) for rule, plans in ordered)
    return Text("\n".join(lines), names, any(rule in as_written for rule, _ in ordered))


def _declaration(name: str, types: Iterable[str]) -> str:
    return f".decl {name}({', '.join(f'c{i}: {type_}' for i, type_ in enumerate(types))})"


def _plan_text(plans: list[list[int]]) -> str:
    orders = (f"{i}:({','.join(str(at + 1) for at in plan)})" for i, plan in enumerate(plans))
    return f"\n.plan {', '.join(orders)}"


def _rule_text(rule: Rule, plans: list[list[int]], names: Mapping[str, str]) -> str:
    nodes = [rule.head, *rule.body]
    mentions = Counter(variable.name for variable in variables(nodes))
    alone = {t.name for atom in atoms(rule.body) for t in atom.arguments if isinstance(t, Variable)}
    for aggregate in (node for node in walk(nodes) if isinstance(node, Aggregate)):
        # Here a name tells matches apart, even if it occurs once.
        alone -= {name for name in aggregate.counted if written_name(name) != WILDCARD}

    def spell(variable: Variable) -> str:
        if mentions[variable.name] == 1 and variable.name in alone:
            return WILDCARD
        return variable.name.replace("#", "?")

    def renamed(node: N) -> N:
        copy: N = map_children(node, renamed)
        if isinstance(copy, Atom):
            copy.relation = names[copy.relation]
        elif isinstance(copy, Call):
            copy.target_type = copy.primitive
        return copy

    body = [show(renamed(literal), spell) for literal in rule.body]
    text = f"{show(renamed(rule.head), spell)}{' :- ' * bool(body)}{', '.join(body)} ."
    # Soufflé's parser drops a repeated atom, and then a plan does not fit.
    own = [part for part, literal in zip(body, rule.body, strict=True) if isinstance(literal, Atom)]
    return text + _plan_text(plans) if plans and len(set(own)) == len(own) else text
