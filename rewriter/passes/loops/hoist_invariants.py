from collections import Counter, defaultdict
from itertools import groupby
from operator import itemgetter

from ....ir_export.spirv.binary.module import Block, Instruction
from ...control_flow.loop_edges import block_before
from ...control_flow.moving import move, with_operands
from ...editing.editor import Editor
from ...registry import Facts, rewrite
from .register_budget import RegisterBudget


@rewrite(
    "hoist-invariants",
    reads=[
        *("hoisting_loop", "hoisted", "worth_hoisting"),
        *("spare_registers", "concerned_range", "concerned_vector", "hoisted_size"),
    ],
)
def hoist_invariants(module: Editor, facts: Facts) -> int:
    """Compute invariants before their loop, as far as the function's peak pressure allows."""
    movable: dict[int, set[Instruction]] = defaultdict(set)
    wanted: dict[int, list[Instruction]] = defaultdict(list)
    for loop, value in facts["hoisted"]:
        movable[loop].add(module.at(value))
    for loop, value in facts["worth_hoisting"]:
        wanted[loop].append(module.at(value))
    budget, count = RegisterBudget(module, facts), 0
    inner_first = sorted(facts["hoisting_loop"], key=lambda row: (row[2], -row[3]))
    for id_, rows in groupby(inner_first, itemgetter(2)):
        function = module.function(id_)
        uses, structure = _uses_in(module, function.blocks), module.structure(function)
        for loop, last, _, _ in rows:
            points, label = budget.points(loop, last), module.own(loop)
            chosen = _choose(module, budget, points, wanted[loop], movable[loop], uses)
            if not chosen:
                continue
            blocks = [structure.blocks[x] for x in structure.inside(label)]
            target = block_before(module, function, structure, label)
            if target is blocks[0]:  # The loop has moved to a new header.
                blocks = function.blocks
                uses, structure = _uses_in(module, blocks), module.structure(function)
            move(module, chosen, blocks, target)
            module.touched.add(function)
            count += len(chosen)
    return count


def _uses_in(module: Editor, blocks: list[Block]) -> Counter[int]:
    body = (instruction for block in blocks for instruction in module.without_notes(block.body))
    return Counter(i.args[position] for i in body for position in i.layout.ids)


def _choose(
    module: Editor,
    budget: RegisterBudget,
    points: range,
    wanted: list[Instruction],
    movable: set[Instruction],
    uses: Counter[int],
) -> list[Instruction]:
    """Later values first, since taking one may free the registers of those before it."""
    chosen: list[Instruction] = []
    gone: Counter[int] = Counter()  # Their uses of each value.
    for value in reversed(wanted) if points else ():
        moved = with_operands(module, value, movable)
        used = Counter(id_ for instruction in moved for id_ in instruction.ids())
        affected = {instruction.result for instruction in moved}.union(used)
        unused = {id_ for id_ in affected if gone[id_] + used[id_] == uses[id_]}
        kept = [instruction for instruction in moved if instruction.result not in unused]
        freed = set(map(module.definition, unused))
        if moved and budget.take(points, kept, freed, moved):
            chosen += moved
            gone.update(used)
            movable.difference_update(moved)
    return chosen
