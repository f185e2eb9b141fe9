"""A SPIR-V module in memory, with all that is needed to write the same bytes again."""

import sys
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...flow import Flow
from .grammar import OPCODES, Op
from .layout import Layout, layout_of

MAGIC = 0x07230203
_NAMES = {op: f"Op{opcode.name}" for op, opcode in OPCODES.items()}


EXITS = {
    Op.Return: "return",
    Op.ReturnValue: "return",
    Op.Kill: "discard",
    Op.TerminateInvocation: "discard",
    Op.IgnoreIntersectionKHR: "halt",
    Op.TerminateRayKHR: "halt",
    Op.EmitMeshTasksEXT: "halt",
    Op.Unreachable: "unreachable",
}
TERMINATORS = frozenset({Op.Branch, Op.BranchConditional, Op.Switch, *EXITS})


class Instruction:
    """`type` and `result` are 0 where the opcode has none, or is not known."""

    __slots__ = ("args", "layout", "line", "op", "result", "scope", "type")

    def __init__(
        self, op: int, type_: int, result: int, args: list[int], layout: Layout | None = None
    ) -> None:
        self.op = op
        self.type = type_
        self.result = result
        self.args = args
        self.layout = layout or layout_of(op, args)
        self.line: Instruction | None = None  # The OpLine or DebugLine in force.
        self.scope: Instruction | None = None  # The DebugScope in force.

    @property
    def name(self) -> str:
        return _NAMES.get(self.op) or f"opcode {self.op}"

    def ids(self) -> list[int]:
        """The ids among its operands."""
        args = self.args
        return [args[position] for position in self.layout.ids]

    def become(self, op: int, args: list[int]) -> None:
        """Change the operation, and keep the result, type and line."""
        self.op, self.args, self.layout = op, args, layout_of(op, args)

    def __str__(self) -> str:
        name = _NAMES.get(self.op) or self.name
        operands = self.layout.template.format(*self.args)
        if self.type:
            return f"%{self.result} = {name} %{self.type}{operands}"
        return f"%{self.result} = {name}{operands}" if self.result else name + operands


@dataclass(eq=False)
class Block:
    label: Instruction
    body: list[Instruction] = field(default_factory=list)  # Ends with the terminator.
    before: list[Instruction] = field(default_factory=list)  # Line markers ahead of the label.


@dataclass(eq=False)
class Function:
    head: Instruction
    before: list[Instruction]  # What stands between the previous function and this one.
    parameters: list[Instruction] = field(default_factory=list)  # And line markers among them.
    blocks: list[Block] = field(default_factory=list)
    end: list[Instruction] = field(default_factory=list)  # Line markers, and OpFunctionEnd.
    # Most edits leave the edges alone, so their analysis is kept with the graph that it was of.
    last_flow: tuple[object, Flow] | None = None

    def instructions(self) -> Iterator[Instruction]:
        yield from self.before
        yield self.head
        yield from self.parameters
        for block in self.blocks:
            yield from block.before
            yield block.label
            yield from block.body
        yield from self.end


@dataclass(eq=False)
class Module:
    version: int
    generator: int
    bound: int
    schema: int
    byte_order: str
    globals: list[Instruction] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    trailer: list[Instruction] = field(default_factory=list)
    instruction_sets: dict[int, str] = field(default_factory=dict)
    # Instructions of which the grammar does not explain every word.
    obscure: list[Instruction] = field(default_factory=list)

    def instructions(self) -> Iterator[Instruction]:
        yield from self.globals
        for function in self.functions:
            yield from function.instructions()
        yield from self.trailer

    def to_bytes(self) -> bytes:
        words = array("I", [MAGIC, self.version, self.generator, self.bound, self.schema])
        for instruction in self.instructions():
            front = [word for word in (instruction.type, instruction.result) if word]
            words.append(1 + len(front) + len(instruction.args) << 16 | instruction.op)
            words.extend(front)
            words.extend(instruction.args)
        if self.byte_order != sys.byteorder:
            words.byteswap()
        return words.tobytes()
