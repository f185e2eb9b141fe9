from collections import defaultdict

from ....ir_export.spirv.binary.module import Function, Instruction
from ...control_flow.loop_edges import block_before
from ...control_flow.moving import move, with_operands
from ...editing.editor import Editor
from ...editing.structure import Structure
from ...registry import Facts, rewrite
from .register_budget import RegisterBudget

Users = dict[int, set[Instruction]]


@rewrite(
    "hoist-invariants",
    reads=[
        *("hoisting_loop", "hoisted", "worth_hoisting"),
        *("spare_registers", "concerned_range", "hoisted_size"),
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
    users: dict[Function, Users] = {}
    structures: dict[Function, Structure] = {}
    for loop, last, id_, _ in sorted(facts["hoisting_loop"], key=lambda row: -row[3]):
        function, label = module.function(id_), module.own(loop)
        if function not in users:
            users[function] = _users_in(module, function)
        chosen = _choose(
            module, budget, budget.points(loop, last), wanted[loop], movable[loop], users[function]
        )
        if not chosen:
            continue
        structure = structures.pop(function, None) or Structure(function)
        size = len(function.blocks)
        target = block_before(module, function, structure, label)
        if len(function.blocks) == size:
            structures[function] = structure
            move(module, chosen, map(structure.blocks.__getitem__, structure.inside(label)), target)
        else:
            move(module, chosen, function.blocks, target)
            users.pop(function)
        module.touched.add(function)
        count += len(chosen)
    return count


def _users_in(module: Editor, function: Function) -> Users:
    users: Users = defaultdict(set)
    for instruction in function.instructions():
        if not module.is_note(instruction):
            for id_ in instruction.ids():
                users[id_].add(instruction)
    return users


def _choose(
    module: Editor,
    budget: RegisterBudget,
    points: range,
    wanted: list[Instruction],
    movable: set[Instruction],
    users: Users,
) -> list[Instruction]:
    """Later values first, since taking one may free the registers of those before it."""
    chosen: dict[Instruction, None] = {}
    for value in reversed(wanted) if points else ():
        moved = with_operands(module, value, movable)
        gone = chosen.keys() | moved
        affected = dict.fromkeys([*moved, *(module.definition(x) for i in moved for x in i.ids())])
        freed = [i for i in affected if users[i.result] <= gone]
        kept = [i for i in moved if not users[i.result] <= gone]
        if moved and budget.take(points, kept, freed, moved):
            chosen.update(dict.fromkeys(moved))
            movable.difference_update(moved)
    return list(chosen)
