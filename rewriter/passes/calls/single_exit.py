"""Turns a function's early returns into breaks, so that its body can stand within another's."""

from dataclasses import replace

from ....ir_export.spirv.binary.grammar import Op
from ....ir_export.spirv.binary.module import Block, Function, Instruction
from ....ir_export.spirv.export.operations import VARIABLES
from ...control_flow.lcssa import Lcssa
from ...control_flow.loop_edges import split_header
from ...control_flow.phis import add_phi, inputs_of, rename_predecessors, set_inputs
from ...control_flow.tidy import repair
from ...editing.cloning import clone_blocks
from ...editing.declared import DECORATION
from ...editing.editor import Editor
from ...editing.structure import Structure, end_with, jump, phis_of

_RETURNS = (Op.Return, Op.ReturnValue)


def with_single_exit(lcssa: Lcssa, function: Function) -> Function | None:
    """A function that does the same, and returns only from its last block. It may be `function`.

    None if SPIR-V has no way to write it.
    """
    module = lcssa.module
    structure = repair(module, function)
    returns = [
        label for label in structure.order if structure.blocks[label].body[-1].op in _RETURNS
    ]
    if returns == structure.order[-1:] and not structure.enclosing[returns[0]]:
        return function
    if not all(lcssa.can_close(structure, loop) for loop in _loops_around(structure, returns)):
        return None
    copy = replace(function, blocks=clone_blocks(module, function.blocks, {}))
    _Funnel(module, copy).build(lcssa)
    return copy


def _loops_around(structure: Structure, labels: list[int]) -> set[int]:
    return {h for label in labels for h in structure.around(label) if structure.is_loop(h)}


class _Funnel:
    """Wraps the body in a construct that runs once. A return leaves its loops one by one."""

    def __init__(self, module: Editor, function: Function) -> None:
        self._module, self._function = module, function
        self._structure = Structure(function)
        self._exit = module.new_block()
        self._type = function.head.type
        self._gives_value = module.declared.kind(self._type) != Op.TypeVoid
        #: For each loop, and 0 for the wrapper: the blocks that leave it to return, and with what.
        self._leaving: dict[int, dict[int, int]] = {0: {}}
        self._needs_loop = False

    def build(self, lcssa: Lcssa) -> None:
        self._part_adjacent_loops()
        structure = self._structure
        returns = [b for b in self._function.blocks if b.body[-1].op in _RETURNS]
        loops = _loops_around(structure, [block.label.result for block in returns])
        lcssa.close(structure, loops)
        for block in returns:
            last = block.body[-1]
            target = self._leave(
                block.label.result, block.label.result, last.args[0] if last.args else 0
            )
            end_with(block, jump(target))
        for loop in sorted(loops, key=structure.rank.__getitem__, reverse=True):
            self._pass_on(loop)
        self._wrap()

    def _part_adjacent_loops(self) -> None:
        """A loop's merge block is to hold a test, so it cannot also head the next loop."""
        merges = self._structure.merges
        for label in [x for x in merges if self._structure.is_loop(merges[x])]:
            if self._structure.is_loop(label):
                split_header(self._module, self._function, self._structure, label)
                self._structure = Structure(self._function)

    def _leave(self, place: int, source: int, value: int) -> int:
        """Note that `source`, which stands where `place` does, is returning; say where it goes."""
        structure = self._structure
        loop = next(filter(structure.is_loop, structure.around(place)), 0)
        self._leaving.setdefault(loop, {})[source] = value
        if loop:
            return structure.headers[loop].args[0]
        # From within a switch, only a loop further out can be left.
        ends = (structure.blocks[header].body[-1].op for header in structure.around(place))
        self._needs_loop |= Op.Switch in ends
        return self._exit.label.result

    def _result(self, block: Block, inputs: dict[int, int]) -> int:
        if not self._gives_value:
            return 0
        if not inputs:
            return self._module.declared.undef(self._type)
        id_ = add_phi(self._module, block, self._type, inputs)
        head = self._function.head.result
        self._module.declared.decorate_like(id_, head, [DECORATION.RelaxedPrecision])
        return id_

    def _pass_on(self, loop: int) -> None:
        """Test, in the loop's merge block, whether it was left to return."""
        module, structure, leaving = self._module, self._structure, self._leaving[loop]
        label = structure.headers[loop].args[0]
        merge, phis = structure.blocks[label], list(phis_of(structure.blocks[label]))
        rest = module.new_block(*merge.body[len(phis) :])
        merge.body = phis
        sources = [*structure.predecessors[label], *leaving]
        for phi in phis:
            set_inputs(module, phi, dict.fromkeys(sources, 0) | inputs_of(phi))
        boolean = module.declared.bool_type()
        flags = {p: module.declared.constant(boolean, [p in leaving]) for p in sources}
        flag = add_phi(module, merge, boolean, flags)
        value = self._result(merge, dict.fromkeys(sources, 0) | leaving)
        onward = module.new_block()
        onward.body.append(jump(self._leave(loop, onward.label.result, value)))
        merge.body += [
            Instruction(Op.SelectionMerge, 0, 0, [rest.label.result, 0]),
            Instruction(Op.BranchConditional, 0, 0, [flag, onward.label.result, rest.label.result]),
        ]
        self._function.blocks += [onward, rest]
        self._rename(label, rest.label.result)

    def _rename(self, old: int, new: int) -> None:
        """The block `new` has taken over the terminator of `old`."""
        structure = self._structure
        for target in structure.successors[old]:
            rename_predecessors([structure.blocks[target]], {old: new})
            sources = structure.predecessors[target]
            sources[sources.index(old)] = new
        for leaving in self._leaving.values():
            if old in leaving:
                leaving[new] = leaving.pop(old)

    def _wrap(self) -> None:
        module, blocks, end = self._module, self._function.blocks, self._exit
        value = self._result(end, self._leaving[0])
        end.body.append(
            Instruction(Op.ReturnValue if value else Op.Return, 0, 0, [value] if value else [])
        )
        first, variables = (
            blocks[0].label.result,
            [i for i in blocks[0].body if i.op in VARIABLES],
        )
        blocks[0].body = [i for i in blocks[0].body if i.op not in VARIABLES]
        entry = module.new_block(*variables)
        if self._needs_loop:
            header = module.new_block()
            stub = module.new_block(jump(header.label.result))
            marker = Instruction(Op.LoopMerge, 0, 0, [end.label.result, stub.label.result, 0])
            header.body = [marker, jump(first)]
            entry.body.append(jump(header.label.result))
            blocks += [header, stub]
        else:
            entry.body += [
                Instruction(Op.SelectionMerge, 0, 0, [end.label.result, 0]),
                Instruction(Op.Switch, 0, 0, [module.declared.uint(0), first]),
            ]
        self._function.blocks = [entry, *blocks, end]
        structure = Structure(self._function)
        self._function.blocks = [
            structure.blocks[x] for x in structure.order if x != end.label.result
        ]
        self._function.blocks.append(end)
