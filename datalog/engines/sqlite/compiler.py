"""A checked program to a plan: semi-naive SQL, stratum by stratum."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ...check.program import Program, select
from ...plan.join_order import Scan, Step, is_loop, order_body, scans
from ...schema import Relation
from ...syntax.tree import (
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
from .expressions import Expressions
from .indexes import choose_indexes, narrow
from .queries import QueryWriter
from .script import Plan, RecursiveRule, Search, Statement, Stratum, Table, quote


def compile_plan(
    program: Program, wanted: Iterable[str], given: Iterable[str] | None = None
) -> Plan:
    """Compile what `wanted` needs.

    The `given` relations are read as they are, even if they have rules. Without `given`, the
    `.input` relations are read, and their rules add to them as in Soufflé.
    """
    wanted = tuple(dict.fromkeys(wanted))
    selection = select(program, wanted, given)
    ordered = [_order_stratum(names, selection.rules) for names in selection.strata]
    tables = _index_tables(name_tables(program.relations), ordered)
    writer = _StatementWriter(tables)
    strata = tuple(writer.stratum(stratum) for stratum in ordered if stratum.facts or stratum.joins)
    functions = frozenset(writer.expressions.functions)
    return Plan(wanted, tuple(selection.inputs), tables, strata, functions)


def name_tables(relations: Mapping[str, Relation]) -> dict[str, Table]:
    tables = {}
    for name, table in zip(relations, _distinct(relations), strict=True):
        columns = _distinct(column.name for column in relations[name].columns)
        tables[name] = Table(relations[name], table, columns or ("holds",))
    return tables


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    """Change the names that SQLite keeps for itself, or would take for an earlier one."""
    taken = {"_rowid_", "json_each"}
    result = []
    for name in names:
        while name.lower() in taken or name.lower().startswith("sqlite_"):
            name = f"'{name}"
        taken.add(name.lower())
        result.append(name)
    return tuple(result)


class _Join(NamedTuple):
    """A rule's body in order: once, or starting from each of its `recursive` atoms."""

    rule: Rule
    recursive: list[Atom]
    orders: list[list[Step]]


class _OrderedStratum(NamedTuple):
    relations: Sequence[str]
    facts: list[list[Rule]]
    joins: list[_Join]


def _order_stratum(names: Sequence[str], rules: Mapping[str, list[Rule]]) -> _OrderedStratum:
    stratum = _OrderedStratum(names, [], [])
    for name in names:
        if facts := [rule for rule in rules[name] if not rule.body]:
            stratum.facts.append(facts)
        for rule in (rule for rule in rules[name] if rule.body):
            recursive = [a for a in rule.body if isinstance(a, Atom) and a.relation in names]
            starts: Sequence[Atom | None] = recursive or [None]
            body, needed = _negate_zero_counts(rule), free_variables(rule.head)
            orders = [order_body(body, needed, first=atom) for atom in starts]
            stratum.joins.append(_Join(rule, recursive, orders))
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


def _index_tables(tables: Mapping[str, Table], strata: list[_OrderedStratum]) -> dict[str, Table]:
    """Choose the indexes, and tell each scan which of its keys they have."""
    lookups: dict[str, list[Scan]] = defaultdict(list)
    for steps in (steps for stratum in strata for join in stratum.joins for steps in join.orders):
        # The outermost loop runs once, and reading a table costs less than indexing it.
        outermost = next(filter(is_loop, steps), None)
        for scan in scans(steps):
            if scan is not outermost and (scan.keys or scan.ranged is not None):
                lookups[scan.atom.relation].append(scan)
    indexed = {}
    for stratum in strata:
        numbered = any(join.recursive for join in stratum.joins)
        for name in stratum.relations:
            table = tables[name]
            wishes = [_wish(scan, table.relation) for scan in lookups[name]]
            indexes = choose_indexes(wishes, len(table.columns))
            searches = [narrow(wish, indexes) for wish in wishes]
            for scan, search in zip(lookups[name], searches, strict=True):
                scan.filters = frozenset(scan.keys) - search.keys
            indexed[name] = table._replace(
                searches=frozenset(searches), indexes=indexes, numbered=numbered
            )
    return indexed


def _wish(scan: Scan, relation: Relation) -> Search:
    keys = frozenset(scan.keys)
    if scan.ranged is not None:
        return Search(keys, scan.ranged)
    if 0 in keys and "btree" in relation.qualifiers:
        return Search(keys, optional=keys - {0})
    return Search(keys, optional=scan.constants if scan.constants < keys else frozenset())


class _StatementWriter:
    def __init__(self, tables: Mapping[str, Table]) -> None:
        self.tables = tables
        self.expressions = Expressions()

    def stratum(self, stratum: _OrderedStratum) -> Stratum:
        once = [self._facts(facts) for facts in stratum.facts]
        once += [self._statement(j.rule, j.orders[0]) for j in stratum.joins if not j.recursive]
        repeated = [self._recursive_rule(join) for join in stratum.joins if join.recursive]
        return Stratum(tuple(stratum.relations), tuple(once), tuple(repeated))

    def _insert(self, rule: Rule, rows: str) -> Statement:
        name = rule.head.relation
        requires = dict.fromkeys(atom.relation for atom in rule.body if isinstance(atom, Atom))
        sql = f"INSERT OR IGNORE INTO {quote(self.tables[name].name)} {rows}"
        return Statement(name, sql, tuple(requires), rule.location)

    def _facts(self, facts: Sequence[Rule]) -> Statement:
        rows = (
            ", ".join(self.expressions.term(term, {}) for term in fact.head.arguments) or "1"
            for fact in facts
        )
        return self._insert(facts[0], f"VALUES ({'), ('.join(rows)})")

    def _recursive_rule(self, join: _Join) -> RecursiveRule:
        statements = []
        for delta, steps in zip(join.recursive, join.orders, strict=True):
            row_tests = {
                atom: f"{'>' if atom is delta else '<='} ?{number}"
                for number, atom in enumerate(join.recursive, 1)
            }
            statements.append(self._statement(join.rule, steps, row_tests, delta))
        return RecursiveRule(tuple(atom.relation for atom in join.recursive), tuple(statements))

    def _statement(
        self,
        rule: Rule,
        steps: Sequence[Step],
        row_tests: Mapping[Atom, str] | None = None,
        delta: Atom | None = None,
    ) -> Statement:
        writer = QueryWriter(self.tables, self.expressions, row_tests, delta)
        query = writer.select(steps, rule.head.arguments, {})
        return self._insert(rule, query if free_variables(rule.head) else f"{query} LIMIT 1")
