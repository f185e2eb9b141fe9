"""Gives a loop a block of its own to be entered from, or to be left for."""

from ...ir_export.spirv.binary.grammar import Op
from ...ir_export.spirv.binary.module import Block, Function
from ...ir_export.spirv.export.control_flow import merge_of, successors
from ..editing.editor import Editor
from ..editing.structure import Structure, jump, phis_of, retarget
from .phis import add_phi, inputs_of, rename_predecessors, set_inputs


def block_before(module: Editor, function: Function, structure: Structure, loop: int) -> Block:
    """A block that runs once for each time that the loop is entered, just before it."""
    *entries, _ = structure.predecessors[loop]
    if len(entries) == 1 and structure.blocks[entries[0]].body[-1].op == Op.Branch:
        return structure.blocks[entries[0]]
    split_header(module, function, structure, loop)
    return structure.blocks[loop]


def split_header(module: Editor, function: Function, structure: Structure, loop: int) -> Block:
    """Move the loop to a new header, and return that. The old label keeps its other roles."""
    before, latch = structure.blocks[loop], structure.latch(loop)
    header = module.new_block(*before.body)
    label = header.label.result
    before.body = [jump(label)]
    retarget(header if latch == loop else structure.blocks[latch], loop, label)
    rename_predecessors(
        (structure.blocks[x] for x in successors(header) if x != label), {loop: label}
    )
    marker = merge_of(header)
    assert marker
    if marker.args[1] == loop:
        marker.args[1] = label
    for phi in phis_of(header):
        inputs = inputs_of(phi)
        again = inputs.pop(latch)
        first = _merged(module, before, phi.result, inputs)
        set_inputs(module, phi, {loop: first, label if latch == loop else latch: again})
    function.blocks.insert(function.blocks.index(before) + 1, header)
    return header


def split_merge(module: Editor, blocks: list[Block], merge: Block) -> Block:
    """Let the loop of these `blocks` leave for a new block, which goes on to `merge`."""
    own, old = module.new_block(jump(merge.label.result)), merge.label.result
    for block in blocks:
        retarget(block, old, own.label.result)
    marker = merge_of(blocks[0])
    assert marker
    marker.args[0] = own.label.result
    for phi in phis_of(merge):
        inputs = inputs_of(phi)
        labels = [block.label.result for block in blocks if block.label.result in inputs]
        value = _merged(module, own, phi.result, {label: inputs.pop(label) for label in labels})
        set_inputs(module, phi, inputs | {own.label.result: value})
    return own


def _merged(module: Editor, block: Block, like: int, inputs: dict[int, int]) -> int:
    if len(inputs) > 1:
        return add_phi(module, block, module.type_of(like), inputs, like)
    return next(iter(inputs.values()), 0)
