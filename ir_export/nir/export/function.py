"""Facts about one function's blocks and instructions."""

from dataclasses import dataclass

from ...derefs import Deref
from ...facts import BadInput
from ...flow import analyse_flow
from ..read.shader import Block, Function, Instruction
from ..semantics.booleans import LOGIC
from ..semantics.calls import Calls, parameter_index
from ..semantics.intrinsics import SYSTEM_VALUE, intrinsic_meaning
from ..semantics.opcodes import Meaning, alu_meaning, texture_meaning, unknown
from .accesses import mark_access
from .context import Context
from .lowered import LoweredMemory
from .pointers import Pointers
from .variables import Variables

_FUNCTION_MARKS = {"(inline)": "inline", "(noinline)": "dont_inline"}
_EXACT = ("exact", "no-contract")


@dataclass
class Tools:
    """What the exporters of a shader's functions share."""

    context: Context
    variables: Variables
    pointers: Pointers
    memory: LoweredMemory
    calls: Calls


class FunctionExporter:
    def __init__(self, tools: Tools, function: Function) -> None:
        self.tools, self.context, self.function = tools, tools.context, function
        self.id = 0
        self.parameters: list[int] = []
        self.pointer_parameters: dict[int, Deref] = {}
        self.calls: list[Instruction] = []
        self._phis: list[Instruction] = []
        self._markers: dict[int, int] = {}
        blocks = function.blocks
        number = {block: index for index, block in enumerate(blocks)}
        graph = {number[b]: [number[s] for s in dict.fromkeys(b.successors)] for b in blocks}
        self._flow = analyse_flow(graph, {}, {})
        # Without gotos the printed order is the one that the rules need, and all cycles are loops.
        if not function.has_gotos:
            self._flow.order, self._flow.regular = list(graph), True

    def export(self) -> None:
        context, function, facts = self.context, self.function, self.context.facts
        self.id = context.function = context.place(function.text, function.line)
        self.parameters = [facts.code_ids.take() for _ in range(function.parameters)]
        for index in self._flow.order:
            self._export_body(index, function.blocks[index])
        ids = {index: block.id for index, block in enumerate(function.blocks)}
        facts.add_function(self.id, facts.code_ids.next - 1, self._flow, ids)
        for index in self._flow.order:
            self._export_exit(index, function.blocks[index])
        for phi in self._phis:
            self._export_inputs(phi)
        facts.name.append((self.id, function.name.partition("(")[0]))
        for word, mark in _FUNCTION_MARKS.items():
            if word in function.text:
                context.mark(self.id, mark)
        for value in function.instructions() if function.value_names else ():
            name = function.value_names.get(value.name)
            if name and value.id and not self.tools.pointers.deref_of(value):
                facts.name.append((value.id, name))

    def _export_declarations(self) -> None:
        context, function = self.context, self.function
        casts = self.tools.calls.pointer_parameters(function)
        loads = {
            parameter_index(i): i for i in function.instructions() if i.form.op == "load_param"
        }
        for position, id_ in enumerate(self.parameters):
            name, type_ = f"parameter {position}", context.types.pointer
            if cast := casts.get(position):
                root = self.tools.pointers.root(id_, "parameter", cast.mode, cast.type_name, name)
                self.pointer_parameters[position] = root
            elif position in loads:
                type_ = context.type_of(loads[position])
            context.listed(id_, name, function.line)
            context.facts.parameter.append((id_, self.id, position))
            row = (id_, context.block, "parameter", "parameter", type_.id)
            context.facts.instruction.append(row)
        for declaration in function.variables:
            self.tools.variables.declare(declaration)

    # ---- Blocks

    def _export_body(self, index: int, block: Block) -> None:
        context = self.context
        text = f"{block.label} = block" if block.label else "block"
        block.id = context.block = context.place(text, block.line)
        if index == 0:
            self._export_declarations()
        *body, last = block.body
        for instruction in body:
            context.line = instruction.line
            self._export_instruction(instruction)
        if loop := block.loop:
            self._markers[index] = context.place(loop.text, loop.line)
        context.line = last.line
        if last.form.kind == "jump":
            last.id = context.place(last.text or "jump", last.line)
        else:
            last.id = context.emit(last.text, last.form.op, "control", 0, context.values(last))

    def _export_exit(self, index: int, block: Block) -> None:
        facts, last = self.context.facts, block.body[-1]
        if last.form.op == "branch":
            if_true, if_false = block.successors
            facts.branch.append((block.id, last.sources[0].id, if_true.id, if_false.id))
        elif last.form.kind == "control":
            facts.block_exit.append((block.id, last.form.op))
            if last.form.op == "discard":
                facts.effect.append((last.id, "discard"))
        if block.merge:
            facts.selection.append((block.id, block.merge.id))
            if "don't flatten" in last.text:
                self.context.mark(block.id, "dont_flatten")
        if (loop := block.loop) and index in self._flow.dominators:
            extent = (loop.merge.id - 1, self._markers[index])
            facts.loop_construct.append((block.id, loop.merge.id, loop.resume.id, *extent))
            if "unroll" in loop.text:
                self.context.mark(block.id, "dont_unroll" if "don't" in loop.text else "unroll")

    def _export_inputs(self, phi: Instruction) -> None:
        context = self.context
        context.line = phi.line
        for label, value in zip(phi.labels, context.values(phi), strict=True):
            context.facts.phi_input.append((phi.id, self.function.ends[label].id, value))
        self.tools.pointers.use(phi, phi.sources, "")

    # ---- Instructions

    def _export_instruction(self, instruction: Instruction) -> None:
        form = instruction.form
        if instruction.takes:
            self._export_copy(instruction, instruction.takes)
        elif form.kind == "alu":
            self._export_alu(instruction)
        elif form.kind == "intrinsic":
            self._export_intrinsic(instruction)
        elif form.kind == "deref":
            self.tools.pointers.export_deref(instruction)
        elif form.kind == "phi":
            self.context.emit_as(instruction, "phi", "phi", [])
            self._phis.append(instruction)
        elif form.kind == "texture":
            self._export_as(instruction, texture_meaning(form))
        elif instruction in self.tools.calls.callees:
            self.context.emit_as(instruction, "call", "call", self.context.values(instruction))
            self.calls.append(instruction)
        elif form.kind == "call":
            self._export_as(instruction, unknown(form.op))
        else:
            self.context.value(instruction)

    def _export_as(self, instruction: Instruction, meaning: Meaning) -> None:
        context, form = self.context, instruction.form
        operands = context.values(instruction)
        id_ = context.emit_as(instruction, meaning.op, meaning.class_, operands, form.detail)
        for effect in meaning.effects:
            context.facts.effect.append((id_, effect))
            if effect == "unknown":
                context.facts.unknown[form.op] += 1
        self.tools.pointers.use(instruction, instruction.sources, meaning.pointers)

    def _export_alu(self, instruction: Instruction) -> None:
        form = instruction.form
        meaning = alu_meaning(form.op)
        if instruction.width == 1 and form.op in LOGIC:
            meaning = meaning._replace(op=LOGIC[form.op])
        elif form.op.startswith("b2i") and instruction.sources[0].width > 1:
            meaning = meaning._replace(op=form.op)  # It is no plain extension of ~0.
        self._export_as(instruction, meaning)
        if "!" in form.detail or instruction.comment.startswith(_EXACT):
            self.context.mark(instruction.id, "no_contraction")

    def _export_copy(self, copy: Instruction, takes: list[tuple[int, int]]) -> None:
        sources = self.context.values(copy)
        if len(sources) > 1:
            op = "construct"
        elif takes == [(0, component) for component in range(copy.sources[0].components)]:
            op = "copy"
        else:
            op = "shuffle" if len(takes) > 1 else "extract"
        id_ = self.context.emit_as(copy, op, "pure", sources, str(takes) if op != "copy" else "")
        rows = self.context.facts.takes_component
        for component, (position, picked) in enumerate(takes):
            rows.append((id_, component, sources[position], picked))
        self.tools.pointers.use(copy, copy.sources, "")

    def _export_intrinsic(self, instruction: Instruction) -> None:
        tools, op = self.tools, instruction.form.op
        if handler := tools.pointers.handlers.get(op):
            handler(instruction)
        elif instruction in tools.memory.accesses:
            tools.memory.export(instruction)
            tools.pointers.use(instruction, instruction.sources, "")
        elif op == "load_param":
            self._export_parameter_load(instruction)
        elif not instruction.sources and op.startswith("load_") and SYSTEM_VALUE.fullmatch(op, 5):
            root = tools.variables.system_value(instruction)
            load = self.context.emit_as(instruction, "load", "read", [root.id])
            self.context.derefs.load(load, root)
        else:
            self._export_as(instruction, intrinsic_meaning(op))
            mark_access(self.context, instruction)

    def _export_parameter_load(self, load: Instruction) -> None:
        context, position = self.context, parameter_index(load)
        if not 0 <= position < len(self.parameters):
            raise BadInput("the function has no such parameter")
        parameter = self.parameters[position]
        if root := self.pointer_parameters.get(position):
            load.id = context.emit(
                load.text, "deref", "pure", context.types.pointer.id, [parameter]
            )
            self.tools.pointers.stand_for(load, root)
        else:
            context.emit_as(load, "copy", "pure", [parameter])
            context.facts.takes_component.extend(
                (load.id, component, parameter, component) for component in range(load.components)
            )
