"""The plain structure of a control-flow graph: block order, dominators and loop extents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush

from .facts import MOST_NESTING, BadInput

Graph = Mapping[int, Sequence[int]]
Dominators = dict[int, tuple[int | None, int, int]]


@dataclass(eq=False, repr=False)
class Flow:
    """Blocks are the caller's own labels, which are not negative."""

    successors: Graph
    order: list[int]  # Forward edges rise, and each loop's blocks are adjacent.
    dominators: Dominators  # Parent, enter and leave, if reachable.
    loop_ends: dict[int, int]  # A loop's header, and its last block.
    regular: bool  # Every cycle is a loop, entered at its header.


def analyse_flow(
    successors: Graph, merges: Mapping[int, int], continues: Mapping[int, int]
) -> Flow:
    """The first key of `successors` is the entry; `continues` has a key for each loop header."""
    order, loop_ends = _structured_order(successors, merges, continues)
    blocks = _postorder(successors)
    dominators = _number_tree(blocks, _immediate_dominators(successors, blocks))
    regular = _is_regular(successors, order, loop_ends, dominators)
    return Flow(successors, order, dominators, loop_ends, regular)


def _structured_order(
    successors: Graph, merges: Mapping[int, int], continues: Mapping[int, int]
) -> tuple[list[int], dict[int, int]]:
    # Visiting a construct's merge first finishes it first, which puts it last once reversed.
    finished: list[int] = []
    body_starts: dict[int, int] = {}
    stack, seen = [next(iter(successors))], set()
    while stack:
        block = stack.pop()
        if block < 0:  # Back at a block: at a loop's header, for the first time after its merge.
            block = ~block
            if block in continues and block not in body_starts:
                body_starts[block] = len(finished)
            else:
                finished.append(block)
        elif block not in seen:
            seen.add(block)
            stack.append(~block)
            stack += successors[block]
            if block in continues:
                stack += continues[block], ~block
            if block in merges:
                stack.append(merges[block])
    loop_ends = {header: finished[start] for header, start in body_starts.items()}
    return finished[::-1] + [block for block in successors if block not in seen], loop_ends


def _postorder(successors: Graph) -> list[int]:
    finished = []
    stack, seen = [next(iter(successors))], set()
    while stack:
        block = stack.pop()
        if block < 0:
            finished.append(~block)
        elif block not in seen:
            seen.add(block)
            stack.append(~block)
            stack += successors[block][::-1]
    return finished


def _immediate_dominators(successors: Graph, blocks: list[int]) -> list[int]:
    """Of all but the entry, with blocks known by their place in postorder.

    It starts from a spanning tree, and lifts each join to where its predecessors' branches meet.
    """
    predecessors: dict[int, list[int]] = {block: [] for block in blocks}
    for number, block in enumerate(blocks):
        for target in successors[block]:
            predecessors[target].append(number)
    del predecessors[blocks[-1]]
    parents = [sources[-1] for sources in predecessors.values()]
    joins = [join for join in enumerate(predecessors.values()) if len(join[1]) > 1]
    changed = True
    while changed:
        changed = False
        for join, sources in reversed(joins):
            # All climb together, so that the many breaks to one merge take a single climb.
            climbing = sources.copy()
            while len(climbing) > 1:
                if (lowest := heappop(climbing)) != climbing[0]:
                    heappush(climbing, parents[lowest])
            if parents[join] != climbing[0]:
                parents[join], changed = climbing[0], True
    return parents


def _number_tree(blocks: list[int], parents: list[int]) -> Dominators:
    sizes = [1] * len(blocks)
    for number, parent in enumerate(parents):
        sizes[parent] += sizes[number]
    numbered: Dominators = {blocks[-1]: (None, 0, len(parents))}
    last_free = [len(parents)] * len(blocks)
    # Large subtrees are put last, so that a search back from a block passes over small ones only.
    for number in sorted(range(len(parents)), key=sizes.__getitem__)[::-1]:
        parent = parents[number]
        leave = last_free[number] = last_free[parent]
        last_free[parent] = before = leave - sizes[number]
        numbered[blocks[number]] = (blocks[parent], before + 1, leave)
    return numbered


def _is_regular(
    successors: Graph, order: list[int], loop_ends: dict[int, int], dominators: Dominators
) -> bool:
    regular = True
    open_loops: list[int] = []
    passed = set()
    for block in order:
        while open_loops and loop_ends[open_loops[-1]] in passed:
            open_loops.pop()
        passed.add(block)
        if open_loops and block in dominators:
            _, enter, leave = dominators.get(open_loops[-1], (None, 0, -1))
            regular &= enter <= dominators[block][1] <= leave
        if block in loop_ends:
            open_loops.append(block)
            if len(open_loops) > MOST_NESTING:
                raise BadInput(f"loops nest deeper than the limit of {MOST_NESTING}")
        for target in successors[block]:
            if target in passed and block in dominators:
                regular &= target in open_loops
    return regular
