"""A checked program as text for Soufflé, less components, subtypes and unions."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import NamedTuple

from ...check.program import Program
from ...check.strata import dependencies, strata
from ...errors import EngineError, Location, unsupported
from ...schema import RECORD, Column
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
    free_variables,
    map_children,
    variables,
    walk,
    written_name,
)
from .order import Ordered, Orderer, can_order, check_aggregates, uncut, unpacks_one_atom

_ALWAYS = "always"


class Text(NamedTuple):
    source: str
    #: What each relation is called there.
    names: dict[str, str]
    #: Whether some rule was left as it was written, and so may be one that Soufflé has to refuse.
    needs_checking: bool


def program_text(
    program: Program, wanted: Sequence[str], complete: Set[str], inputs: Sequence[str]
) -> Text:
    for functor in program.functors.values():
        raise unsupported("functors in Python on the `souffle` engine", functor.location)
    subsumptions = {n: rules for n, rules in program.subsumptions.items() if n not in complete}
    every = {
        name: [] if name in complete else [*own, *subsumptions.get(name, ())]
        for name, own in program.rules.items()
    }
    graph = {name: dependencies(own) for name, own in every.items()}
    # Cutting a rule in two delays its rows by a round, and with subsumption that may show.
    timed = {n for one in strata(graph, wanted) if subsumptions.keys() & one for n in one}
    rules: dict[str, list[Rule]] = {name: [] for name in program.relations}
    as_written: set[Rule] = set()
    for name, own in every.items():
        is_inline = name in program.inlined and name not in wanted
        for rule in own:
            is_whole = is_inline or rule in subsumptions.get(name, ())
            if not is_whole and all(map(can_order, program.lowered[rule])):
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
            if rule in as_written:
                for flat in program.lowered[rule]:
                    check_aggregates(flat, {*stratum})
                parts = [Ordered(rule, [])]
            elif rule.head.relation in timed:
                parts = [uncut(rule, {*stratum})]
            else:
                parts = list(orderer.order(rule, {*stratum}))
            ordered += (part if may_plan else part._replace(plans=[]) for part in parts)

    names = {name: f"r{i}_{name.replace('.', '_')}" for i, name in enumerate(program.relations)}
    names |= {part.relation: f"part{i}" for i, part in enumerate(orderer.parts)}
    lines = ['.pragma "RamSIPS" "strict"']  # Atoms are joined as they stand.
    lines.append(f".decl {_ALWAYS}() {_ALWAYS}().")
    lines += (_type_text(program, name) for name in program.types.composite_bases)
    for name in (name for stratum in needed for name in stratum):
        relation = program.relations[name]
        is_inline = name in program.inlined and name not in wanted and name not in inputs
        qualifiers = " inline" * is_inline + " btree_delete" * (name in subsumptions)
        if domains := [", ".join(f"c{i}" for i in one) for one in relation.choice_domains]:
            qualifiers += f" choice-domain ({'), ('.join(domains)})"
        lines.append(
            f".decl {names[name]}({_columns(_types(program, relation.columns))}){qualifiers}"
        )
        if name in inputs:
            lines.append(f".input {names[name]}(rfc4180=true)")
        if name in wanted:
            lines.append(f".output {names[name]}(rfc4180=true)")
    for part in orderer.parts:
        types = (term.composite or term.primitive for term in part.arguments)
        lines.append(f".decl {names[part.relation]}({_columns(types)})")
    for rule, plans in ordered:
        is_subsumption = rule in subsumptions.get(rule.head.relation, ())
        lines.append(_rule_text(rule, plans, names, is_subsumption))
    return Text("\n".join(lines), names, any(rule in as_written for rule, _ in ordered))


def _types(program: Program, columns: Iterable[Column]) -> list[str]:
    return [program.types.base(column.type, Location("", 0, 0)) for column in columns]


def _type_name(base: str) -> str:
    return base.replace(".", "?")


def _columns(types: Iterable[str]) -> str:
    return ", ".join(f"c{i}: {_type_name(type_)}" for i, type_ in enumerate(types))


def _type_text(program: Program, name: str) -> str:
    forms = []
    for constructor, fields in program.types.composites[name]:
        if "." in constructor:
            raise EngineError(f"the `souffle` engine cannot name `{constructor}`, of a component")
        columns = _columns(_types(program, fields))
        forms.append(
            f"[{columns}]" if constructor == RECORD else f"{constructor[1:]} {{{columns}}}"
        )
    return f".type {_type_name(name)} = {' | '.join(forms)}"


def _plan_text(plans: list[list[int]]) -> str:
    orders = (f"{i}:({','.join(str(at + 1) for at in plan)})" for i, plan in enumerate(plans))
    return f"\n.plan {', '.join(orders)}"


def _rule_text(
    rule: Rule, plans: list[list[int]], names: Mapping[str, str], is_subsumption: bool
) -> str:
    nodes = [rule.head, *rule.body]
    mentions = Counter(variable.name for variable in variables(nodes))
    # Not the fields of records: on inlining, Soufflé may give two such wildcards one name.
    alone = {t.name for a in atoms(rule.body) for t in a.arguments if isinstance(t, Variable)}
    for aggregate in (node for node in walk(nodes) if isinstance(node, Aggregate)):
        # Here a name tells matches apart, even if it occurs once.
        alone -= {name for name in aggregate.counted if written_name(name) != WILDCARD}
        if unpacks_one_atom(aggregate):
            alone -= free_variables(*aggregate.body)

    def spell(variable: Variable) -> str:
        if mentions[variable.name] == 1 and variable.name in alone and not is_subsumption:
            return WILDCARD
        return variable.name.replace("#", "?")

    def renamed(node: N) -> N:
        copy: N = map_children(node, renamed)
        if isinstance(copy, Atom):
            copy.relation = names[copy.relation]
        elif isinstance(copy, Call):
            copy.target_type = _type_name(copy.composite or copy.primitive)
        elif isinstance(copy, Aggregate) and unpacks_one_atom(copy):
            copy.body = (*copy.body, Atom(_ALWAYS, (), copy.location))
        return copy

    body = [show(renamed(literal), spell) for literal in rule.body]
    if is_subsumption:
        return f"{body[0]} <= {body[1]} :- {', '.join(body[2:]) or 'true'} ."
    text = f"{show(renamed(rule.head), spell)}{' :- ' * bool(body)}{', '.join(body)} ."
    # Soufflé's parser drops a repeated atom, and then a plan does not fit.
    own = [part for part, literal in zip(body, rule.body, strict=True) if isinstance(literal, Atom)]
    return text + _plan_text(plans) if plans and len(set(own)) == len(own) else text
