"""Facts about one function's blocks and instructions."""

from ...builder import signed
from ...facts import BadInput
from ..binary.grammar import OPCODES, Op, values
from ..binary.markers import EXTENDED, LINE_OPS, debug_sets
from ..binary.module import EXITS, Function, Instruction
from . import memory as memory
from .composites import COMPOSITE_OPS, export_composite
from .context import Context
from .control_flow import MERGES, flow_of, graph_of, merge_of
from .operations import ALL_CHAINS, MEANINGS, Meaning, extended_meaning
from .refinements import MAY_TRAP_BY_OPERAND, may_trap, refined

_LABEL, _BRANCH = Op.Label, Op.Branch
_UNLISTED = frozenset({_LABEL, _BRANCH, *MERGES})
_FUSED = Op.FmaKHR  # It shares its op with GLSL's `Fma`, which may round twice.
_FUNCTION, _LOOP = values("FunctionControl"), values("LoopControl")
_FUNCTION_MARKS = {_FUNCTION.Inline: "inline", _FUNCTION.DontInline: "dont_inline"}
_SELECTION_MARKS = {values("SelectionControl").DontFlatten: "dont_flatten"}
_LOOP_MARKS = {_LOOP.Unroll: "unroll", _LOOP.DontUnroll: "dont_unroll"}
_ACCESSES = {
    Op.Load: memory.export_load,
    Op.Store: memory.export_store,
    Op.CopyMemory: memory.export_copy,
    **dict.fromkeys(ALL_CHAINS, memory.export_access_chain),
}


class FunctionExporter:
    """Making one numbers the function's instructions; `export` needs all functions numbered."""

    def __init__(self, context: Context, function: Function) -> None:
        self.context, self.function = context, function
        self.parameters = [p for p in function.parameters if p.op == Op.FunctionParameter]
        self.id = context.number([function.head, *self.parameters])
        self.last = self.id + len(self.parameters)
        self.choices: list[Instruction] = []
        self.blocks = {block.label.result: block for block in function.blocks}
        if not self.blocks:
            return
        context.current = function.head
        self.flow = flow_of(function, graph_of(function))
        code = []
        for label in self.flow.order:
            code.append(self.blocks[label].label)
            code += self.blocks[label].body
        self.code = [i for i in code if i.op not in LINE_OPS]
        if debug := debug_sets(context.module):
            self.code = [i for i in self.code if i.op not in EXTENDED or i.args[0] not in debug]
        self.last = context.number(self.code) + len(self.code) - 1

    def export(self, functions: dict[int, "FunctionExporter"]) -> None:
        if not self.blocks:
            return
        context, facts, ids = self.context, self.context.facts, self.context.ids
        self.functions = functions
        self.first_function = next(iter(functions.values())).id
        entry = ids[self.flow.order[0]]
        self.lasts = facts.add_function(self.id, self.last, self.flow, ids)
        self._mark(self.id, self.function.head.args[0], _FUNCTION_MARKS)
        for position, parameter in enumerate(self.parameters):
            context.current, id_ = parameter, context.ids[parameter.result]
            facts.parameter.append((id_, self.id, position))
            type_id = context.ids[parameter.type]
            facts.instruction.append((id_, entry, "parameter", "parameter", type_id))
            if parameter.type in context.declarations.pointers:
                memory.export_pointer(context, parameter.result, "parameter")
        self._export_code(entry)
        for label in self.flow.order:
            if (last := self.blocks[label].body[-1]).op != _BRANCH:
                context.current = last
                self._export_exit(ids[label], last)
        for choice in self.choices:
            context.current = choice
            for source in choice.args[1:] if choice.op == Op.Select else choice.args[::2]:
                row = (context.ids[choice.result], memory.deref_of(context, source).id)
                facts.pointer_source.append(row)

    def has_plain_calls(self) -> bool:
        """Not without a body, nor if an attribute may make a call copy what a pointer leads to."""
        declarations = self.context.declarations
        return bool(self.blocks) and not any(
            "FuncParamAttr" in declarations.decorations.get(parameter.result, ())
            for parameter in self.parameters
            if parameter.type in declarations.pointers
        )

    def _mark(self, id_: int, control: int, marks: dict[int, str]) -> None:
        if control:
            self.context.facts.add_marks(id_, (m for bit, m in marks.items() if control & bit))

    def _export_merge(self, label: int, id_: int, merge: Instruction) -> None:
        facts, ids, args = self.context.facts, self.context.ids, merge.args
        if merge.op == Op.SelectionMerge:
            facts.selection.append((ids[label], ids[args[0]]))
            self._mark(ids[label], args[1], _SELECTION_MARKS)
        elif label in self.flow.loop_ends:
            last = self.lasts[self.flow.loop_ends[label]]
            facts.loop_construct.append((ids[label], ids[args[0]], ids[args[1]], last, id_))
            self._mark(ids[label], args[2], _LOOP_MARKS)

    def _export_exit(self, block: int, last: Instruction) -> None:
        facts, ids, args = self.context.facts, self.context.ids, last.args
        if last.op == Op.BranchConditional:
            facts.branch.append((block, ids[args[0]], ids[args[1]], ids[args[2]]))
        elif last.op == Op.Switch:
            self._export_switch(block, last)
        else:
            facts.block_exit.append((block, EXITS.get(last.op, "return")))

    def _export_switch(self, block: int, switch: Instruction) -> None:
        facts, ids, args = self.context.facts, self.context.ids, switch.args
        facts.switch.append((block, ids[args[0]], ids[args[1]]))
        width = self.context.type_of(args[0]).width or 32
        for at in switch.layout.ids[2:]:
            bits = args[at - 2] | args[at - 1] << 32 if width > 32 else args[at - 1]
            bits = signed(bits) if bits >> 63 else bits & (1 << width) - 1
            facts.switch_case.append((block, bits, ids[args[at]]))

    def _export_code(self, entry: int) -> None:
        """Most of an export is spent in this loop, so it makes no call that it can do without."""
        context, start, first_function = self.context, self.id, self.first_function
        ids, decorations = context.ids, context.declarations.decorations
        instruction_rows, operand_rows = context.facts.instruction, context.facts.operand
        for id_, instruction in enumerate(self.code, entry):
            context.current, op = instruction, instruction.op
            if op in _UNLISTED:
                if op == _LABEL:
                    block, label = id_, instruction.result
                    is_reachable = label in self.flow.dominators
                elif op != _BRANCH and instruction is merge_of(self.blocks[label]):
                    self._export_merge(label, id_, instruction)
                continue
            has_literals = instruction.layout.literals
            operands = instruction.ids() if has_literals else instruction.args
            meaning = MEANINGS[op]
            if op in _ACCESSES:
                _ACCESSES[op](context, id_, instruction)
            elif not meaning.is_plain:
                meaning, operands = self._export_special(id_, instruction, meaning, operands)
            class_, is_decorated = meaning.class_, instruction.result in decorations
            if is_decorated or has_literals or op == _FUSED:
                self._export_modifiers(id_, instruction, is_decorated)
            may_differ = is_decorated or op in MAY_TRAP_BY_OPERAND
            if may_differ and class_ == "pure" and may_trap(context, instruction):
                class_ = "may_trap"
            type_id = ids[instruction.type] if instruction.type else 0
            instruction_rows.append((id_, block, meaning.op, class_, type_id))
            position, limit = 0, id_ if is_reachable else self.last + 1
            for operand in operands:
                value = ids[operand]
                if not (start <= value < limit or value < first_function):
                    self._check_late_operand(operand)
                operand_rows.append((id_, position, value))
                position += 1  # noqa: SIM113

    def _check_late_operand(self, operand: int) -> None:
        if self.context.definitions[operand].op in OPCODES and operand not in self.functions:
            raise BadInput(f"uses %{operand} where its definition does not reach")

    def _export_modifiers(self, id_: int, instruction: Instruction, is_decorated: bool) -> None:
        op = instruction.op
        if instruction.result and op != Op.Variable and (is_decorated or op not in EXTENDED):
            literals = [instruction.args[position] for position in instruction.layout.literals]
            decorations = self.context.declarations.decorations.get(instruction.result)
            text = f"{literals}{sorted(decorations.items())}" if decorations else str(literals)
            self.context.facts.modifiers.append((id_, text))

    def _export_special(
        self, id_: int, instruction: Instruction, meaning: Meaning, operands: list[int]
    ) -> tuple[Meaning, list[int]]:
        """Export what is particular to an instruction; return its meaning and value operands."""
        context, op = self.context, instruction.op
        is_pointer = instruction.type in context.declarations.pointers
        if op == Op.Variable:
            memory.export_variable(context, id_, instruction, self.id)
        elif op in (Op.BranchConditional, Op.Switch):
            operands = operands[:1]
        elif op == Op.Phi:
            self._export_phi(id_, instruction)
            operands = []
        elif op == Op.FunctionCall and self.functions[operands[0]].has_plain_calls():
            self._export_call(id_, self.functions[operands[0]], operands[1:])
            operands = operands[1:]
        elif op == Op.CopyObject and is_pointer:
            context.derefs[instruction.result] = memory.deref_of(context, operands[0])
            export_composite(context, id_, instruction)
        elif op != Op.Select or not is_pointer:
            return self._export_other(id_, instruction, meaning, operands)
        if is_pointer and op in (Op.Phi, Op.Select) and instruction.result not in context.derefs:
            memory.export_pointer(context, instruction.result, "choice")
            self.choices.append(instruction)
        return meaning, operands

    def _export_phi(self, id_: int, phi: Instruction) -> None:
        ids = self.context.ids
        for value, label in zip(phi.args[::2], phi.args[1::2], strict=True):
            self.context.facts.phi_input.append(
                (id_, ids[self.blocks[label].label.result], ids[value])
            )

    def _export_call(self, id_: int, callee: "FunctionExporter", arguments: list[int]) -> None:
        context, ids = self.context, self.context.ids
        context.facts.call.append((id_, callee.id))
        for parameter, value in zip(callee.parameters, arguments, strict=True):
            context.facts.argument.append((id_, ids[parameter.result], ids[value]))
            if parameter.type in context.declarations.pointers:
                context.deref_table.pass_to_call(ids[value], memory.deref_of(context, value))

    def _export_other(
        self, id_: int, instruction: Instruction, meaning: Meaning, operands: list[int]
    ) -> tuple[Meaning, list[int]]:
        context, op, args = self.context, instruction.op, instruction.args
        if op in EXTENDED:
            meaning = extended_meaning(context.module.instruction_sets[args[0]], args[1])
            operands = operands[1:]
        elif op in COMPOSITE_OPS:
            export_composite(context, id_, instruction)
        elif instruction.layout.familiar:
            meaning = refined(context, instruction, meaning)
        if op == Op.FunctionCall or not instruction.layout.familiar:
            meaning = Meaning(meaning.op, "effect", "unknown")
        if not instruction.layout.familiar:
            words = operands if instruction.layout.complete else args
            operands = [word for word in words if self._may_be_operand(word, id_)]
        if meaning.effect:
            context.facts.effect.append((id_, meaning.effect))
        if meaning.effect == "unknown":
            context.facts.unknown[meaning.op if op in EXTENDED else instruction.name] += 1
            # A function that it names may be called with anything.
            callbacks = (context.ids[word] for word in operands if word in self.functions)
            context.facts.marked.extend((callback, "exported") for callback in callbacks)
        memory.export_pointer_operands(context, id_, operands, meaning.pointers)
        return meaning, operands

    def _may_be_operand(self, word: int, id_: int) -> bool:
        definition = self.context.definitions.get(word)
        if definition is None or not self.context.type_id_of(word):
            return False
        value = self.context.ids[word]
        return value < self.first_function or self.id <= value < id_ or word in self.functions
