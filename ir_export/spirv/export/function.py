"""Facts about one function's blocks and instructions."""

from ...builder import signed
from ...facts import BadInput
from ..binary.grammar import OPCODES, Op, values
from ..binary.markers import LINE_OPS, debug_sets
from ..binary.module import EXITS, Function, Instruction
from . import memory as memory
from .composites import COMPOSITE_OPS, export_composite
from .context import Context
from .control_flow import MERGES, flow_of, graph_of, merge_of
from .operations import ALL_CHAINS, Meaning, extended_meaning, meaning_of
from .refinements import may_trap, refined

_UNLISTED = frozenset({Op.Branch, *MERGES})
_EXTENDED = frozenset({Op.ExtInst, Op.ExtInstWithForwardRefsKHR})
_FUNCTION, _LOOP = values("FunctionControl"), values("LoopControl")
_FUNCTION_MARKS = {_FUNCTION.Inline: "inline", _FUNCTION.DontInline: "dont_inline"}
_SELECTION_MARKS = {values("SelectionControl").DontFlatten: "dont_flatten"}
_LOOP_MARKS = {_LOOP.Unroll: "unroll", _LOOP.DontUnroll: "dont_unroll"}
# Most instructions are of these, which need nothing beyond their operands.
_PLAIN = {
    op: meaning_of(op)
    for op, opcode in OPCODES.items()
    if opcode.group in ("Arithmetic", "Bit", "Relational_and_Logical")
    and op != Op.Select
    and meaning_of(op).class_ in ("pure", "may_trap")
}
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
        self.bodies: dict[int, list[Instruction]] = {}
        self.choices: list[Instruction] = []
        if not function.blocks:
            return
        context.current = function.head
        self.blocks = {block.label.result: block for block in function.blocks}
        self.flow = flow_of(function, graph_of(function))
        debug = debug_sets(context.module)
        for label in self.flow.order:
            block = self.blocks[label]
            body = [i for i in block.body if i.op not in LINE_OPS]
            if debug:
                body = [i for i in body if i.op not in _EXTENDED or i.args[0] not in debug]
            self.bodies[label] = body
            self.last = context.number([block.label, *body]) + len(body)

    def export(self, functions: dict[int, "FunctionExporter"]) -> None:
        if not self.bodies:
            return
        context, facts = self.context, self.context.facts
        self.functions = functions
        entry = context.ids[self.flow.order[0]]
        self.lasts = facts.add_function(self.id, self.last, self.flow, context.ids)
        self._mark(self.id, self.function.head.args[0], _FUNCTION_MARKS)
        for position, parameter in enumerate(self.parameters):
            context.current, id_ = parameter, context.ids[parameter.result]
            facts.parameter.append((id_, self.id, position))
            type_id = context.ids[parameter.type]
            facts.instruction.append((id_, entry, "parameter", "parameter", type_id))
            if parameter.type in context.declarations.pointers:
                memory.export_pointer(context, parameter.result, "parameter")
        for label, body in self.bodies.items():
            self._export_body(context.ids[label], body, label in self.flow.dominators)
            self._export_block(label, body)
        for choice in self.choices:
            context.current = choice
            for source in choice.args[1:] if choice.op == Op.Select else choice.args[::2]:
                row = (context.ids[choice.result], memory.deref_of(context, source).id)
                facts.pointer_source.append(row)

    def has_plain_calls(self) -> bool:
        """Not without a body, nor if an attribute may make a call copy what a pointer leads to."""
        declarations = self.context.declarations
        return bool(self.bodies) and not any(
            "FuncParamAttr" in declarations.decorations.get(parameter.result, ())
            for parameter in self.parameters
            if parameter.type in declarations.pointers
        )

    def _mark(self, id_: int, control: int, marks: dict[int, str]) -> None:
        self.context.facts.marked.extend((id_, m) for bit, m in marks.items() if control & bit)

    def _export_block(self, label: int, body: list[Instruction]) -> None:
        facts, ids = self.context.facts, self.context.ids
        block, last = ids[label], body[-1]
        if last.op == Op.Branch:
            pass
        elif last.op == Op.BranchConditional:
            facts.branch.append((block, ids[last.args[0]], ids[last.args[1]], ids[last.args[2]]))
        elif last.op == Op.Switch:
            self._export_switch(block, last)
        else:
            facts.block_exit.append((block, EXITS.get(last.op, "return")))
        merge = merge_of(self.blocks[label])
        if merge and merge.op == Op.SelectionMerge:
            facts.selection.append((block, ids[merge.args[0]]))
            self._mark(block, merge.args[1], _SELECTION_MARKS)
        elif merge and label in self.flow.loop_ends:
            end = self.flow.loop_ends[label]
            targets = (ids[merge.args[0]], ids[merge.args[1]])
            extent = (self.lasts[end], block + 1 + body.index(merge))
            facts.loop_construct.append((block, *targets, *extent))
            self._mark(block, merge.args[2], _LOOP_MARKS)

    def _export_switch(self, block: int, switch: Instruction) -> None:
        facts, ids, args = self.context.facts, self.context.ids, switch.args
        facts.switch.append((block, ids[args[0]], ids[args[1]]))
        width = self.context.type_of(args[0]).width or 32
        for at in switch.layout.ids[2:]:
            bits = args[at - 2] | args[at - 1] << 32 if width > 32 else args[at - 1]
            bits = signed(bits) if bits >> 63 else bits & (1 << width) - 1
            facts.switch_case.append((block, bits, ids[args[at]]))

    def _export_body(self, block: int, body: list[Instruction], reachable: bool) -> None:
        context = self.context
        ids, decorations = context.ids, context.declarations.decorations
        add_instruction = context.facts.instruction.append
        add_operand = context.facts.operand.append
        first_function = self.functions[next(iter(self.functions))].id
        start = self.id
        for id_, instruction in enumerate(body, block + 1):
            op = instruction.op
            if op in _UNLISTED:
                continue
            context.current = instruction
            literals = instruction.layout.literals
            operands = instruction.ids() if literals else instruction.args
            if op in _PLAIN:
                meaning = _PLAIN[op]
            elif op in _ACCESSES:
                _ACCESSES[op](context, id_, instruction)
                meaning = meaning_of(op)
            else:
                meaning, operands = self._export_special(id_, instruction, operands)
            class_ = meaning.class_
            if class_ == "pure" and may_trap(context, instruction):
                class_ = "may_trap"
            type_id = ids[instruction.type] if instruction.type else 0
            add_instruction((id_, block, meaning.op, class_, type_id))
            limit = id_ if reachable else self.last + 1
            for position, operand in enumerate(operands):
                value = ids[operand]
                if value >= limit or first_function <= value < start:
                    self._check_late_operand(operand)
                add_operand((id_, position, value))
            result = instruction.result
            if result and (result in decorations or (literals and op not in _EXTENDED)):
                self._export_modifiers(id_, instruction)

    def _check_late_operand(self, operand: int) -> None:
        if self.context.definitions[operand].op in OPCODES and operand not in self.functions:
            raise BadInput(f"uses %{operand} where its definition does not reach")

    def _export_modifiers(self, id_: int, instruction: Instruction) -> None:
        if instruction.op != Op.Variable:
            literals = [instruction.args[position] for position in instruction.layout.literals]
            decorations = self.context.declarations.decorations.get(instruction.result)
            text = f"{literals}{sorted(decorations.items())}" if decorations else str(literals)
            self.context.facts.modifiers.append((id_, text))

    def _export_special(
        self, id_: int, instruction: Instruction, operands: list[int]
    ) -> tuple[Meaning, list[int]]:
        """Export what is particular to an instruction; return its meaning and value operands."""
        context, op = self.context, instruction.op
        meaning = meaning_of(op)
        is_pointer = instruction.type in context.declarations.pointers
        if op == Op.Variable:
            memory.export_variable(context, instruction, self.id)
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
        if op in _EXTENDED:
            meaning = extended_meaning(context.module.instruction_sets[args[0]], args[1])
            operands = operands[1:]
        elif op in COMPOSITE_OPS:
            export_composite(context, id_, instruction)
        elif instruction.layout.familiar:
            meaning = refined(context, instruction, meaning)
        if op == Op.FunctionCall or not instruction.layout.familiar:
            meaning = Meaning(meaning.op, "effect", "unknown")
        if not instruction.layout.complete:
            operands = [word for word in args if self._may_be_operand(word, id_)]
        if meaning.effect:
            context.facts.effect.append((id_, meaning.effect))
        if meaning.effect == "unknown":
            context.facts.unknown[meaning.op if op in _EXTENDED else instruction.name] += 1
            # A function that it names may be called with anything.
            callbacks = (context.ids[word] for word in operands if word in self.functions)
            context.facts.marked.extend((callback, "exported") for callback in callbacks)
        memory.export_pointer_operands(context, id_, operands, meaning.pointers)
        return meaning, operands

    def _may_be_operand(self, word: int, id_: int) -> bool:
        definition = self.context.definitions.get(word)
        if definition is None or not self.context.type_id_of(word):
            return False
        value, first_function = (
            self.context.ids[word],
            self.functions[next(iter(self.functions))].id,
        )
        return value < first_function or self.id <= value < id_ or word in self.functions
