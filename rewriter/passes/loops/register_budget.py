"""Keeps count of the registers that are to spare while values move out of loops."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ....ir_export.spirv.binary.module import Instruction
from ...editing.editor import Editor
from ...registry import Facts

#: So many words, or registers, from one point up to another.
Run = tuple[int, int, int]


def _slots(words: int) -> int:
    """The vec4 registers that they take; for fewer than none, as many fewer."""
    return (words + 3) // 4 if words > 0 else words // 4


def _summed(runs: Iterable[Run]) -> Iterator[Run]:
    """As runs that do not overlap."""
    steps: dict[int, int] = defaultdict(int)
    for start, stop, amount in runs:
        steps[start] += amount
        steps[stop] -= amount
    total = 0
    for start, stop in pairwise(sorted(steps)):
        if total := total + steps[start]:
            yield start, stop, total


class RegisterBudget:
    """Points are known by their position among those of `spare_registers`."""

    def __init__(self, module: Editor, facts: Facts) -> None:
        self._module = module
        #: `_spare` has a list for each of the measures of `_taken`.
        self._points, *self._spare = (
            [row[column] for row in facts["spare_registers"]] for column in range(5)
        )
        self._vectors = {module.at(holder) for (holder,) in facts["concerned_vector"]}
        self._words = {module.at(value): words for value, words in facts["hoisted_size"]}
        #: The words of each value that are live. Its runs add up where they overlap.
        self._live: dict[Instruction, list[Run]] = defaultdict(list)
        for holder, first, last, words, _ in facts["concerned_range"]:
            points = self.points(first, last)
            self._live[module.at(holder)].append((points.start, points.stop, words))

    def points(self, first: int, last: int) -> range:
        return range(bisect_left(self._points, first), bisect_right(self._points, last))

    def take(
        self,
        points: range,
        kept: list[Instruction],
        freed: set[Instruction],
        moved: list[Instruction],
    ) -> bool:
        """Book that the `kept` values are live at all `points` and the `freed` ones at none, if
        that fits, and computing `moved` just before the first point does."""
        if not self._fits_before(points[0], freed, moved):
            return False
        changes = [(value, (points.start, points.stop, self._words[value])) for value in kept]
        for value in (*kept, *freed):
            changes += [(value, (at, end, -words)) for at, end, words in self._runs(value, points)]
        runs = [(start, stop, self._taken(value, words)) for value, (start, stop, words) in changes]
        costs = [
            (spare, run)
            for measure, spare in enumerate(self._spare)
            for run in _summed((start, stop, taken[measure]) for start, stop, taken in runs)
        ]
        for spare, (start, stop, cost) in costs:
            if cost > 0 and any(spare[point] < cost for point in range(start, stop)):
                return False
        for spare, (start, stop, cost) in costs:
            spare[start:stop] = [left - cost for left in spare[start:stop]]
        for value, run in changes:
            self._live[value].append(run)
        return True

    def _taken(self, value: Instruction, words: int) -> tuple[int, int, int, int]:
        """By so many words of it: components, vec4 slots, scalar and vector registers."""
        vector = words if value in self._vectors else 0
        return words, _slots(words), words - vector, vector

    def _runs(self, value: Instruction, points: range) -> Iterator[Run]:
        """Where the value is live among `points`."""
        self._live[value] = list(_summed(self._live[value]))
        for start, stop, words in self._live[value]:
            if (start := max(start, points.start)) < (stop := min(stop, points.stop)):
                yield start, stop, words

    def _fits_before(self, point: int, freed: set[Instruction], moved: list[Instruction]) -> bool:
        spare = [measure[point] for measure in self._spare]
        last_users = {self._module.definition(id_): user for user in moved for id_ in user.ids()}
        changes = {user: [self._taken(user, self._words[user])] for user in moved}
        for operand in freed.intersection(last_users):
            live = sum(words for *_, words in self._runs(operand, range(point, point + 1)))
            words = self._words[operand] if operand in moved else live
            changes[last_users[operand]].append(self._taken(operand, -words))
        for taken in changes.values():
            spare = [left - sum(used) for left, *used in zip(spare, *taken, strict=True)]
            if min(spare) < 0:
                return False
        return True
