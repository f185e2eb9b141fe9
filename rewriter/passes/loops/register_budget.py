"""Keeps count of the registers that are to spare while values move out of loops."""

from bisect import bisect_left, bisect_right
from collections import defaultdict

from ....ir_export.spirv.binary.module import Instruction
from ...editing.editor import Editor
from ...registry import Facts


def _slots(words: int) -> int:
    return -(-words // 4)


class RegisterBudget:
    """Points are known by their position among those of `spare_registers`."""

    def __init__(self, module: Editor, facts: Facts) -> None:
        self._module = module
        self._points = [point for point, _, _ in facts["spare_registers"]]
        self._components = [components for _, components, _ in facts["spare_registers"]]
        self._slots = [slots for _, _, slots in facts["spare_registers"]]
        self._words = {module.at(value): words for value, words in facts["hoisted_size"]}
        #: How many words of a value are live at each point.
        self._live: dict[Instruction, dict[int, int]] = defaultdict(dict)
        for holder, first, last, words, _ in facts["concerned_range"]:
            live = self._live[module.at(holder)]
            for point in self.points(first, last):
                live[point] = live.get(point, 0) + words

    def points(self, first: int, last: int) -> range:
        return range(bisect_left(self._points, first), bisect_right(self._points, last))

    def take(
        self,
        points: range,
        kept: list[Instruction],
        freed: list[Instruction],
        moved: list[Instruction],
    ) -> bool:
        """Book that the `kept` values are live at all `points` and the `freed` ones at none, if
        that fits, and computing `moved` just before the first point does."""
        if not self._fits_before(points[0], set(freed), moved):
            return False
        needed = sum(self._words[value] for value in kept)
        needed_slots = sum(_slots(self._words[value]) for value in kept)
        components = [spare - needed for spare in self._components[points.start : points.stop]]
        slots = [spare - needed_slots for spare in self._slots[points.start : points.stop]]
        for value in (*kept, *freed):
            for point, words in self._live[value].items():
                if point in points:
                    components[point - points.start] += words
                    slots[point - points.start] += _slots(words)
        if min(components) < 0 or min(slots) < 0:
            return False
        self._components[points.start : points.stop] = components
        self._slots[points.start : points.stop] = slots
        for value in freed:
            self._live[value] = {p: n for p, n in self._live[value].items() if p not in points}
        for value in kept:
            self._live[value] |= dict.fromkeys(points, self._words[value])
        return True

    def _fits_before(self, point: int, freed: set[Instruction], moved: list[Instruction]) -> bool:
        components, slots = self._components[point], self._slots[point]
        last_users = {self._module.definition(id_): user for user in moved for id_ in user.ids()}
        for instruction in moved:
            components -= self._words[instruction]
            slots -= _slots(self._words[instruction])
            for operand in set(map(self._module.definition, instruction.ids())) & freed:
                if last_users[operand] is instruction:
                    words = (
                        self._words[operand]
                        if operand in moved
                        else self._live[operand].get(point, 0)
                    )
                    components, slots = components + words, slots + _slots(words)
            if components < 0 or slots < 0:
                return False
        return True
