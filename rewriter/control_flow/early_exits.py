"""Turns a construct that is only there to be left early, an `OpSwitch 0`, into plain branches.

What follows an `if` that may leave becomes that `if`'s other arm.
"""

from itertools import takewhile

from ...ir_export.spirv.binary.grammar import Op
from ...ir_export.spirv.binary.module import Block, Function, Instruction
from ..editing.editor import Editor
from ..editing.structure import Structure, end_with, jump, phis_of, retarget
from .phis import add_phi, inputs_of, set_inputs

# Each `if` then nests in the one before, and has phis of its own.
_MOST_NESTED = 32


def nest_early_exits(module: Editor, function: Function, structure: Structure) -> int:
    """Return how many such constructs are now left only at their end. That outdates `structure`."""
    count = 0
    for header, merge in list(structure.headers.items()):
        is_wrapper = len(structure.successors[header]) == 1 and merge.op == Op.SelectionMerge
        if is_wrapper and structure.has_early_exit(header, end := merge.args[0]):
            exits = [x for x in structure.entered_from(end) if _is_before(structure, x, end)]
            if choices := _choices_around(structure, header, exits):
                _nest(module, function, structure, structure.blocks[end], exits, choices)
                count += 1
    return count


def _is_before(structure: Structure, first: int, second: int) -> bool:
    return structure.rank[first] < structure.rank[second]


def _choices_around(structure: Structure, header: int, exits: list[int]) -> list[int]:
    """The branches that decide on the `exits`, the last first. None unless all can be nested."""
    choices = {x for x in exits if structure.blocks[x].body[-1].op != Op.Branch}
    for source in exits:
        choices.update(takewhile(header.__ne__, structure.around(source)))
    for choice in choices:
        last = structure.blocks[choice].body[-1]
        if last.op != Op.BranchConditional or last.args[1] == last.args[2]:
            return []
        if structure.is_loop(choice):
            return []
        if merge := structure.headers.get(choice):
            rest = merge.args[0]
            ways = [x for x in structure.entered_from(rest) if _is_before(structure, x, rest)]
            # Code that is reached in two ways would have to be copied.
            if len(ways) > 1:
                return []
            if ways and ways[0] not in choices and len(structure.successors[ways[0]]) > 1:
                return []
    return sorted(choices, key=structure.rank.__getitem__)[::-1] * (len(choices) <= _MOST_NESTED)


def _nest(
    module: Editor,
    function: Function,
    structure: Structure,
    end: Block,
    exits: list[int],
    choices: list[int],
) -> None:
    label = end.label.result
    inputs = {phi: inputs_of(phi) for phi in phis_of(end)}
    #: The blocks that go to `end`, each with the block that it stands below.
    pending = {source: (structure.blocks[source], source) for source in exits}
    for choice in choices:
        join, header = module.new_block(jump(label)), structure.blocks[choice]
        sources = [x for x, (_, place) in pending.items() if structure.dominates(choice, place)]
        for source in sources:
            retarget(pending.pop(source)[0], label, join.label.result)
        for phi, values in inputs.items():
            own = {source: values.pop(source, 0) for source in sources}
            values[join.label.result] = add_phi(module, join, phi.type, own, like=phi.result)
        control = structure.headers[choice].args[1] if choice in structure.headers else 0
        merge = Instruction(Op.SelectionMerge, 0, 0, [join.label.result, control])
        end_with(header, merge, header.body[-1])
        pending[join.label.result] = join, choice
        function.blocks.append(join)
    for phi, values in inputs.items():
        set_inputs(module, phi, values)
