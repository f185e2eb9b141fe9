"""The races in one run of one workgroup, by the happens-before order of Vulkan's memory model."""

from collections import defaultdict
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from differential.interpreter import Watcher

ACQUIRES, RELEASES, SHARED_MEMORY = 0x2 | 0x8 | 0x10, 0x4 | 0x8 | 0x10, 0x100
WIDE = ("Workgroup", "QueueFamily", "Device", "CrossDevice")


class Access(NamedTuple):
    instruction: object
    mode: str
    shape: object
    lanes: list
    pointers: tuple


class Barrier(NamedTuple):
    instruction: object
    lanes: list
    execution: str
    memory: str
    semantics: int


class Trace(Watcher):
    """Lanes run in step whatever barriers there are, so it serves with one left out too."""

    def __init__(self, program, lanes):
        self.lanes, self.events = lanes, []
        # Where shared memory has several views, scalars may overlap in part.
        self.overlapping = sum(program.is_shared_block(v.result) for v in program.variables) > 1
        # In the older models, it is enough to fence before a control barrier.
        self.waiting_acquires = not program.memory_model.startswith("Vulkan")

    def shared_access(self, instruction, mode, shape, lanes, pointers):
        self.events.append(Access(instruction, mode, shape, lanes, tuple(pointers)))

    def barrier(self, *barrier):
        self.events.append(Barrier(*barrier))

    def races(self, without=None):
        """Yields each as two pairs of an instruction and a lane."""
        order = Order(self.lanes, self.waiting_acquires)
        history = defaultdict(lambda: {"read": {}, "write": {}})
        for time, event in enumerate(self.events):
            if isinstance(event, Access):
                yield from self.conflicts(event, time, order, history)
            elif event.instruction is not without and order.pass_barrier(event, time):
                order = Order(self.lanes, self.waiting_acquires)
                history.clear()

    def conflicts(self, access, time, order, history):
        instruction, mode, shape, lanes, pointers = access
        offsets = [
            offset + byte
            for offset, leaf in shape.leaves
            for byte in range(leaf.size if self.overlapping else 1)
        ]
        opposed = ("write", "read") if mode == "write" else ("write",)
        for lane, (memory, at) in zip(lanes, pointers, strict=True):
            for offset in offsets:
                past = history[memory, at + offset]
                for (earlier, other), then in (pair for m in opposed for pair in past[m].items()):
                    is_ordered = other == lane or then < order.seen[lane][other]
                    if not is_ordered and not (is_atomic(earlier) and is_atomic(instruction)):
                        yield (earlier, other), (instruction, lane)
                past[mode][instruction, lane] = time


def is_atomic(instruction):
    return instruction.name.startswith("OpAtomic")


class Order:
    """Vector clocks. What a lane releases, a control barrier offers to others, who acquire it."""

    def __init__(self, lanes, waiting_acquires):
        self.lanes, self.waiting_acquires = lanes, waiting_acquires
        start = (0,) * len(lanes)
        self.seen = [start] * len(lanes)  # By lane: up to when each other's accesses come first.
        # By scope and lane.
        self.released, self.offered = defaultdict(lambda: start), defaultdict(lambda: start)

    def pass_barrier(self, barrier, time):
        """Returns whether it puts everything so far before everything to come."""
        _, lanes, execution, memory, semantics = barrier
        scopes = ["Subgroup"] * (memory in (*WIDE, "Subgroup")) + ["Workgroup"] * (memory in WIDE)
        releasing = scopes if semantics & SHARED_MEMORY and semantics & RELEASES else []
        acquiring = scopes if semantics & SHARED_MEMORY and semantics & ACQUIRES else []
        if execution and self.waiting_acquires:
            acquiring = ["Subgroup", "Workgroup"]
        if execution == "Workgroup" and "Workgroup" in releasing and "Workgroup" in acquiring:
            return True
        for scope, lane in product(releasing, lanes):
            seen = self.seen[lane]
            self.released[scope, lane] = *seen[:lane], time, *seen[lane + 1 :]
        if execution:
            self.meet("Subgroup", "subgroup", lanes)
            self.meet("Workgroup", "workgroup" if execution == "Workgroup" else "subgroup", lanes)
        for lane in lanes:
            self.seen[lane] = latest(self.seen[lane], *(self.offered[s, lane] for s in acquiring))
        return False

    def meet(self, scope, grouping, lanes):
        groups = defaultdict(list)
        for lane in lanes:
            groups[getattr(self.lanes[lane], grouping)].append(lane)
        for group in groups.values():
            clock = latest(*(self.released[scope, lane] for lane in group))
            for lane in group:
                self.offered[scope, lane] = latest(self.offered[scope, lane], clock)


@lru_cache(maxsize=1024)
def latest(*clocks):
    return tuple(map(max, *clocks, clocks[0]))
