"""Puts a callee's body in the place of a call."""

from ....ir_export.spirv.binary.grammar import Op
from ....ir_export.spirv.binary.markers import debug_name
from ....ir_export.spirv.binary.module import Block, Function, Instruction
from ....ir_export.spirv.export.control_flow import merge_of, successors
from ....ir_export.spirv.export.operations import VARIABLES
from ...control_flow.lcssa import Lcssa
from ...control_flow.phis import rename_predecessor
from ...editing.cloning import clone, clone_blocks
from ...editing.debug_info import InlinedScopes
from ...editing.declared import DECORATION
from ...editing.editor import Editor
from ...editing.structure import jump, phis_of
from ...registry import Facts
from .single_exit import with_single_exit


class Inliner:
    """A callee must not change once it has been inlined."""

    READS = ("block_local", *Lcssa.READS)

    def __init__(self, module: Editor, facts: Facts) -> None:
        self._module, self._lcssa = module, Lcssa(module, facts)
        self._block_local = {module.at(id_) for (id_,) in facts["block_local"]}
        self._templates: dict[Function, Function] = {}

    def prepare(self, callee: Function) -> bool:
        """Return whether it can be inlined."""
        if callee not in self._templates and (template := with_single_exit(self._lcssa, callee)):
            self._templates[callee] = template
        return callee in self._templates

    def inline(self, caller: Function, callees: dict[Instruction, Function]) -> None:
        """`callees` has the prepared callee of each call that is to go."""
        blocks = {block.label.result: block for block in caller.blocks}
        result: list[Block] = []
        variables: list[Instruction] = []
        for block in caller.blocks:
            if callees.keys().isdisjoint(block.body):
                result.append(block)
                continue
            pieces = self._expand(block, callees, variables)
            for target in successors(pieces[-1]):
                rename_predecessor(blocks[target], block.label.result, pieces[-1].label.result)
            result += pieces
        result[0].body[:0] = variables
        caller.blocks = result
        self._module.touched.add(caller)

    def _expand(
        self, block: Block, callees: dict[Instruction, Function], variables: list[Instruction]
    ) -> list[Block]:
        module, body, marker = self._module, block.body, merge_of(block)
        pieces, block.body = [block], []
        if marker and marker.op == Op.LoopMerge:
            # The header keeps its phis and its merge instruction, and nothing else.
            phis = list(phis_of(Block(block.label, body)))
            pieces.append(module.new_block())
            block.body = [*phis, marker, jump(pieces[1].label.result)]
            body = [i for i in body[len(phis) :] if i is not marker]
            if marker.args[1] == block.label.result:
                marker.args[1] = pieces[1].label.result
        samplers: dict[int, tuple[Instruction, Block]] = {}
        for instruction in body:
            self._sample_again(instruction, pieces[-1], samplers)
            if instruction not in callees:
                pieces[-1].body.append(instruction)
                continue
            entry, *rest = self._body_for(instruction, callees[instruction], variables)
            pieces[-1].body += entry.body
            targets = successors(entry) if rest else []
            for later in rest:
                if later.label.result in targets:
                    rename_predecessor(later, entry.label.result, pieces[-1].label.result)
            pieces += rest
        return pieces

    def _sample_again(
        self, user: Instruction, block: Block, samplers: dict[int, tuple[Instruction, Block]]
    ) -> None:
        """A sampled image must be made in the block that uses it."""
        for position in user.layout.ids if samplers else ():
            original, home = samplers.get(user.args[position], (user, block))
            if home is not block:
                block.body.append(
                    clone(self._module, original, {original.result: self._module.new_id()})
                )
                user.args[position] = block.body[-1].result
        if user in self._block_local:
            samplers[user.result] = (user, block)

    def _body_for(
        self, call: Instruction, callee: Function, variables: list[Instruction]
    ) -> list[Block]:
        """The last block has no terminator, and the first is to lose its label."""
        module = self._module
        ids = {p.result: value for p, value in zip(callee.parameters, call.args[1:], strict=True)}
        for parameter, value in ids.items():
            if value not in module.declared.definitions:
                module.declared.decorate_like(value, parameter, [DECORATION.NonUniform])
        blocks = clone_blocks(module, self._templates[callee].blocks, ids)
        end = blocks[-1].body.pop()
        if end.op == Op.ReturnValue:
            module.substitute(call.result, end.args[0])
        if module.has_notes:
            scopes = InlinedScopes(module.declared, call)
            for block in blocks:
                block.body = [
                    i for i in block.body if debug_name(module.code, i) != "DebugFunctionDefinition"
                ]
                for instruction in block.body:
                    instruction.scope = scopes(instruction.scope)
        own = [i for i in blocks[0].body if i.op in VARIABLES]
        stores = [store for variable in own for store in self._adopt_variable(variable)]
        variables += own
        blocks[0].body = stores + [i for i in blocks[0].body if i.op not in VARIABLES]
        return blocks

    def _adopt_variable(self, variable: Instruction) -> list[Instruction]:
        """Make a callee's variable fit for the caller. Return the store that initialises it."""
        declared = self._module.declared
        # The callee's promise says nothing of the caller's pointers.
        for decoration in declared.decorations.get(variable.result, ()):
            if decoration.args[1] == DECORATION.RestrictPointer:
                decoration.args[1] = DECORATION.AliasedPointer
        if declared.has(variable.result, DECORATION.NonWritable):
            return []
        at = 1 if variable.op == Op.Variable else 2
        values = variable.args[at:]
        variable.become(variable.op, variable.args[:at])
        return [self._module.make(Op.Store, 0, [variable.result, v], variable) for v in values]
