"""Where each value of a round stands, and what it dominates. Ids are those of the facts."""

from bisect import bisect_right

from ...ir_export.spirv.export.context import Context


class Places:
    def __init__(self, context: Context) -> None:
        facts = context.facts
        self.classes = {id_: class_ for id_, _, _, class_, _ in facts.instruction}
        #: 0 for a value outside the functions.
        self.blocks = {id_: block for id_, block, _, _, _ in facts.instruction}
        self._functions = {block: function for block, function, _ in facts.block}
        self._starts = sorted(self._functions)
        self._spans = {block: (enter, leave) for block, _, enter, leave in facts.dominator_tree}

    def block_at(self, point: int) -> int:
        return self._starts[bisect_right(self._starts, point) - 1]

    def reaches(self, value: int, point: int) -> bool:
        """Whether `value` may be used at `point`."""
        home, block = self.blocks[value], self.block_at(point)
        if not home:
            return True
        if home == block or block not in self._spans:
            return value < point and self._functions[home] == self._functions[block]
        enter, leave = self._spans.get(home, (0, 0))
        return enter <= self._spans[block][0] <= leave
