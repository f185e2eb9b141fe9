"""Runs a program through pyDatalog, one stratum at a time.

Each rule is a pyDatalog clause, and the body of a negation or an aggregate is a query of its own.
Rows, functors and tests reach it through Python resolvers, since its own round floats and know
nothing of 64 bits. Recursion is unrolled here into semi-naive rounds: pyDatalog's scheduler can
loop for ever on mutually recursive goals.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice, zip_longest
from typing import Any, NamedTuple

from pyDatalog import pyDatalog, pyEngine

from ...functors import DECODE, ENCODE, Functors, convert_rows
from ...plan.matching import Bindings, Matcher
from ...plan.steps import Exists, Fold, Plan, Scan, Step, Test, step_variables
from ...schema import Row
from ...syntax.tree import Atom, Comparison, Constant, Rule, Term, Variable
from ...tables import canonical_rows
from ..evaluator import Evaluator, Facts
from ..watch import Watch

_predicate_numbers = count()


class _Goal(NamedTuple):
    number: int
    rule: Rule
    steps: list[Step]
    #: The atom that reads only the rows that it has not seen yet.
    delta: Atom | None = None


class PyDatalogEvaluator(Evaluator):
    caution = "the pydatalog engine is slow, and meant for small modules"

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._rows: dict[str, dict[Row, None]] = {}
        self._goals: list[list[_Goal]] = []
        for stratum in plan.strata:
            goals = [_Goal(self._number(f), f, []) for facts in stratum.facts for f in facts]
            for rule, recursive, orders in (*stratum.once, *stratum.repeated):
                for steps, delta in zip_longest(orders, recursive):
                    goals.append(_Goal(self._number(rule), rule, steps, delta))
            self._goals.append(goals)

    def _run(self, facts: Facts, watch: Watch) -> None:
        self._rows = {name: {} for name in self.tables}
        for name, home in self.loaded.items():
            relation = self.tables[name].relation
            rows = canonical_rows(relation, facts.get(name, ()))
            self._rows[home] = dict.fromkeys(convert_rows(relation, rows, ENCODE))
        callers_logic = pyDatalog.Logic(True)
        solver = _Solver(self._rows, self.functors, watch)
        try:
            for number, goals in enumerate(self._goals):
                pyDatalog.Logic()
                solver.solve(number, goals)
        finally:
            solver.remove_resolvers()
            pyDatalog.Logic(callers_logic)

    def history(self, relation: str) -> list[Row]:
        return convert_rows(self.tables[relation].relation, self._rows[relation], DECODE)


def _new_predicate() -> str:
    return f"shaderfacts_{next(_predicate_numbers)}_"


def _literal(predicate: str, terms: Iterable[Any]) -> Any:
    """pyDatalog needs at least one argument, so every literal starts with a constant."""
    return pyEngine.Literal(predicate, [pyEngine.Const(0), *terms])


def _variables(names: Iterable[str]) -> list[Any]:
    return [pyEngine.Var(name) for name in names]


def _term(term: Term) -> Any:
    if isinstance(term, Constant):
        return pyEngine.Const(term.value)
    assert isinstance(term, Variable)
    return pyEngine.Var(term.name)


def _add_clause(head: Any, body: list[Any]) -> None:
    pyEngine.assert_(pyEngine.Clause(head, body))


def _ask(predicate: str, terms: Iterable[Any]) -> list[Row]:
    return [answer[1:] for answer in _literal(predicate, terms).ask()]


def _delta(relation: str) -> str:
    return f"new {relation}"


class _Solver(Matcher):
    def __init__(self, rows: dict[str, dict[Row, None]], functors: Functors, watch: Watch) -> None:
        super().__init__(rows.__getitem__, functors)
        self._rows = rows
        self._watch = watch
        self._derived = 0
        self._seen: dict[int, int] = {}
        self._resolvers: list[str] = []
        self._subqueries: dict[int, tuple[str, list[str], list[str]]] = {}

    def remove_resolvers(self) -> None:
        while self._resolvers:
            del pyEngine.Python_resolvers[self._resolvers.pop()]

    def solve(self, number: int, goals: Sequence[_Goal]) -> None:
        clauses = [(goal, self._add_rule(goal)) for goal in goals]
        repeated = [clause for clause in clauses if clause[0].delta]
        self._watch.round(number, 0, -1, self._derived)
        grown = self._round([clause for clause in clauses if not clause[0].delta])
        rounds = 0
        while repeated and (not rounds or grown >= 0):
            rounds += 1
            self._watch.round(number, rounds, grown, self._derived)
            grown = self._round(repeated)
        self.remove_resolvers()

    def _round(self, clauses: list[tuple[_Goal, str]]) -> int:
        """Ask for each goal, and store the new rows. Returns a join that found some, or -1."""
        grown = -1
        for goal, predicate in clauses:
            if goal.delta and not self._take_unseen(goal.number, goal.delta.relation):
                continue
            name, columns = goal.rule.head.relation, map(str, range(len(goal.rule.head.arguments)))
            rows, size = self._rows[name], len(self._rows[name])
            rows.update(dict.fromkeys(_ask(predicate, _variables(columns))))
            if len(rows) > size:
                self.forget(name)
                self._derived += len(rows) - size
                self._watch.check(grown := goal.number, self._derived)
        return grown

    def _take_unseen(self, join: int, relation: str) -> bool:
        rows = self._rows[relation]
        seen, self._seen[join] = self._seen.get(join, 0), len(rows)
        self._rows[_delta(relation)] = dict.fromkeys(islice(rows, seen, None))
        self.forget(_delta(relation))
        return seen < len(rows)

    def _add_rule(self, goal: _Goal) -> str:
        predicate = _new_predicate()
        steps = [
            replace(step, atom=replace(step.atom, relation=_delta(step.atom.relation)))
            if isinstance(step, Scan) and step.atom is goal.delta
            else step
            for step in goal.steps
        ]
        head = _literal(predicate, map(_term, goal.rule.head.arguments))
        _add_clause(head, self._body(steps, set(), goal))
        return predicate

    def _body(self, steps: Sequence[Step], bound: set[str], goal: _Goal) -> list[Any]:
        body = []
        for step in steps:
            body.append(self._resolved(step, bound, goal))
            bound = bound | step_variables(step)
        return body

    def _resolved(self, step: Step, bound: set[str], goal: _Goal) -> Any:
        """A literal over the step's variables, whose answers are the step's matches."""
        names = sorted(step_variables(step))
        if isinstance(step, Fold | Exists):
            self._add_subquery(step, sorted(bound.intersection(names)), goal)

        def resolve(_marker: Any, *terms: Any) -> Iterator[list[Any]]:
            known = {n: term.id for n, term in zip(names, terms, strict=True) if n in bound}
            for found in self.advance(step, known):
                self._watch.check(goal.number, self._derived)
                yield [pyEngine.Const(value) for value in (0, *map(found.__getitem__, names))]

        predicate = _new_predicate()
        self._resolvers.append(f"{predicate}/{len(names) + 1}")
        pyEngine.Python_resolvers[self._resolvers[-1]] = resolve
        return _literal(predicate, _variables(names))

    def _add_subquery(self, step: Fold | Exists, outer: list[str], goal: _Goal) -> None:
        inner = {name for part in step.steps for name in step_variables(part)}
        own = sorted(inner.difference(outer)) if isinstance(step, Fold) else []
        predicate = _new_predicate()
        body = self._body(step.steps, set(outer), goal)
        if not body:  # A fact cannot have variables.
            zero = Constant(0, goal.rule.location)
            body = [
                self._resolved(Test(Comparison("=", zero, zero, goal.rule.location)), set(), goal)
            ]
        _add_clause(_literal(predicate, _variables([*outer, *own])), body)
        self._subqueries[id(step.steps)] = predicate, outer, own

    def matches(self, steps: Sequence[Step], bindings: Bindings) -> Iterator[Bindings]:
        predicate, outer, own = self._subqueries[id(steps)]
        known = [pyEngine.Const(bindings[name]) for name in outer]
        for answer in _ask(predicate, [*known, *_variables(own)]):
            yield dict(zip([*outer, *own], answer, strict=True))
