"""Collects the facts of one module, whatever its dialect, and gives out their ids."""

from collections import Counter
from collections.abc import Iterable, Mapping

from .facts import FIRST_LOCAL_ID, LOCAL_MASK, BadInput, Facts
from .flow import Flow
from .schema import RELATIONS, Relations
from .value_types import Type, finite_float


class IdRange:
    """Ids that are given out in rising order."""

    def __init__(self, first: int, end: int, what: str) -> None:
        self.first, self.next, self._end, self._what = first, first, end, what

    def take(self, count: int = 1) -> int:
        """The first of `count` adjacent ids."""
        taken = self.next
        self.next = taken + count
        if self.next > self._end:
            raise BadInput(f"its {self._what} are past the limit of {self._end - self.first:,}")
        return taken


class FactBuilder(Relations):
    """A row is appended to its relation, as in `facts.edge.append((source, target))`.

    `code_ids` are taken in program order: a function, its parameters, then each block and its
    instructions. What stands in no function takes `other_ids`. An exporter that needs those in the
    middle of a function sets some aside, below `first_code_id`; otherwise the two are one range.
    """

    def __init__(self, module: int, dialect: str, first_code_id: int | None = None) -> None:
        super().__init__()
        self.module = module
        self.ir_module.append((module, dialect))
        #: How often each opcode that is not understood occurs.
        self.unknown: Counter[str] = Counter()
        first, end = module + FIRST_LOCAL_ID, module + LOCAL_MASK + 1
        if first_code_id is None:
            self.code_ids = self.other_ids = IdRange(first, end, "instructions and derefs")
        else:
            self.other_ids = IdRange(first, module + first_code_id, "constants, types and derefs")
            self.code_ids = IdRange(module + first_code_id, end, "instructions and swizzles")

    def start_from(self, other: "FactBuilder") -> None:
        """Have the rows and ids that `other` has so far."""
        for name in RELATIONS:
            setattr(self, name, getattr(other, name).copy())
        self.unknown = other.unknown.copy()
        self.code_ids.next, self.other_ids.next = other.code_ids.next, other.other_ids.next

    def rows(self) -> Facts:
        """By relation."""
        return {name: getattr(self, name) for name in RELATIONS}

    def add_type(self, type_: Type) -> None:
        id_, count = type_.id, type_.components
        row = (id_, type_.kind, type_.scalar, type_.width, type_.length, count, type_.words)
        self.type.append(row)
        for component in range(count if type_.is_flat else 1):
            self.type_component.append((id_, component))

    def add_literal(self, id_: int, component: int, bits: int) -> None:
        self.literal.append((id_, component, signed(bits)))

    def add_float(self, id_: int, component: int, bits: int, width: int) -> None:
        if (number := finite_float(bits, width)) is not None:
            self.float_literal.append((id_, component, number))

    def add_marks(self, id_: int, marks: Iterable[str]) -> None:
        for mark in sorted(marks):
            self.marked.append((id_, mark))

    def add_function(
        self, function: int, last: int, flow: Flow, ids: Mapping[int, int]
    ) -> dict[int, int]:
        """With its blocks, whose labels have these `ids`. Return each label's last id."""
        self.function.append((function, self.module, ids[flow.order[0]], last))
        if not flow.regular:
            self.marked.append((function, "irregular"))
        lasts = {}
        for label in reversed(flow.order):
            lasts[label], last = last, ids[label] - 1
        successors, dominators = flow.successors, flow.dominators
        for label in flow.order:
            block = ids[label]
            self.block.append((block, function, lasts[label]))
            for target in successors[label]:
                self.edge.append((block, ids[target]))
            if label in dominators:
                parent, enter, leave = dominators[label]
                above = 0 if parent is None else ids[parent]
                # Counting from the function's id keeps the numbers of different functions apart.
                self.dominator_tree.append((block, above, function + enter, function + leave))
        return lasts


def signed(bits: int) -> int:
    """A fact's numbers are signed, and have 64 bits."""
    return bits - (1 << 64) if bits >> 63 else bits
