"""Lays a function's blocks out again after its edges have changed, and drops needless ones.

Nothing here changes what runs, or in which order.
"""

from collections.abc import Iterator
from itertools import takewhile

from ...ir_export.spirv.binary.grammar import Op
from ...ir_export.spirv.binary.module import Block, Function, Instruction
from ...ir_export.spirv.export.control_flow import merge_of, successors
from ..editing.editor import Editor
from ..editing.structure import Structure, end_with, jump, phis_of, retarget
from ..errors import Unsafe
from .early_exits import nest_early_exits
from .phis import inputs_of, rename_predecessors, set_inputs


def tidy(module: Editor, function: Function) -> int:
    """Return how many blocks and constructs went. No edit may be pending."""
    if len(function.blocks) < 2:
        return 0
    before, dissolved = len(function.blocks), 0
    structure = repair(module, function)
    while count := _dissolve(structure) or nest_early_exits(module, function, structure):
        dissolved += count
        structure = repair(module, function)
    if _let_breaks_through(module, function, structure):
        structure = repair(module, function)
    _join(function, structure)
    if len(function.blocks) < len(structure.blocks):
        structure = module.structure(function)
    if _skip_empty_arms(module, structure):
        _join(function, repair(module, function))
    if changes := dissolved + max(before - len(function.blocks), 0):
        module.touched.add(function)
    return changes


def repair(module: Editor, function: Function) -> Structure:
    """Drop the blocks that cannot be reached, order the others, and fit the phis to the edges."""
    structure = module.structure(function)
    if len(structure.reachable) < len(structure.blocks) and _drop_unreachable(function, structure):
        module.touched.add(function)
        structure = module.structure(function)
    function.blocks = [structure.blocks[label] for label in structure.order]
    for loop in structure.continues.values():
        if structure.rank[structure.latch(loop)] < structure.rank[loop]:
            raise Unsafe("a loop would lose its back edge")
    needless: dict[Instruction, int] = {}
    for label, block in structure.blocks.items():
        if block.body[0].op != Op.Phi:
            continue
        sources, predecessors = structure.entered_from(label), sorted(structure.predecessors[label])
        for phi in phis_of(block):
            if len(sources) == 1:
                needless[phi] = inputs_of(phi).get(sources[0]) or module.declared.undef(phi.type)
            elif phi.args[1::2] != predecessors or len(sources) < len(predecessors):
                inputs = inputs_of(phi)
                inputs = {source: inputs[source] for source in sources if source in inputs}
                set_inputs(module, phi, dict.fromkeys(predecessors, 0) | inputs)
    if needless:
        module.forward_now(function, needless)
    return structure


def _drop_unreachable(function: Function, structure: Structure) -> bool:
    """A merge block or continue target stays as long as its header does, but empty."""
    kept, changed = [], False
    for block in function.blocks:
        label = block.label.result
        if label not in structure.reachable:
            if label in structure.continues:
                stub = jump(structure.continues[label])
            elif label in structure.merges:
                stub = _end_of_unreachable_merge(structure, label)
            else:
                changed = True
                continue
            if (block.body[0].op, block.body[0].args) != (stub.op, stub.args):
                block.body, changed = [stub], True
        kept.append(block)
    function.blocks = kept
    return changed


def _end_of_unreachable_merge(structure: Structure, label: int) -> Instruction:
    """Within a continue construct even such a block has to lead on to the back edge."""
    inner = structure.enclosing[label]
    for loop in filter(structure.is_loop, structure.around(label)):
        continue_ = structure.headers[loop].args[1]
        if loop != inner and structure.rank[label] >= structure.rank[continue_]:
            return jump(structure.headers[inner].args[0])
    return Instruction(Op.Unreachable, 0, 0, [])


def _dissolve(structure: Structure) -> int:
    """Unwrap the selections with one way to go, and the loops that never repeat."""
    count = 0
    for header, merge in reversed(structure.headers.items()):
        block, targets = structure.blocks[header], structure.successors[header]
        if merge.op == Op.LoopMerge:
            count += _stop_repeating(structure, header)
        elif len(targets) == 1 and not structure.has_early_exit(header, merge.args[0]):
            end_with(block, jump(targets[0]))
            count += 1
    return count


def _stop_repeating(structure: Structure, loop: int) -> bool:
    block, (merge, continue_) = structure.blocks[loop], structure.headers[loop].args[:2]
    if continue_ in structure.reachable or structure.has_early_exit(loop, merge):
        return False
    if len(structure.successors[loop]) > 1:
        return False
    end_with(block, jump(structure.successors[loop][0]))
    return True


def _let_breaks_through(module: Editor, function: Function, structure: Structure) -> bool:
    """`always_go` makes a switch of an `if`, but no `break` may pass a switch. Turn those back."""
    headers = sorted(set(_switches_in_the_way(structure)))
    for header in headers:
        if _end_of_unreachable_merge(structure, header).op != Op.Unreachable:
            raise Unsafe("a `break` in a continue construct would pass a switch")
        function.blocks.append(module.new_block(Instruction(Op.Unreachable, 0, 0, [])))
        true = module.declared.constant(module.declared.bool_type(), [1])
        targets = [*structure.successors[header], function.blocks[-1].label.result]
        structure.blocks[header].body[-1].become(Op.BranchConditional, [true, *targets])
    return bool(headers)


def _switches_in_the_way(structure: Structure) -> Iterator[int]:
    switches = {h for h in structure.headers if structure.blocks[h].body[-1].op == Op.Switch}
    for outer in switches:
        merge = structure.headers[outer].args[0]
        for source in structure.entered_from(merge):
            if structure.rank[source] < structure.rank[merge]:  # Else it is a back edge.
                passed = takewhile(outer.__ne__, (source, *structure.around(source)))
                yield from switches.intersection(passed)


def _join(function: Function, structure: Structure) -> None:
    """Append each block to its only predecessor, where that has no other successor."""
    blocks = structure.blocks
    joined: dict[int, int] = {}
    for label in structure.order:
        block = blocks[label]
        while label not in joined and block.body[-1].op == Op.Branch:
            target = block.body[-1].args[0]
            if label not in structure.reachable or not _can_join(structure, label, target):
                break
            merge, tail = merge_of(block), blocks[target].body
            block.body[-2 if merge else -1 :] = [*tail[:-1], merge, tail[-1]] if merge else tail
            joined[target] = label
            if loop := structure.continues.pop(target, 0):
                structure.continues[label] = loop
                structure.headers[loop].args[1] = label
    if joined:
        function.blocks = [block for block in function.blocks if block.label.result not in joined]
        rename_predecessors(function.blocks, joined)


def _can_join(structure: Structure, label: int, target: int) -> bool:
    if len(structure.predecessors[target]) > 1 or target in structure.merges:
        return False
    tail = structure.blocks[target]
    is_loop = structure.is_loop(label)
    if is_loop and (merge_of(tail) or tail.body[-1].op not in (Op.Branch, Op.BranchConditional)):
        return False
    if target not in structure.continues:
        return True
    # The block becomes the continue target, so it must have no other role.
    if is_loop:
        # Only a loop of one block may be its own continue target.
        return structure.continues[target] == label and label in successors(tail)
    is_nested = structure.enclosing[label] != structure.continues[target]
    return not (is_nested or label in structure.merges or label in structure.continues)


def _skip_empty_arms(module: Editor, structure: Structure) -> bool:
    skipped: dict[int, int] = {}
    for header, merge in structure.headers.items():
        block = structure.blocks[header]
        if merge.op != Op.SelectionMerge or block.body[-1].op != Op.BranchConditional:
            continue
        for arm in reversed(structure.successors[header]):
            target = _only_jump(module, structure.blocks[arm])
            if not target or arm in structure.merges or arm in structure.continues:
                continue
            if structure.predecessors[arm] != [header] or target in successors(block):
                continue
            loop = next(filter(structure.is_loop, structure.around(header)), 0)
            leaves_loop = bool(loop) and target in structure.headers[loop].args[:2]
            if target != merge.args[0] and not (leaves_loop and target != loop):
                continue
            retarget(block, arm, target)
            skipped[arm] = header
            # A conditional `break` or `continue` needs no selection.
            if leaves_loop and merge.args[0] in successors(block):
                end_with(block, block.body[-1])
                break
    if skipped:
        rename_predecessors(structure.blocks.values(), skipped)
    return bool(skipped)


def _only_jump(module: Editor, block: Block) -> int:
    """Where a block goes, if that is all that it does."""
    *body, last = block.body
    is_empty = last.op == Op.Branch and all(map(module.is_note, body))
    return last.args[0] if is_empty else 0
