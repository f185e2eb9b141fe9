"""Unrolling: lays a loop's body out several times within the loop."""

from collections.abc import Callable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from ....ir_export.spirv.binary.grammar import Op, values
from ....ir_export.spirv.binary.module import Block, Instruction
from ...control_flow.branches import always_go
from ...control_flow.lcssa import Lcssa
from ...control_flow.phis import inputs_of, set_inputs
from ...control_flow.tidy import repair, tidy
from ...editing.cloning import clone_blocks
from ...editing.editor import Editor
from ...editing.structure import Structure, end_with, jump, phis_of, retarget
from ...registry import Facts

READS = ("unrollable_loop", "deciding_exit", *Lcssa.READS)
_HINTS = values("LoopControl").Unroll | values("LoopControl").DontUnroll


class Exit(NamedTuple):
    """A row of `deciding_exit`."""

    back_edges: int
    test: Instruction
    truth: int
    is_exact: int


class Loop(NamedTuple):
    id: int
    marker: Instruction
    blocks: list[Block]
    exit: Exit | None


def unroll_loops(module: Editor, facts: Facts, copies_for: Callable[[Loop], int]) -> int:
    """Give each loop as many copies as `copies_for` says, if any. Inner loops go first."""
    module.commit()
    exits: dict[int, Exit] = {}
    for loop, back_edges, test, truth, is_exact in facts["deciding_exit"]:
        exits.setdefault(loop, Exit(back_edges, module.at(test), truth, is_exact))
    lcssa, count, present = Lcssa(module, facts), 0, set(module.code.functions)
    for function, rows in groupby(facts["unrollable_loop"], lambda row: module.function(row[0])):
        if function not in present:
            continue
        before, structure = count, module.structure(function)
        for _, level in groupby(sorted(rows, key=lambda row: -row[2]), lambda row: row[2]):
            markers = {module.at(marker): loop for loop, marker, _ in level}
            loops = [
                (loop, copies)
                for loop in _loops(structure, markers, exits)
                if (copies := copies_for(loop))
                and _can_continue(structure, loop, copies)
                and lcssa.can_close(structure, loop.blocks[0].label.result)
            ]
            if loops:
                lcssa.close(structure, {x.blocks[0].label.result for x, _ in loops})
                old = {block for loop, _ in loops for block in loop.blocks[1:]}
                function.blocks = [block for block in function.blocks if block not in old]
                for loop, copies in loops:
                    function.blocks += _unrolled(module, structure, loop, copies)
                structure = repair(module, function)
                count += len(loops)
        if count > before:
            module.touched.add(function)
            tidy(module, function)
    return count


def _loops(
    structure: Structure, markers: Mapping[Instruction, int], exits: Mapping[int, Exit]
) -> Iterator[Loop]:
    """Those that are still there, and whose copies SPIR-V has a way to write."""
    for label, marker in structure.headers.items():
        if marker not in markers or marker.args[1] not in structure.reachable:
            continue
        blocks, targets = [structure.blocks[x] for x in structure.inside(label)], marker.args[:2]
        branches = structure.successors[label]
        if len(branches) > 1 and set(branches).isdisjoint(targets):
            continue
        if targets[1] != label and targets[1] in structure.merges:
            continue
        found = exits.get(markers[marker])
        is_there = found and any(block.body[-1] is found.test for block in blocks)
        yield Loop(markers[marker], marker, blocks, found if is_there else None)


def _can_continue(structure: Structure, loop: Loop, copies: int) -> bool:
    """From within a switch, only a loop can be left. No `break` could pass that."""
    if not _continues_from_switch(structure, loop.blocks[0].label.result):
        return True
    if not (loop.exit and loop.exit.is_exact and copies == loop.exit.back_edges + 1):
        return False
    return structure.entered_from(loop.marker.args[0]) == [_tested_block(loop)]


def _tested_block(loop: Loop) -> int:
    test = loop.exit.test if loop.exit else None
    return next((block.label.result for block in loop.blocks if block.body[-1] is test), 0)


def _continues_from_switch(structure: Structure, loop: int) -> bool:
    target = structure.headers[loop].args[1]
    for source in structure.predecessors[target] if target != loop else ():
        for header in (source, *structure.around(source)):
            if header == loop:
                break
            if structure.blocks[header].body[-1].op == Op.Switch:
                return True
    return False


def _unrolled(module: Editor, structure: Structure, loop: Loop, copies: int) -> list[Block]:
    """The blocks that take the place of all but the loop's header."""
    header, marker = loop.blocks[0], loop.marker
    label, (merge_label, continue_label) = header.label.result, marker.args[:2]
    latch, phis = structure.latch(label), list(phis_of(header))
    again = {phi: inputs_of(phi)[latch] for phi in phis}
    results = {phi: inputs_of(phi) for phi in phis_of(structure.blocks[merge_label])}
    inside = {block.label.result for block in loop.blocks}
    leaving = {
        phi: {p: found.pop(p) for p in inside & found.keys()} for phi, found in results.items()
    }
    needs_wrapper = _has_early_continue(structure, label)
    is_from_switch, tested = _continues_from_switch(structure, label), _tested_block(loop)
    new_latch = module.new_block(jump(label))
    starts = [module.new_block() for _ in range(copies)]
    labels = [block.label.result for block in (*starts, new_latch)]
    made: list[Block] = []
    carried = {phi: phi.result for phi in phis}
    for number, start in enumerate(starts):
        ids: dict[int, int] = {}
        blocks = dict(
            zip(structure.inside(label), clone_blocks(module, loop.blocks, ids), strict=True)
        )
        end_with(blocks[label], blocks[label].body[-1])
        retarget(blocks[latch], ids[label], labels[number + 1])
        start.body = [jump(ids[label])]
        if is_from_switch:
            # A `continue` becomes the break from a loop that never repeats.
            if number + 1 < copies or structure.rank[tested] >= structure.rank[continue_label]:
                made.append(module.new_block(jump(labels[number])))
                targets = [ids[continue_label], made[-1].label.result, 0]
                start.body.insert(0, Instruction(Op.LoopMerge, 0, 0, targets))
        elif needs_wrapper:  # It becomes the break from a switch of one case.
            start.body = [
                Instruction(Op.SelectionMerge, 0, 0, [ids[continue_label], 0]),
                *start.body,
            ]
            always_go(module, start, ids[label])
        for phi, copy in zip(phis, phis_of(blocks[label]), strict=True):
            set_inputs(module, copy, {labels[number]: carried[phi]})
        carried = {phi: ids.get(value, value) for phi, value in again.items()}
        for phi, inputs in leaving.items():
            results[phi] |= {ids[source]: ids.get(v, v) for source, v in inputs.items()}
        if loop.exit:
            _decide(module, blocks[tested], loop.exit, number, copies)
        made += [start, *blocks.values()]
    for phi, inputs in results.items():
        set_inputs(module, phi, inputs)
    for phi in phis:
        entering = {source: value for source, value in inputs_of(phi).items() if source != latch}
        set_inputs(module, phi, entering | {labels[-1]: carried[phi]})
    # What else a loop declares of itself, such as its least count, no longer holds.
    marker.become(Op.LoopMerge, [merge_label, labels[-1], marker.args[2] & _HINTS])
    header.body = [*phis, marker, jump(labels[0])]
    return [*made, new_latch]


def _has_early_continue(structure: Structure, loop: int) -> bool:
    merge, target = structure.headers[loop].args[:2]
    if target == loop:
        return False
    for source in structure.entered_from(target):
        is_nested = source != loop and (
            structure.enclosing[source] != loop or source in structure.headers
        )
        if is_nested or not {merge, target}.issuperset(structure.successors[source]):
            return True
    return False


def _decide(module: Editor, block: Block, found: Exit, number: int, copies: int) -> None:
    """Take the test out of copy `number`, if the count says how it turns out."""
    _, if_true, if_false = block.body[-1].args[:3]
    leave, stay = (if_true, if_false) if found.truth else (if_false, if_true)
    if number == found.back_edges == copies - 1:
        always_go(module, block, leave)
    elif found.is_exact and number != found.back_edges % copies:
        always_go(module, block, stay)
