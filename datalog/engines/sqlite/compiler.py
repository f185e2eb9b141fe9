"""A plan to semi-naive SQL."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from ...plan.steps import Join, Plan, Scan, Step, Stratum, is_loop, scans
from ...schema import Relation
from ...syntax.tree import Atom, Rule, free_variables
from ...tables import Table, quote
from .expressions import Expressions
from .indexes import choose_indexes, narrow
from .queries import QueryWriter
from .script import RecursiveRule, Script, Search, Statement, Statements


def compile_script(plan: Plan, number: Callable[[Rule, Sequence[Step]], int]) -> Script:
    """`number` gives each statement its number."""
    writer = _StatementWriter(plan, number)
    strata = tuple(map(writer.stratum, plan.strata))
    return Script(writer.tables, writer.searches, strata, writer.expressions.functions)


def _wish(scan: Scan, relation: Relation) -> Search:
    keys = frozenset(scan.keys)
    if scan.ranged is not None:
        return Search(keys, scan.ranged)
    if 0 in keys and "btree" in relation.qualifiers:
        return Search(keys, optional=keys - {0})
    return Search(keys, optional=scan.constants if scan.constants < keys else frozenset())


class _StatementWriter:
    def __init__(self, plan: Plan, number: Callable[[Rule, Sequence[Step]], int]) -> None:
        self.tables: dict[str, Table] = {}
        self.searches: dict[str, frozenset[Search]] = {}
        self.expressions = Expressions()
        self._number = number
        self._filters: dict[Scan, frozenset[int]] = {}
        self._choose_indexes(plan)

    def _choose_indexes(self, plan: Plan) -> None:
        lookups: dict[str, list[Scan]] = defaultdict(list)
        for steps in (steps for join in plan.joins() for steps in join.orders):
            # The outermost loop runs once, and reading a table costs less than indexing it.
            outermost = next(filter(is_loop, steps), None)
            for scan in scans(steps):
                if scan is not outermost and (scan.keys or scan.ranged is not None):
                    lookups[scan.atom.relation].append(scan)
        recursive = {name for one in plan.strata if one.repeated for name in one.relations}
        for name, table in plan.tables.items():
            wishes = [_wish(scan, table.relation) for scan in lookups[name]]
            indexes = choose_indexes(wishes, len(table.columns))
            searches = [narrow(wish, indexes) for wish in wishes]
            for scan, search in zip(lookups[name], searches, strict=True):
                self._filters[scan] = frozenset(scan.keys) - search.keys
            self.searches[name] = frozenset(searches)
            self.tables[name] = table._replace(indexes=indexes, numbered=name in recursive)

    def stratum(self, stratum: Stratum) -> Statements:
        once = [self._facts(facts) for facts in stratum.facts]
        once += [self._statement(join, join.orders[0]) for join in stratum.once]
        repeated = map(self._recursive_rule, stratum.repeated)
        return Statements(stratum.relations, tuple(once), tuple(repeated))

    def _insert(
        self, rule: Rule, rows: str, steps: Sequence[Step] = (), requires: Sequence[str] = ()
    ) -> Statement:
        name = rule.head.relation
        sql = f"INSERT OR IGNORE INTO {quote(self.tables[name].name)} {rows}"
        return Statement(self._number(rule, steps), name, sql, tuple(requires))

    def _facts(self, facts: Sequence[Rule]) -> Statement:
        rows = (
            ", ".join(self.expressions.term(term, {}) for term in fact.head.arguments) or "1"
            for fact in facts
        )
        return self._insert(facts[0], f"VALUES ({'), ('.join(rows)})")

    def _recursive_rule(self, join: Join) -> RecursiveRule:
        statements = []
        for delta, steps in zip(join.recursive, join.orders, strict=True):
            row_tests = {
                atom: f"{'>' if atom is delta else '<='} ?{number}"
                for number, atom in enumerate(join.recursive, 1)
            }
            statements.append(self._statement(join, steps, row_tests, delta))
        return RecursiveRule(tuple(atom.relation for atom in join.recursive), tuple(statements))

    def _statement(
        self,
        join: Join,
        steps: Sequence[Step],
        row_tests: Mapping[Atom, str] | None = None,
        delta: Atom | None = None,
    ) -> Statement:
        writer = QueryWriter(self.tables, self._filters, self.expressions, row_tests, delta)
        query = writer.select(steps, join.rule.head.arguments, {})
        rows = query if free_variables(join.rule.head) else f"{query} LIMIT 1"
        return self._insert(join.rule, rows, steps, join.requires)
