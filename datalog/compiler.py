"""A checked program to a plan: semi-naive SQL, stratum by stratum."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from .indexes import choose_indexes
from .join_order import order_body, scans
from .plan import Plan, RecursiveRule, Search, Statement, Stratum, Table, quote
from .program import Program, select
from .schema import Relation
from .sql_expressions import Expressions
from .sql_queries import QueryWriter
from .syntax import Atom, Rule, free_variables


def compile_plan(
    program: Program, wanted: Iterable[str], given: Iterable[str] | None = None
) -> Plan:
    """Compile what `wanted` needs.

    The `given` relations are read as they are, even if they have rules. Without `given`, the
    `.input` relations are read, and their rules add to them as in Soufflé.
    """
    wanted = tuple(dict.fromkeys(wanted))
    selection = select(program, wanted, given)
    compiler = _Compiler(name_tables(program.relations))
    strata = [compiler.stratum(names, selection.rules) for names in selection.strata]
    numbered = {name for stratum in strata if stratum.repeated for name in stratum.relations}
    tables = {}
    for name in (name for stratum in strata for name in stratum.relations):
        table, searches = compiler.tables[name], frozenset(compiler.searches[name])
        indexes = choose_indexes(searches, len(table.columns))
        tables[name] = table._replace(searches=searches, indexes=indexes, numbered=name in numbered)
    derived = tuple(stratum for stratum in strata if stratum.once or stratum.repeated)
    functions = frozenset(compiler.expressions.functions)
    return Plan(wanted, tuple(selection.inputs), tables, derived, functions)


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


class _Compiler:
    def __init__(self, tables: Mapping[str, Table]) -> None:
        self.tables = tables
        self.expressions = Expressions()
        self.searches: dict[str, set[Search]] = defaultdict(set)

    def stratum(self, names: Sequence[str], rules: Mapping[str, list[Rule]]) -> Stratum:
        once: list[Statement] = []
        repeated: list[RecursiveRule] = []
        for name in names:
            if facts := [rule for rule in rules[name] if not rule.body]:
                once.append(self._facts(facts))
            for rule in rules[name]:
                recursive = [a for a in rule.body if isinstance(a, Atom) and a.relation in names]
                if recursive:
                    repeated.append(self._recursive_rule(rule, recursive))
                elif rule.body:
                    once.append(self._statement(rule, {}, None))
        return Stratum(tuple(names), tuple(once), tuple(repeated))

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

    def _recursive_rule(self, rule: Rule, recursive: Sequence[Atom]) -> RecursiveRule:
        statements = []
        for delta in recursive:
            row_tests = {
                atom: f"{'>' if atom is delta else '<='} ?{number}"
                for number, atom in enumerate(recursive, 1)
            }
            statements.append(self._statement(rule, row_tests, delta))
        return RecursiveRule(tuple(atom.relation for atom in recursive), tuple(statements))

    def _statement(self, rule: Rule, row_tests: dict[Atom, str], delta: Atom | None) -> Statement:
        steps = order_body(rule.body, free_variables(rule.head), first=delta)
        for scan in scans(steps):
            if scan.atom is not delta and (scan.keys or scan.ranged is not None):
                self.searches[scan.atom.relation].add(Search(frozenset(scan.keys), scan.ranged))
        writer = QueryWriter(self.tables, self.expressions, row_tests, delta)
        query = writer.select(steps, rule.head.arguments, {})
        return self._insert(rule, query if free_variables(rule.head) else f"{query} LIMIT 1")
