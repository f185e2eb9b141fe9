"""Puts a callee's body in the place of a call."""

from ....ir_export.spirv.binary.grammar import Op
from ....ir_export.spirv.binary.markers import debug_name
from ....ir_export.spirv.binary.module import TERMINATORS, Block, Function, Instruction
from ....ir_export.spirv.export.control_flow import merge_of
from ....ir_export.spirv.export.operations import VARIABLES
from ...control_flow.lcssa import Lcssa
from ...control_flow.phis import rename_predecessors
from ...editing.cloning import clone, clone_blocks
from ...editing.debug_info import InlinedScopes
from ...editing.declared import DECORATION
from ...editing.editor import Editor
from ...editing.structure import jump, phis_of
from ...registry import Facts
from .single_exit import with_single_exit


class Inliner:
    """Works from the top down, so that each instruction is copied once, to where it ends up."""

    READS = ("block_local", *Lcssa.READS)

    def __init__(self, module: Editor, facts: Facts) -> None:
        self._module, self._lcssa = module, Lcssa(module, facts)
        self._block_local = {module.at(id_) for (id_,) in facts["block_local"]}
        self._templates: dict[Function, Function | None] = {}
        #: The callee of each call that is to go, as is each copy of that call.
        self.chosen: dict[Instruction, Function] = {}
        self._terminators: dict[int, Instruction] = {}

    def choose(self, call: Instruction, callee: Function) -> bool:
        """Return whether it can be inlined."""
        if callee not in self._templates:
            self._templates[callee] = with_single_exit(self._lcssa, callee)
        if template := self._templates[callee]:
            self.chosen[call] = template
        return bool(template)

    def inline(self, caller: Function) -> None:
        """Expand the chosen calls, and those within them. Do a function's callers before it."""
        module, self._terminators = self._module, {}
        pending = self._in_a_row(caller.blocks)[::-1]
        blocks: list[Block] = []
        variables: list[Instruction] = []
        homes: dict[int, Block] = {}  # Of the values that are local to their block.
        while pending:
            instruction = pending.pop()
            if instruction.op == Op.Label:
                blocks.append(Block(instruction))
            elif instruction.op in VARIABLES:
                variables.append(instruction)
            elif callee := self._callee(instruction):
                pending += reversed(self._body_for(instruction, callee))
            else:
                if self._block_local:
                    self._make_operands_again(instruction, blocks[-1], homes)
                blocks[-1].body.append(instruction)
        blocks[0].body[:0] = variables
        labels = {block.body[-1]: block.label.result for block in blocks}
        rename_predecessors(blocks, {old: labels[last] for old, last in self._terminators.items()})
        caller.blocks = blocks
        module.touched.add(caller)

    def _callee(self, call: Instruction) -> Function | None:
        return self.chosen.get(self._module.original(call)) if call.op == Op.FunctionCall else None

    def _in_a_row(self, blocks: list[Block]) -> list[Instruction]:
        row: list[Instruction] = []
        for block in blocks:
            body, marker = block.body, merge_of(block)
            if body and body[-1].op in TERMINATORS:
                self._terminators[block.label.result] = body[-1]
            if marker and marker.op == Op.LoopMerge and any(map(self._callee, body)):
                # The header keeps its phis and its merge instruction, and nothing else.
                phis, label = list(phis_of(block)), self._module.new_block().label
                rest = [i for i in body[len(phis) :] if i is not marker]
                body = [*phis, marker, jump(label.result), label, *rest]
                if marker.args[1] == block.label.result:
                    marker.args[1] = label.result
            row += (block.label, *body)
        return row

    def _make_operands_again(
        self, user: Instruction, block: Block, homes: dict[int, Block]
    ) -> None:
        """Those that are local to another block, now that a call has come between."""
        module = self._module
        for position in user.layout.ids:
            if homes.get(value := module.resolve(user.args[position]), block) is not block:
                again = clone(module, module.definition(value), {value: module.new_id()})
                self._make_operands_again(again, block, homes)
                block.body.append(again)
                user.args[position] = again.result
        if module.original(user) in self._block_local:
            homes[user.result] = block

    def _body_for(self, call: Instruction, callee: Function) -> list[Instruction]:
        """It starts with no label, and ends with no terminator."""
        module = self._module
        arguments = map(module.resolve, call.args[1:])
        ids = {p.result: value for p, value in zip(callee.parameters, arguments, strict=True)}
        for parameter, value in ids.items():
            if value not in module.declared.definitions:
                module.declared.decorate_like(value, parameter, [DECORATION.NonUniform])
        blocks = clone_blocks(module, callee.blocks, ids)
        end = blocks[-1].body.pop()
        if end.op == Op.ReturnValue:
            module.substitute(call.result, end.args[0])
        body = self._in_a_row(blocks)[1:]
        if module.has_notes:
            scopes = InlinedScopes(module.declared, call)
            body = [i for i in body if debug_name(module.code, i) != "DebugFunctionDefinition"]
            for instruction in body:
                instruction.scope = scopes(instruction.scope)
        variables = [i for i in blocks[0].body if i.op in VARIABLES]
        return [store for variable in variables for store in self._adopt_variable(variable)] + body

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
