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
        self._points, self._components, self._slots = (
            [row[column] for row in facts["spare_registers"]] for column in range(3)
        )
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
        runs = [run for _, run in changes]
        slots = [(start, stop, _slots(words)) for start, stop, words in runs]
        costs = [(self._components, run) for run in _summed(runs)]
        costs += [(self._slots, run) for run in _summed(slots)]
        for spare, (start, stop, cost) in costs:
            if cost > 0 and any(spare[point] < cost for point in range(start, stop)):
                return False
        for spare, (start, stop, cost) in costs:
            spare[start:stop] = [left - cost for left in spare[start:stop]]
        for value, run in changes:
            self._live[value].append(run)
        return True

    def _runs(self, value: Instruction, points: range) -> Iterator[Run]:
        """Where the value is live among `points`."""
        self._live[value] = list(_summed(self._live[value]))
        for start, stop, words in self._live[value]:
            if (start := max(start, points.start)) < (stop := min(stop, points.stop)):
                yield start, stop, words

    def _fits_before(self, point: int, freed: set[Instruction], moved: list[Instruction]) -> bool:
        components, slots = self._components[point], self._slots[point]
        last_users = {self._module.definition(id_): user for user in moved for id_ in user.ids()}
        dying: dict[Instruction, list[int]] = defaultdict(list)
        for operand in freed.intersection(last_users):
            live = sum(words for *_, words in self._runs(operand, range(point, point + 1)))
            dying[last_users[operand]].append(self._words[operand] if operand in moved else live)
        for instruction in moved:
            components += sum(dying[instruction]) - self._words[instruction]
            slots += sum(map(_slots, dying[instruction])) - _slots(self._words[instruction])
            if components < 0 or slots < 0:
                return False
        return True
