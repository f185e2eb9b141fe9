"""Runs a program through pyDatalog, one stratum at a time.

pyDatalog does the joins and the recursion. It reaches finished relations, functors and tests
through Python resolvers, since its own round floats and know nothing of 64 bits. The body of a
negation or an aggregate is a query of its own.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from time import monotonic
from typing import Any

from pyDatalog import pyDatalog, pyEngine

from .errors import LimitExceeded
from .evaluator import Facts
from .functors import DECODE, ENCODE, Ordinals, convert_rows
from .join_order import Exists, Fold, Scan, Step, Test, order_body, step_variables
from .matching import Bindings, Matcher
from .program import Program, select
from .runner import Limits
from .schema import Row
from .syntax import Atom, Comparison, Constant, Rule, Term, Variable, free_variables

_predicate_numbers = count()


def derive_with_pydatalog(
    program: Program,
    wanted: Sequence[str],
    given: Iterable[str] | None,
    facts: Facts,
    limits: Limits,
) -> dict[str, list[Row]]:
    selection = select(program, wanted, given)
    rows: dict[str, set[Row]] = {name: set() for name in selection.rules}
    for name in selection.inputs:
        rows[name].update(convert_rows(program.relations[name], facts.get(name, ()), ENCODE))
    callers_logic = pyDatalog.Logic(True)
    solver = _Solver(rows, limits)
    try:
        for stratum in selection.strata:
            if rules := [rule for name in stratum for rule in selection.rules[name]]:
                pyDatalog.Logic()
                solver.solve(
                    {name: len(program.relations[name].columns) for name in stratum}, rules
                )
    finally:
        solver.remove_resolvers()
        pyDatalog.Logic(callers_logic)
    return {name: convert_rows(program.relations[name], rows[name], DECODE) for name in wanted}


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


class _Solver(Matcher):
    def __init__(self, rows: dict[str, set[Row]], limits: Limits) -> None:
        super().__init__(rows.__getitem__, Ordinals())
        self._rows = rows
        self._seconds = limits.seconds
        self._start = monotonic()
        self._resolvers: list[str] = []
        self._recursive: dict[str, str] = {}
        self._subqueries: dict[int, tuple[str, list[str], list[str]]] = {}

    def remove_resolvers(self) -> None:
        while self._resolvers:
            del pyEngine.Python_resolvers[self._resolvers.pop()]

    def solve(self, arities: Mapping[str, int], rules: Iterable[Rule]) -> None:
        self._recursive = {name: _new_predicate() for name in arities}
        for rule in rules:
            self._add_rule(rule)
        # One goal for the whole stratum, so that its relations share one set of tables.
        goal = _new_predicate()
        columns = _variables(map(str, range(max(arities.values()))))
        for name, arity in arities.items():
            own = _literal(self._recursive[name], columns[:arity])
            padding = [pyEngine.Const(0)] * (len(columns) - arity)
            _add_clause(_literal(goal, [pyEngine.Const(name), *columns[:arity], *padding]), [own])
            for row in self._rows[name]:
                _add_clause(_literal(self._recursive[name], map(pyEngine.Const, row)), [])
        for name, *values in _ask(goal, [pyEngine.Var("relation"), *columns]):
            self._rows[name].add(tuple(values[: arities[name]]))
        self.remove_resolvers()

    def _add_rule(self, rule: Rule) -> None:
        atoms = (part for part in rule.body if isinstance(part, Atom))
        first = next((atom for atom in atoms if atom.relation in self._recursive), None)
        # Every variable counts as needed, which keeps recursive atoms out of subqueries.
        steps = order_body(rule.body, free_variables(*rule.body), first=first)
        head = _literal(self._recursive[rule.head.relation], map(_term, rule.head.arguments))
        _add_clause(head, self._body(steps, set(), rule))

    def _body(self, steps: Sequence[Step], bound: set[str], rule: Rule) -> list[Any]:
        body = []
        for step in steps:
            if isinstance(step, Scan) and step.atom.relation in self._recursive:
                body += self._recursive_call(step, bound, rule)
            else:
                body.append(self._resolved(step, bound, rule))
            bound = bound | step_variables(step)
        return body

    def _recursive_call(self, scan: Scan, bound: set[str], rule: Rule) -> list[Any]:
        """pyDatalog cannot match a resolver's answer to a repeated variable, so none repeats."""
        arguments: list[Any] = []
        tests = list(scan.bounds)
        seen: set[str] = set()
        for term in scan.atom.arguments:
            if isinstance(term, Variable) and term.name in seen - bound:
                twin = Variable(f"{term.name}#{len(arguments)}'", term.location)
                tests.append(Comparison("=", twin, term, term.location))
                term = twin
            seen |= free_variables(term)
            arguments.append(_term(term))
        call = _literal(self._recursive[scan.atom.relation], arguments)
        return [call, *(self._resolved(Test(test), bound | seen, rule) for test in tests)]

    def _resolved(self, step: Step, bound: set[str], rule: Rule) -> Any:
        """A literal over the step's variables, whose answers are the step's matches."""
        names = sorted(step_variables(step))
        if isinstance(step, Fold | Exists):
            self._add_subquery(step, sorted(bound.intersection(names)), rule)

        def resolve(_marker: Any, *terms: Any) -> Iterator[list[Any]]:
            known = {n: term.id for n, term in zip(names, terms, strict=True) if n in bound}
            for found in self.advance(step, known):
                self._check_time(rule)
                yield [pyEngine.Const(value) for value in (0, *map(found.__getitem__, names))]

        predicate = _new_predicate()
        self._resolvers.append(f"{predicate}/{len(names) + 1}")
        pyEngine.Python_resolvers[self._resolvers[-1]] = resolve
        return _literal(predicate, _variables(names))

    def _add_subquery(self, step: Fold | Exists, outer: list[str], rule: Rule) -> None:
        inner = {name for part in step.steps for name in step_variables(part)}
        own = sorted(inner.difference(outer)) if isinstance(step, Fold) else []
        predicate = _new_predicate()
        body = self._body(step.steps, set(outer), rule)
        if not body:  # A fact cannot have variables.
            zero = Constant(0, rule.location)
            body = [self._resolved(Test(Comparison("=", zero, zero, rule.location)), set(), rule)]
        _add_clause(_literal(predicate, _variables([*outer, *own])), body)
        self._subqueries[id(step.steps)] = predicate, outer, own

    def matches(self, steps: Sequence[Step], bindings: Bindings) -> Iterator[Bindings]:
        predicate, outer, own = self._subqueries[id(steps)]
        known = [pyEngine.Const(bindings[name]) for name in outer]
        for answer in _ask(predicate, [*known, *_variables(own)]):
            yield dict(zip([*outer, *own], answer, strict=True))

    def _check_time(self, rule: Rule) -> None:
        if self._seconds is not None and monotonic() - self._start > self._seconds:
            message = f"stopped: this rule for `{rule.head.relation}` was running at the limit of"
            raise LimitExceeded(f"{message} {self._seconds:g} seconds", rule.location)
