"""Chooses the order of a body's atoms by their keys and the sizes of their relations.

Orders are built up an atom at a time, keeping the cheapest for each set of atoms, as in System R.
Nothing depends on the order in which they were written: ties go by their text.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from math import prod
from typing import NamedTuple

from ..check.grounding import grounded
from ..schema import Relation
from ..syntax.printer import show
from ..syntax.tree import (
    Aggregate,
    Atom,
    Comparison,
    Constant,
    Literal,
    Rule,
    Term,
    Variable,
    free_variables,
    pattern_variables,
    written_name,
)
from .join_order import is_costly
from .sizes import Size

#: So many sets of atoms of each size are followed. That is all of them for up to seven atoms.
_BEAM = 35
_MOST_STEPS = 4000
#: Beyond so many, the alternatives of a rule share that effort.
_ALTERNATIVES = 16
#: The share of matches that pass a test, and that lie on one side of a bound.
_PASSING, _ONE_SIDED = 0.5, 0.33
#: Rows that an aggregate or a `range` is taken to visit.
_INNER_ROWS = 10.0
#: A recursion is followed for so many rounds, and then taken to grow so many times more.
_ROUNDS, _GROWTH = 3, 10


class _Prefix(NamedTuple):
    cost: float
    order: tuple[int, ...]
    matches: float
    #: For each variable that has a value, about how many values it takes.
    values: Mapping[str, float]


class Planner:
    def __init__(self, sizes: Mapping[str, Size]) -> None:
        self._sizes = dict(sizes)
        self._beam = _BEAM

    def arrange(
        self, body: Sequence[Literal], needed: Set[str], bound: Set[str], first: Atom | None
    ) -> list[Literal]:
        """Tests and plain equations, and then the rest in the order in which to join them."""
        search = _Search(self._sizes, body, needed)
        order = search.best(bound, first, self._beam).order
        return [*search.tests, *(search.loops[i] for i in order)]

    def estimate(self, relations: Iterable[Relation], rules: Sequence[Rule]) -> None:
        """Note the sizes that the relations of a stratum will have, before it is arranged."""
        alternatives = Counter(rule.location for rule in rules if rule.body)
        self._beam = min(_BEAM, _BEAM * _ALTERNATIVES // max(alternatives.values(), default=1))
        start = {
            one.name: self._sizes.get(one.name, Size(0, (1,) * len(one.columns)))
            for one in relations
        }
        self._sizes |= start
        is_recursive = any(
            isinstance(a, Atom) and a.relation in start for r in rules for a in r.body
        )
        for _ in range(_ROUNDS if is_recursive else 1):
            grown = dict(start)
            for rule in rules:
                old, new = grown[rule.head.relation], self._derived_by(rule)
                distinct = (
                    map(max, old.distinct, new.distinct)
                    if rule.body
                    else (d + 1 for d in old.distinct)
                )
                grown[rule.head.relation] = Size(old.rows + new.rows, tuple(distinct))
            self._sizes |= grown
        for name in start if is_recursive else ():
            self._sizes[name] = grown[name]._replace(rows=grown[name].rows * _GROWTH)

    def _derived_by(self, rule: Rule) -> Size:
        search = _Search(self._sizes, rule.body, free_variables(rule.head))
        found = search.best(frozenset(), None, self._beam)
        terms = rule.head.arguments
        values = [found.values[term.name] if isinstance(term, Variable) else 1 for term in terms]
        rows = max(min(found.matches, prod(values)), 1)
        return Size(rows, tuple(min(count, rows) for count in values))


class _Search:
    def __init__(
        self, sizes: Mapping[str, Size], body: Sequence[Literal], needed: Set[str]
    ) -> None:
        self._sizes = sizes
        ordered = sorted(body, key=show)
        self.loops = [literal for literal in ordered if _is_loop(literal)]
        self.tests = [literal for literal in ordered if not _is_loop(literal)]
        self._names = {literal: free_variables(literal) for literal in body}
        self._mentions = Counter(
            name for names in (needed, *self._names.values()) for name in names
        )
        #: For each variable, the tests that name it.
        self._tests_of: dict[str, list[Literal]] = defaultdict(list)
        #: For each way to read an equation, the variables that it needs and those that it gives.
        self._equations: dict[Literal, list[tuple[set[str], set[str]]]] = defaultdict(list)
        #: For each variable, whether an inequality bounds it from above, and what that needs.
        self._limits: dict[str, list[tuple[bool, set[str]]]] = defaultdict(list)
        for test in self.tests:
            for name in sorted(self._names[test]):
                self._tests_of[name].append(test)
            if isinstance(test, Comparison):
                self._note(test, test.left, test.right, "<")
                self._note(test, test.right, test.left, ">")

    def _note(self, test: Comparison, own: Term, other: Term, below: str) -> None:
        if test.operator == "=":
            given = {variable.name for variable in pattern_variables(own)}
            self._equations[test].append((free_variables(other), given))
        elif test.operator[0] in "<>" and isinstance(own, Variable):
            self._limits[own.name].append((test.operator[0] == below, free_variables(other)))

    def best(self, bound: Set[str], first: Atom | None, beam: int) -> _Prefix:
        prefixes = [_Prefix(0, (), 1, dict.fromkeys(grounded(self.tests, bound), 1.0))]
        width = max(1, min(beam, _MOST_STEPS // (len(self.loops) ** 2 or 1)))
        for length in range(len(self.loops)):
            longer = (
                self._extended(prefix, position)
                for prefix in prefixes
                for position, literal in enumerate(self.loops)
                if position not in prefix.order and self._is_ready(literal, prefix)
                if length or first in (None, literal)
            )
            cheapest: dict[frozenset[int], _Prefix] = {}
            for prefix in sorted(longer, key=lambda one: one[:2]):
                cheapest.setdefault(frozenset(prefix.order), prefix)
            prefixes = list(cheapest.values())[:width]
        return prefixes[0]

    def _is_ready(self, literal: Literal, prefix: _Prefix) -> bool:
        return (
            not isinstance(literal, Comparison)
            or free_variables(literal.right) <= prefix.values.keys()
        )

    def _extended(self, prefix: _Prefix, position: int) -> _Prefix:
        literal, values = self.loops[position], dict(prefix.values)
        if isinstance(literal, Atom):
            start, visited = self._scan(literal, values)
            found = visited
        else:
            assert isinstance(literal, Comparison)
            start, visited = 0.0, _INNER_ROWS
            found = 1.0 if isinstance(literal.right, Aggregate) else _INNER_ROWS
        matches = prefix.matches * found
        learnt = list(self._names[literal] - prefix.values.keys())
        touched: set[Literal] = set()
        values |= {name: max(matches, 1) for name in learnt if name not in values}
        for name in learnt:  # It grows, as equations give more.
            touched.update(self._tests_of[name])
            for test in self._tests_of[name]:
                for needs, gives in self._equations[test]:
                    if needs <= values.keys():
                        learnt += (new := gives - values.keys())
                        values |= dict.fromkeys(new, max(matches, 1))
        matches *= _PASSING ** sum(
            self._names[test] <= values.keys() and not self._equations[test] for test in touched
        )
        cost = prefix.cost + start + prefix.matches * (1 + visited)
        return _Prefix(cost, (*prefix.order, position), matches, values)

    def _scan(self, atom: Atom, values: dict[str, float]) -> tuple[float, float]:
        """What its index costs, and its rows for each match. `values` gains its variables."""
        size, known = self._sizes[written_name(atom.relation)], set(values)
        rows, divisors, new = size.rows, [], []
        for column, term in enumerate(atom.arguments):
            distinct = size.distinct[column]
            if isinstance(term, Constant) and size.shares:
                rows *= size.shares[column].get(term.value, min(1 / distinct, 1e-3))
            elif isinstance(term, Variable) and term.name not in known:
                new.append(term.name)
                values[term.name] = distinct
            elif isinstance(term, Variable):
                divisors.append(max(distinct, values[term.name]))
                values[term.name] = min(distinct, values[term.name])
            else:
                divisors.append(distinct)
        for name in new:
            values[name] = max(min(values[name], rows), 1)
        # Columns are seldom independent, so each further key counts for less.
        rows /= prod(d**0.5**rank for rank, d in enumerate(sorted(divisors, reverse=True)))
        sides = max((self._bounds(name, known) for name in new), default=0)
        if sides and rows > 1:
            rows = rows * _ONE_SIDED if sides == 1 else min(rows * _ONE_SIDED**2, rows**0.25)
        if all(self._mentions[name] == 1 for name in new):
            rows = min(rows, 1)  # One row is as good as many.
        return (size.rows if new and (divisors or sides) else 0), rows

    def _bounds(self, name: str, known: Set[str]) -> int:
        """On how many sides an index can bound the variable."""
        return len({is_upper for is_upper, needs in self._limits[name] if needs <= known})


def _is_loop(literal: Literal) -> bool:
    return isinstance(literal, Atom) or (isinstance(literal, Comparison) and is_costly(literal))
