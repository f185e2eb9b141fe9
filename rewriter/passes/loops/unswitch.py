from itertools import groupby

from ....ir_export.spirv.binary.grammar import Op
from ....ir_export.spirv.binary.module import Block, Function, Instruction
from ...control_flow.branches import always_go
from ...control_flow.lcssa import Lcssa
from ...control_flow.loop_edges import split_header, split_merge
from ...control_flow.moving import move, with_operands
from ...control_flow.phis import inputs_of, set_inputs
from ...control_flow.tidy import repair, tidy
from ...editing.cloning import clone_blocks, size_of
from ...editing.editor import Editor
from ...editing.structure import Structure, end_with, phis_of
from ...registry import Facts, rewrite

_LARGEST = 2000


@rewrite("unswitch", reads=["switchable", *Lcssa.READS])
def unswitch(module: Editor, facts: Facts) -> int:
    """Test an invariant condition before its loop, with a copy of the loop for each outcome."""
    lcssa, count = Lcssa(module, facts), 0
    for function, rows in groupby(facts["switchable"], lambda row: module.function(row[0])):
        done: set[int] = set()  # Once a loop has two copies, the rows of its inner loops fit one.
        structure = module.structure(function)
        for loop, _, condition in rows:
            label, test = module.own(loop), module.own(condition)
            if label in done or not lcssa.can_close(structure, label):
                continue
            blocks = [structure.blocks[x] for x in structure.inside(label)]
            needed = with_operands(
                module, module.definition(test), {i for b in blocks for i in b.body}
            )
            if size_of(module, blocks) > _LARGEST:
                continue
            done.update(structure.inside(label))
            lcssa.close(structure, {label})
            _duplicate(module, function, structure, label, test, needed)
            structure = repair(module, function)
            count += 1
        if done:
            module.touched.add(function)
            tidy(module, function)
    return count


def _duplicate(
    module: Editor,
    function: Function,
    structure: Structure,
    loop: int,
    condition: int,
    needed: list[Instruction],
) -> None:
    before, merge = structure.blocks[loop], structure.blocks[structure.headers[loop].args[0]]
    blocks = [split_header(module, function, structure, loop)]
    blocks += [structure.blocks[label] for label in structure.inside(loop)[1:]]
    move(module, needed, blocks, before)
    blocks.append(split_merge(module, blocks, merge))
    ids: dict[int, int] = {}
    copies = clone_blocks(module, blocks, ids)
    first, last = blocks[0].label.result, blocks[-1].label.result
    for phi in phis_of(merge):
        inputs = inputs_of(phi)
        set_inputs(module, phi, inputs | {ids[last]: ids.get(inputs[last], inputs[last])})
    end_with(
        before,
        Instruction(Op.SelectionMerge, 0, 0, [merge.label.result, 0]),
        Instruction(Op.BranchConditional, 0, 0, [condition, first, ids[first]]),
    )
    _settle(module, blocks, condition, 1)
    _settle(module, copies, condition, 2)
    function.blocks += [blocks[-1], *copies]


def _settle(module: Editor, blocks: list[Block], condition: int, taken: int) -> None:
    for block in blocks:
        *_, merge, branch = [block.label, *block.body]
        is_tested = branch.op == Op.BranchConditional and branch.args[0] == condition
        if is_tested and merge.op == Op.SelectionMerge:
            always_go(module, block, branch.args[taken])
