"""Keeps count of the registers that are to spare while values move out of loops."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict

from ..ir_export.spirv.module import Instruction
from .editor import Editor
from .registry import Facts

Spare = tuple[int, int]  # Components, and vec4 slots.


def _slots(words: int) -> int:
    return -(-words // 4)


class RegisterBudget:
    """Points are known by their position among those of `spare_registers`."""

    def __init__(self, module: Editor, facts: Facts) -> None:
        self._module = module
        self._points = [point for point, _, _ in facts["spare_registers"]]
        self._spare: list[Spare] = [
            (components, slots) for _, components, slots in facts["spare_registers"]
        ]
        self._words = {module.at(value): words for value, words in facts["hoisted_size"]}
        #: How many words of a value are live at each point.
        self._live: dict[Instruction, Counter[int]] = defaultdict(Counter)
        for holder, first, last, words, _ in facts["concerned_range"]:
            self._live[module.at(holder)].update(dict.fromkeys(self.points(first, last), words))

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
        changes = [(self._live[value], self._words[value]) for value in kept]
        changes += [(self._live[value], 0) for value in freed]
        if not self._fits_before(points[0], set(freed), moved):
            return False
        spare = []
        for point in points:
            components, slots = self._spare[point]
            for live, words in changes:
                before = live.get(point, 0)
                components -= words - before
                slots -= _slots(words) - _slots(before)
            if components < 0 or slots < 0:
                return False
            spare.append((components, slots))
        self._spare[points.start : points.stop] = spare
        for live, words in changes:
            dict.update(live, dict.fromkeys(points, words))
        return True

    def _fits_before(self, point: int, freed: set[Instruction], moved: list[Instruction]) -> bool:
        components, slots = self._spare[point]
        last_users = {self._module.definition(id_): user for user in moved for id_ in user.ids()}
        for instruction in moved:
            components -= self._words[instruction]
            slots -= _slots(self._words[instruction])
            for operand in set(map(self._module.definition, instruction.ids())) & freed:
                if last_users[operand] is instruction:
                    words = self._words[operand] if operand in moved else self._live[operand][point]
                    components, slots = components + words, slots + _slots(words)
            if components < 0 or slots < 0:
                return False
        return True
