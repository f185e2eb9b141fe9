"""The rows of one evaluation, and when each was made."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import takewhile
from math import inf

from ..check.program import Program
from ..engines.evaluator import Evaluator, Facts
from ..engines.watch import Limits, Origin, Profile
from ..errors import RuleError
from ..functors import ENCODE, convert_rows
from ..plan.matching import Matcher
from ..schema import ALL, Row
from ..syntax.tree import written_name
from ..tables import canonical_rows


class _Clock(Profile):
    """Notes for each relation when it grew, and to how many derived rows."""

    def __init__(self) -> None:
        self._now = 0
        self.times: dict[str, list[int]] = defaultdict(lambda: [0])
        self.sizes: dict[str, list[int]] = defaultdict(lambda: [0])

    def record(self, rule: Origin, seconds: float, rows: int) -> None:
        if rows:
            self._now += 1
            self.times[rule.relation].append(self._now)
            self.sizes[rule.relation].append(self.sizes[rule.relation][-1] + rows)


class History(Matcher):
    """Runs `evaluator`, and then matches only the rows that `look_back` allows."""

    def __init__(
        self, program: Program, evaluator: Evaluator, facts: Facts, limits: Limits | None
    ) -> None:
        super().__init__(self._times_of, evaluator.functors)
        self._evaluator = evaluator
        self._derived = {name for stratum in evaluator.strata for name in stratum}
        # An input that rules add to needs its given rows told from the others.
        seeds = {
            name: list(facts.get(name, ())) for name in evaluator.inputs if name in self._derived
        }
        self._seeds = {
            name: set(
                convert_rows(
                    program.relations[name], canonical_rows(program.relations[name], rows), ENCODE
                )
            )
            for name, rows in seeds.items()
        }
        self._clock = _Clock()
        others = {
            name: facts[name] for name in evaluator.inputs if name in facts and name not in seeds
        }
        self._evaluator.run(others | seeds, limits=limits, profile=self._clock)
        self._times: dict[str, dict[Row, int]] = {}
        self._before: float = inf
        #: The relations whose subsumed rows count, as they did within their own recursion.
        self._whole: Container[str] = ()

    def look_back(self, before: float = inf, deriving: str | None = None) -> None:
        """See the rows that a rule for `deriving` saw at that time; by default, the final ones."""
        home = deriving and self._home(deriving)
        stratum = next((names for names in self._evaluator.strata if home in names), ())
        self._before = before
        self._whole = {name.removesuffix(ALL) for name in stratum if name.endswith(ALL)}

    def lookup(self, relation: str, columns: tuple[int, ...], key: Row) -> Iterable[Row]:
        relation += ALL * (relation in self._whole)
        times = self._times_of(relation)
        # Rows are in the order in which they were made, which also keeps proofs short.
        return takewhile(
            lambda row: times[row] < self._before, super().lookup(relation, columns, key)
        )

    def time_of(self, relation: str, row: Row) -> float:
        return self._times_of(self._home(relation))[row] or inf

    def is_given(self, relation: str, row: Row) -> bool:
        return not self.has_rules(relation) or row in self._seeds.get(relation, ())

    def has_rules(self, relation: str) -> bool:
        return relation in self._derived or relation not in self._evaluator.inputs

    def _home(self, relation: str) -> str:
        """The relation that has all the rows that were ever derived for this one."""
        return relation + ALL * (relation + ALL in self._evaluator.tables)

    def _times_of(self, relation: str) -> dict[Row, int]:
        """Each row, and when it was made; 0 outside recursion, where the order is plain."""
        if relation not in self._times:
            if relation not in self._evaluator.tables:
                raise RuleError(f"`{relation}` is not among the relations that were evaluated")
            rows = self._evaluator.history(relation)
            times, sizes = self._clock.times[relation], self._clock.sizes[relation]
            first = 1 - len(self._seeds.get(written_name(relation), ()))
            is_recursive = relation in self._evaluator.recursive
            timed = sorted(
                (times[bisect_left(sizes, number)] if is_recursive else 0, row)
                for number, row in enumerate(rows, first)
            )
            stored = convert_rows(
                self._evaluator.tables[relation].relation, [r for _, r in timed], ENCODE
            )
            self._times[relation] = dict(zip(stored, (time for time, _ in timed), strict=True))
        return self._times[relation]
