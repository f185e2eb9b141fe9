"""The plain structure of a control-flow graph: block order, dominators and loop extents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .facts import MOST_NESTING, BadInput


@dataclass
class Flow:
    """Blocks are the caller's own labels."""

    successors: Mapping[int, Sequence[int]]
    order: list[int]  # Forward edges rise, and each loop's blocks are adjacent.
    dominators: dict[int, tuple[int | None, int, int]]  # Parent, enter and leave, if reachable.
    loop_ends: dict[int, int]  # A loop's header, and its last block.
    regular: bool  # Every cycle is a loop, entered at its header.


def analyse_flow(
    successors: Mapping[int, Sequence[int]],
    merges: Mapping[int, int],
    continues: Mapping[int, int],
) -> Flow:
    """The first key of `successors` is the entry; `continues` has a key for each loop header."""
    order, loop_ends = _structured_order(successors, merges, continues)
    rank = {block: index for index, block in enumerate(order)}
    dominators = _number_tree(_immediate_dominators(successors))
    regular = _is_regular(successors, order, rank, loop_ends, dominators)
    return Flow(successors, order, dominators, loop_ends, regular)


def _structured_order(
    successors: Mapping[int, Sequence[int]],
    merges: Mapping[int, int],
    continues: Mapping[int, int],
) -> tuple[list[int], dict[int, int]]:
    # Visiting a construct's merge first finishes it first, which puts it last once reversed.
    visits = {}
    for block, targets in successors.items():
        pending = list(targets)
        if block in continues:
            pending.append(continues[block])
        if block in merges:
            pending.append(merges[block])
        visits[block] = pending
    finished: list[int] = []
    body_starts: dict[int, int] = {}
    entry = next(iter(successors))
    stack, seen = [entry], {entry}
    while stack:
        block = stack[-1]
        pending = visits[block]
        if block in continues and len(pending) == len(successors[block]) + 1:
            body_starts[block] = len(finished)
        if not pending:
            finished.append(stack.pop())
        elif (target := pending.pop()) not in seen:
            seen.add(target)
            stack.append(target)
    loop_ends = {header: finished[start] for header, start in body_starts.items()}
    return finished[::-1] + [block for block in successors if block not in seen], loop_ends


def _immediate_dominators(successors: Mapping[int, Sequence[int]]) -> dict[int, int | None]:
    """Iterates to a fixed point in reverse postorder, which is also the order of the result."""
    entry = next(iter(successors))
    predecessors: dict[int, list[int]] = {entry: []}
    postorder: dict[int, int] = {}
    depths: dict[int, int] = {}
    stack = [(entry, iter(successors[entry]))]
    while stack:
        block, targets = stack[-1]
        for target in targets:
            if target in predecessors:
                predecessors[target].append(block)
            else:
                predecessors[target] = [block]
                stack.append((target, iter(successors[target])))
                break
        else:
            postorder[block], depths[block] = len(postorder), len(stack)
            stack.pop()
    blocks = list(postorder)[-2::-1]
    for block in blocks:
        # Deepest first, so that the many breaks to one merge are met in a single climb.
        predecessors[block].sort(key=depths.__getitem__, reverse=True)
    parents = {entry: entry}
    changed = True
    while changed:
        changed = False
        for block in blocks:
            common = None
            for other in predecessors[block]:
                if other not in parents:
                    continue
                if common is None:
                    common = other
                while common != other:
                    if postorder[common] < postorder[other]:
                        common = parents[common]
                    else:
                        other = parents[other]
            if common is not None and parents.get(block) != common:
                parents[block] = common
                changed = True
    return {**parents, entry: None}


def _number_tree(parents: dict[int, int | None]) -> dict[int, tuple[int | None, int, int]]:
    sizes = dict.fromkeys(parents, 1)
    for block, parent in reversed(parents.items()):
        if parent is not None:
            sizes[parent] += sizes[block]
    # Large subtrees are put last, so that a search back from a block passes over small ones only.
    numbered: dict[int, tuple[int | None, int, int]] = {}
    last_free: dict[int | None, int] = {None: len(parents) - 1}
    for block in sorted(parents, key=sizes.__getitem__, reverse=True):
        parent = parents[block]
        leave = last_free[block] = last_free[parent]
        last_free[parent] = leave - sizes[block]
        numbered[block] = (parent, leave - sizes[block] + 1, leave)
    return numbered


def _is_regular(
    successors: Mapping[int, Sequence[int]],
    order: list[int],
    rank: dict[int, int],
    loop_ends: dict[int, int],
    dominators: dict[int, tuple[int | None, int, int]],
) -> bool:
    regular = True
    open_loops: list[int] = []
    for block in order:
        while open_loops and rank[loop_ends[open_loops[-1]]] < rank[block]:
            open_loops.pop()
        if block in dominators and open_loops:
            _, enter, leave = dominators.get(open_loops[-1], (None, 0, -1))
            regular &= enter <= dominators[block][1] <= leave
        if block in loop_ends:
            open_loops.append(block)
            if len(open_loops) > MOST_NESTING:
                raise BadInput(f"loops nest deeper than the limit of {MOST_NESTING}")
        if block in dominators:
            for target in successors[block]:
                if rank[target] <= rank[block]:
                    regular &= target in open_loops
    return regular
