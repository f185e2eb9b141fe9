"""Runs a program through pyDatalog, one stratum at a time.

Each rule is a pyDatalog clause, and the body of a negation or an aggregate is a query of its own.
Rows, functors and tests reach it through Python resolvers, since its own round floats and know
nothing of 64 bits. Recursion is unrolled here into semi-naive rounds: pyDatalog's scheduler can
loop for ever on mutually recursive goals.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from time import monotonic
from typing import Any

from pyDatalog import pyDatalog, pyEngine

from ...check.program import Program, select
from ...errors import LimitExceeded, stopped
from ...functors import DECODE, ENCODE, Ordinals, convert_rows
from ...plan.join_order import Exists, Fold, Step, Test, order_body, step_variables
from ...plan.matching import Bindings, Matcher
from ...schema import Row
from ...syntax.tree import Atom, Comparison, Constant, Literal, Rule, Term, Variable, free_variables
from ..sqlite.evaluator import Facts
from ..sqlite.runner import Limits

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
                solver.solve(stratum, rules)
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


def _delta(relation: str) -> str:
    return f"new {relation}"


class _Solver(Matcher):
    def __init__(self, rows: dict[str, set[Row]], limits: Limits) -> None:
        super().__init__(rows.__getitem__, Ordinals())
        self._rows = rows
        self._limits = limits
        self._start = monotonic()
        self._derived = 0
        self._resolvers: list[str] = []
        self._subqueries: dict[int, tuple[str, list[str], list[str]]] = {}

    def remove_resolvers(self) -> None:
        while self._resolvers:
            del pyEngine.Python_resolvers[self._resolvers.pop()]

    def solve(self, stratum: Sequence[str], rules: Sequence[Rule]) -> None:
        goals = [(rule, self._add_rule(rule, rule.body)) for rule in rules]
        repeated = []
        for rule in rules:
            for atom in rule.body:
                if isinstance(atom, Atom) and atom.relation in stratum:
                    delta = replace(atom, relation=_delta(atom.relation))
                    body = [delta if literal is atom else literal for literal in rule.body]
                    repeated.append((rule, self._add_rule(rule, body, delta)))
        rounds = 0
        while (grown := self._round(stratum, goals)) and repeated:
            if self._limits.rounds is not None and rounds > self._limits.rounds:
                raise _stopped(grown, f"still found new rows after {self._limits.rounds:,} rounds")
            goals, rounds = repeated, rounds + 1
        self.remove_resolvers()

    def _round(self, stratum: Sequence[str], goals: list[tuple[Rule, str]]) -> Rule | None:
        """Ask for each goal, and store the new rows. Returns a rule that found some."""
        new: dict[str, set[Row]] = {name: set() for name in stratum}
        grown = None
        for rule, predicate in goals:
            name, columns = rule.head.relation, map(str, range(len(rule.head.arguments)))
            if found := set(_ask(predicate, _variables(columns))) - self._rows[name] - new[name]:
                new[name] |= found
                self._derived += len(found)
                grown = rule
                if self._limits.rows is not None and self._derived > self._limits.rows:
                    raise _stopped(rule, f"passed the limit of {self._limits.rows:,} rows")
        for name, rows in new.items():
            self._rows[name] |= rows
            self._rows[_delta(name)] = rows
            self.forget(_delta(name))
            if rows:
                self.forget(name)
        return grown

    def _add_rule(self, rule: Rule, body: Sequence[Literal], first: Atom | None = None) -> str:
        predicate = _new_predicate()
        steps = order_body(body, free_variables(rule.head), first=first)
        head = _literal(predicate, map(_term, rule.head.arguments))
        _add_clause(head, self._body(steps, set(), rule))
        return predicate

    def _body(self, steps: Sequence[Step], bound: set[str], rule: Rule) -> list[Any]:
        body = []
        for step in steps:
            body.append(self._resolved(step, bound, rule))
            bound = bound | step_variables(step)
        return body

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
        seconds = self._limits.seconds
        if seconds is not None and monotonic() - self._start > seconds:
            raise _stopped(rule, f"was running at the limit of {seconds:g} seconds")


def _stopped(rule: Rule, what: str) -> LimitExceeded:
    return stopped(rule.head.relation, rule.location, what)
