"""One module's facts and derived rows, indexed for following values and paths."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from ...ir_export.facts import MOST_PARTS, Facts, Row


class Unmodelled(Exception):
    """The message says what is beyond the model, or past its limits."""


class Type(NamedTuple):
    id: int
    kind: str
    scalar: str
    width: int
    length: int
    components: int
    words: int

    @property
    def is_flat(self) -> bool:
        return 0 < self.components <= MOST_PARTS


class Instruction(NamedTuple):
    id: int
    block: int
    op: str
    class_: str
    type: int


class Code:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self._indexes: dict[tuple[str, int], dict[Any, list[Row]]] = {}
        self._firsts: dict[str, dict[object, Row]] = {}
        self._nests: dict[int, tuple[int, ...]] = {0: ()}
        self._certain: dict[int, bool] = {}

    def rows(self, relation: str, key: object, column: int = 0) -> Sequence[Row]:
        """Those with `key` in `column`, sorted."""
        index = self._indexes.get((relation, column))
        if index is None:
            index = self._indexes[relation, column] = defaultdict(list)
            for row in sorted(self.facts.get(relation, ())):
                index[row[column]].append(row)
        return index.get(key, ())

    def row(self, relation: str, key: object) -> Row:
        """The first that starts with `key`, or an empty one."""
        first = self._firsts.get(relation)
        if first is None:
            rows = sorted(self.facts.get(relation, ()), reverse=True)
            first = self._firsts[relation] = {row[0]: row for row in rows}
        return first.get(key, ())

    def component(self, relation: str, value: int, component: int) -> Row:
        """The rest of the row that starts with these two."""
        return next((row[2:] for row in self.rows(relation, value) if row[1] == component), ())

    def instruction(self, value: int) -> Instruction:
        """A value that the rules imply has its kind for an op."""
        if row := self.row("instruction", value):
            return Instruction(*row)
        _, block, kind, _, type_ = self.row("solver.implied", value) or (0, 0, "", 0, 0)
        return Instruction(value, block, kind, "phi" if kind == "phi" else "implied", type_)

    def operands(self, instruction: int) -> list[int]:
        return [row[2] for row in self.rows("operand", instruction)]

    def type(self, type_: int) -> Type:
        return Type(*(self.row("type", type_) or (0, "opaque", "", 0, 0, 0, 0)))

    def type_of(self, value: int) -> Type:
        return self.type(self.instruction(value).type)

    def scalar_in(self, type_: int, component: int) -> Type:
        """The scalar, vector or matrix type that holds this component."""
        whole = self.type(type_)
        for _, _, part in self.rows("type_part", type_) if not whole.width else ():
            size = self.type(part).components
            if size and (component < size or whole.kind == "array"):
                return self.scalar_in(part, component % size)
            component -= size
        return whole

    def number(self, value: int) -> int | None:
        """The bits of a scalar constant."""
        known = self.component("solver.known", value, 0)
        return int(known[0]) if known else None

    def length(self, type_: int) -> int:
        """0 if it is not known."""
        given = self.row("length_constant", type_)
        return (self.number(given[1]) or 0) if given else self.type(type_).length

    def deref_type(self, deref: int) -> int:
        for relation in ("deref_member", "deref_index", "variable", "pointer"):
            if row := self.row(relation, deref):
                return int(row[-1])
        return 0

    def name(self, id_: int) -> str:
        return str((self.row("name", id_) or (0, ""))[1])

    def is_marked(self, id_: int, mark: str) -> bool:
        return (id_, mark) in self.rows("marked", id_)

    # ---- Control flow

    def block_of(self, point: int) -> int:
        return self._blocks[bisect_right(self._blocks, point) - 1]

    def blocks(self, first: int, end: int) -> list[int]:
        return self._blocks[bisect_left(self._blocks, first) : bisect_left(self._blocks, end)]

    def end(self, block: int) -> int:
        """Its terminator."""
        return int(self.row("block", block)[2])

    def function_of(self, point: int) -> int:
        return int(self.row("block", self.block_of(point))[1])

    def is_reachable(self, block: int) -> bool:
        return bool(self.row("dominator_tree", block))

    def predecessors(self, block: int, *, back: bool = False) -> list[int]:
        sources = dict.fromkeys(row[0] for row in self.rows("edge", block, 1))
        return [one for one in sources if (one >= block) == back and self.is_reachable(one)]

    def returns(self, function: int) -> list[int]:
        blocks = self.blocks(function, self.row("function", function)[3] + 1)
        leaving = (block for block in blocks if self.row("block_exit", block) == (block, "return"))
        return [block for block in leaving if self.is_reachable(block)]

    def loop_end(self, block: int) -> int:
        """The last id of the loop that `block` heads, or 0."""
        return int((self.row("loop_construct", block) or (0,) * 4)[3])

    def nest(self, block: int) -> tuple[int, ...]:
        """The loops around `block`, from the outside in."""
        if len(self._nests) == 1:
            loops: tuple[int, ...] = ()
            for each in self._blocks:
                while loops and self.loop_end(loops[-1]) < each:
                    loops = loops[:-1]
                loops = self._nests[each] = (*loops, each) if self.loop_end(each) else loops
        return self._nests[block]

    def anchor(self, block: int) -> int:
        """Its immediate dominator, or the outermost loop that is left on the way from there."""
        parent: int = self.row("dominator_tree", block)[1]
        return next((loop for loop in self.nest(parent) if self.loop_end(loop) < block), parent)

    def follows_anchor(self, block: int) -> bool:
        """Whether every path from its anchor goes to `block`, or never ends."""
        if block not in self._certain:
            self._certain[block] = self._keeps_within(self.anchor(block), block)
        return self._certain[block]

    def _keeps_within(self, first: int, block: int) -> bool:
        for each in filter(self.is_reachable, self.blocks(first, block)):
            if self.row("block_exit", each)[1:] not in ((), ("unreachable",)):
                return False
            for _, target in self.rows("edge", each):
                is_round = target == first and self.loop_end(first) > block
                if is_round or not first <= target <= block:
                    return False
        return True

    def call_chains(self, function: int, depth: int = 0) -> Iterator[tuple[int, tuple[int, ...]]]:
        """Each function that nothing calls, with the calls that lead from it to `function`."""
        if depth > len(self.facts["function"]):
            raise Unmodelled("a function calls itself")
        calls = [row[0] for row in self.rows("call", function, 1)]
        if not calls or self.row("entry_point", function):
            yield function, ()
        for call in calls:
            for start, chain in self.call_chains(self.function_of(call), depth + 1):
                yield start, (*chain, call)

    def with_callers(self, points: Sequence[int]) -> list[int]:
        """These, and the calls that may run one of them, in order."""
        found, waiting = set(points), list(points)
        while waiting:
            for call, _ in self.rows("call", self.function_of(waiting.pop()), 1):
                if call not in found:
                    found.add(call)
                    waiting.append(call)
        return sorted(found)

    @cached_property
    def ending_calls(self) -> list[int]:
        """The calls within which the shader may end."""
        ends = [row[0] for row in self.facts["block_exit"] if row[1] in ("discard", "halt")]
        return [point for point in self.with_callers(ends) if self.row("call", point)]

    @cached_property
    def _blocks(self) -> list[int]:
        return sorted(row[0] for row in self.facts["block"])


def between(points: list[int], first: int, end: int) -> list[int]:
    """Those of the sorted `points` from `first` and before `end`."""
    return points[bisect_left(points, first) : bisect_left(points, end)]
