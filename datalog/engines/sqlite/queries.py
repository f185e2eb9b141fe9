"""Ordered steps as one SELECT.

SQLite has no lateral join, and would repeat a computed value at each mention. So a query is cut
into stages wherever a value is computed: each is a subquery that hands its rows to the next.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from ...check.lowering import is_range, may_fail
from ...plan.steps import Bind, Exists, Fold, Scan, Step, Test, Unpack, step_variables
from ...syntax.tree import Atom, Call, Constant, Term, Variable, free_variables
from ...tables import Table, quote
from .expressions import Expressions

# SQLite neither merges such a subquery into its user nor stores it: it runs as a coroutine.
_KEEP_APART = "LIMIT -1 OFFSET 0"
_MAX_JOINED = 60
# Holds for every integer, and leads SQLite to an index that starts with the column.
_ALWAYS = ">= -9223372036854775807 - 1"


class QueryWriter:
    """Writes the SQL of one statement.

    `row_tests` gives some atoms a condition on their rowid, such as `> ?1`. That of `delta` is
    how its rows are found.
    """

    def __init__(
        self,
        tables: Mapping[str, Table],
        filters: Mapping[Scan, frozenset[int]],
        expressions: Expressions,
        row_tests: Mapping[Atom, str] | None = None,
        delta: Atom | None = None,
    ) -> None:
        self.tables = tables
        #: The keys of each scan that no index has, and which are tested row by row.
        self.filters = filters
        self.expressions = expressions
        self.row_tests = row_tests or {}
        self.delta = delta
        self.numbers: Iterator[int] = count(1)

    def select(
        self,
        steps: Sequence[Step],
        results: Sequence[Term],
        outer: Mapping[str, str],
        distinct: bool = False,
    ) -> str:
        """A query with the columns `r0`, `r1`, …; `outer` has the SQL for what is known already."""
        return _Select(self, outer).write(steps, results, distinct)


class _Select:
    def __init__(self, writer: QueryWriter, outer: Mapping[str, str]) -> None:
        self._writer = writer
        self._expressions = writer.expressions
        self._outer = outer
        self._values = dict(outer)
        self._stages: list[str] = []
        self._sources: list[str] = []
        self._conditions: list[str] = []

    def write(self, steps: Sequence[Step], results: Sequence[Term], distinct: bool) -> str:
        live = [free_variables(*results)]
        for step in reversed(steps[1:]):
            live.append(live[-1] | step_variables(step))
        for position, (step, needed) in enumerate(zip(steps, reversed(live), strict=False)):
            if isinstance(step, Scan):
                self._scan(step)
            elif isinstance(step, Test):
                self._conditions.append(self._expressions.comparison(step.comparison, self._values))
            elif isinstance(step, Unpack):
                self._unpack(step, needed)
            elif isinstance(step, Exists):
                self._conditions.append(self._exists(step))
            else:
                self._define(step, needed, steps[position + 1 :], results)
            if len(self._sources) >= _MAX_JOINED:
                self._cut(needed)
        values = [self._expressions.term(term, self._values) for term in results]
        stages = f"WITH {', '.join(self._stages)} " if self._stages else ""
        return stages + self._query(
            [f"{value} AS r{i}" for i, value in enumerate(values)], distinct
        )

    def _query(self, columns: Sequence[str], distinct: bool = False) -> str:
        sql = f"SELECT {'DISTINCT ' * distinct}{', '.join(columns) or 1}"
        if self._sources:
            sql += f" FROM {' CROSS JOIN '.join(self._sources)}"
        if self._conditions:
            sql += f" WHERE {' AND '.join(self._conditions)}"
        return sql

    def _cut(self, needed: set[str]) -> None:
        stage = f'"#{next(self._writer.numbers)}"'
        carried = [name for name in self._values if name in needed and name not in self._outer]
        columns = [f"{self._values[name]} AS v{i}" for i, name in enumerate(carried)]
        self._stages.append(f"{stage} AS ({self._query(columns)} {_KEEP_APART})")
        self._values = {**self._outer, **{name: f"{stage}.v{i}" for i, name in enumerate(carried)}}
        self._sources, self._conditions = [stage], []

    def _exists(self, test: Exists) -> str:
        scan = test.steps[0] if len(test.steps) == 1 else None
        if not isinstance(scan, Scan) or not _suits_in(scan, self._writer):
            query = self._writer.select(test.steps, (), self._values)
            return f"{'NOT ' * test.negated}EXISTS ({query})"
        # EXISTS opens its table anew for each row, and IN does not. Under CASE, IN neither looks
        # for NULLs nor takes part in the choice of an index.
        table, terms = self._writer.tables[scan.atom.relation], scan.atom.arguments
        keys = ", ".join(self._expressions.term(terms[i], self._values) for i in scan.keys)
        columns = ", ".join(quote(table.columns[i]) for i in scan.keys)
        found = f"({keys}) IN (SELECT {columns} FROM {quote(table.name)})"
        return f"CASE WHEN {found} THEN {int(not test.negated)} ELSE {int(test.negated)} END"

    def _scan(self, scan: Scan) -> None:
        atom, writer = scan.atom, self._writer
        table = writer.tables[atom.relation]
        alias = f"t{next(writer.numbers)}"
        is_delta = atom is writer.delta
        self._sources.append(f"{quote(table.name)} {alias}{' NOT INDEXED' * is_delta}")
        if not (is_delta or scan.keys or scan.ranged is not None) and len(table.indexes) > 1:
            self._read_in_key_order(table, alias)
        if atom in writer.row_tests:
            self._conditions.append(
                f"{'+' * (not is_delta)}{alias}._rowid_ {writer.row_tests[atom]}"
            )
        for position, term in enumerate(atom.arguments):
            column = f"{alias}.{quote(table.columns[position])}"
            if position in scan.keys:
                key = self._expressions.term(term, self._values)
                is_filter = position in writer.filters.get(scan, ())
                self._conditions.append(f"{'+' * is_filter}{column} = +{key}")
                continue
            assert isinstance(term, Variable)
            if term.name in self._values:
                self._conditions.append(f"+{column} = +{self._values[term.name]}")
            else:
                self._values[term.name] = column
        for bound in scan.bounds:
            column = self._expressions.term(bound.left, self._values)
            limit = self._expressions.term(bound.right, self._values)
            self._conditions.append(f"{column} {bound.operator} +{limit}")

    def _unpack(self, step: Unpack, needed: set[str]) -> None:
        value = self._values[step.value.name]
        is_made, *fields = (self._expressions.call(one, value) for one in step.signatures)
        self._conditions.append(is_made)
        for term, field in zip(step.pattern.arguments, fields, strict=True):
            if isinstance(term, Variable) and term.name not in self._values:
                self._values[term.name] = field
            else:
                self._conditions.append(f"{field} = +{self._expressions.term(term, self._values)}")
        self._cut(needed)

    def _read_in_key_order(self, table: Table, alias: str) -> None:
        """What is read in order tends to be looked up and written in order, too."""
        first = table.indexes[0][0]
        if table.relation.columns[first].primitive == "number":
            self._conditions.append(f"{alias}.{quote(table.columns[first])} {_ALWAYS}")

    def _define(
        self, step: Bind | Fold, needed: set[str], rest: Sequence[Step], results: Sequence[Term]
    ) -> None:
        name = step.variable.name
        term = step.aggregate if isinstance(step, Fold) else step.term
        if isinstance(step, Fold):
            self._values[name] = self._fold(step)
        elif isinstance(term, Call) and is_range(term):
            self._values[name] = self._range(term)
            return
        else:
            self._values[name] = self._expressions.term(term, self._values)
        if may_fail(term):
            self._cut(needed | {name})
            self._conditions.append(f"{self._values[name]} IS NOT NULL")
        elif not isinstance(term, Variable | Constant) and not _used_once(name, rest, results):
            self._cut(needed)

    def _range(self, call: Call) -> str:
        bounds = [self._expressions.term(term, self._values) for term in call.arguments]
        array = self._expressions.function("range", call.primitive, None, *bounds)
        alias = f"t{next(self._writer.numbers)}"
        self._sources.append(f"json_each({array}) {alias}")
        if call.primitive == "float":
            return self._expressions.function("to_float", "symbol", "float", f"{alias}.value")
        return f"{alias}.value"

    def _fold(self, fold: Fold) -> str:
        function, target = fold.aggregate.function, fold.aggregate.target
        results = [target] if target else []
        distinct = function not in ("min", "max") and fold.may_repeat
        if distinct:
            results += [Variable(n, fold.variable.location) for n in sorted(fold.aggregate.counted)]
        matches = self._writer.select(fold.steps, results, self._values, distinct)
        if target is None:
            return f"(SELECT count(*) FROM ({matches}))"
        if function in ("min", "max") and target.primitive == "number":
            if fold.sorted_scan:
                return f"({matches} ORDER BY 1{' DESC' * (function == 'max')} LIMIT 1)"
            value = f"{function}(r0)"
        elif function == "sum" and target.primitive != "float":
            # SQLite's sum fails on overflow; by halves it wraps.
            low = "sum(r0 & 4294967295)"
            value = f"ifnull(((sum(r0 >> 32) + ({low} >> 32)) << 32) | ({low} & 4294967295), 0)"
        else:
            value = self._expressions.function(
                f"aggregate {function}", target.primitive, None, "r0"
            )
            value = f"ifnull({value}, 0.0)" if function == "sum" else value
        return f"(SELECT {value} FROM ({matches}))"


def _suits_in(scan: Scan, writer: QueryWriter) -> bool:
    """Whether an index alone tells if `scan` has a match, and its keys are all of one type.

    Where the index orders the keys of an IN differently, SQLite 3.40 converts each of them to the
    type of the wrong column.
    """
    others = [term for i, term in enumerate(scan.atom.arguments) if i not in scan.keys]
    has_repeats = len(free_variables(*others)) < len(others)
    types = {scan.atom.arguments[position].primitive for position in scan.keys}
    has_tests = scan.bounds or writer.filters.get(scan) or scan.atom in writer.row_tests
    return len(types) == 1 and not (has_tests or has_repeats)


def _used_once(name: str, rest: Sequence[Step], results: Sequence[Term]) -> bool:
    """Whether the value can stand at its one mention, and be computed no more often there."""
    in_results = sum(name in free_variables(term) for term in results)
    users = [step for step in rest if name in step_variables(step)]
    if not users:
        return in_results <= 1 and all(isinstance(step, Bind) for step in rest)
    step = rest[0]
    if in_results or len(users) > 1 or not isinstance(step, Scan):
        return False
    return sum(name in free_variables(term) for term in step.atom.arguments) == 1 and not any(
        name in free_variables(bound) for bound in step.bounds
    )
