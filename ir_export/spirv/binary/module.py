"""A SPIR-V module in memory, with all that is needed to write the same bytes again."""

import sys
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...flow import Flow
from .grammar import OPCODES, Op
from .layout import Layout, layout_of

MAGIC = 0x07230203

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
        return f"Op{OPCODES[self.op].name}" if self.op in OPCODES else f"opcode {self.op}"

    def ids(self) -> list[int]:
        """The ids among its operands."""
        args, found = self.args, []
        for position in self.layout.ids:
            found.append(args[position])
        return found

    def become(self, op: int, args: list[int]) -> None:
        """Change the operation, and keep the result, type and line."""
        self.op, self.args, self.layout = op, args, layout_of(op, args)

    def text(self) -> str:
        if self.type:
            return self.layout.template % (self.result, self.type, *self.args)
        return self.layout.template % ((self.result, *self.args) if self.result else (*self.args,))

    __str__ = text


@dataclass(eq=False, repr=False)
class Block:
    """A basic block."""

    label: Instruction
    body: list[Instruction] = field(default_factory=list)  # Ends with the terminator.
    before: list[Instruction] = field(default_factory=list)  # Line markers ahead of the label.


@dataclass(eq=False, repr=False)
class Function:
    """One that is only declared has no blocks."""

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


@dataclass(eq=False, repr=False)
class Module:
    """The words of the header, and the instructions in their order."""

    version: int
    generator: int
    bound: int
    schema: int
    byte_order: str
    globals: list[Instruction] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    trailer: list[Instruction] = field(default_factory=list)
    instruction_sets: dict[int, str] = field(default_factory=dict)
    has_markers: bool = False  # As it was read: some instruction may have a line or a scope.
    # Instructions of which the grammar does not explain every word, or where control goes.
    obscure: list[Instruction] = field(default_factory=list)

    def instructions(self) -> Iterator[Instruction]:
        yield from self.globals
        for function in self.functions:
            yield from function.instructions()
        yield from self.trailer

    def to_bytes(self) -> bytes:
        plain = [MAGIC, self.version, self.generator, self.bound, self.schema]
        for instruction in self.instructions():
            first_word, args = len(instruction.args) << 16 | instruction.op, instruction.args
            if instruction.type:
                plain += first_word + (3 << 16), instruction.type, instruction.result
            elif instruction.result:
                plain += first_word + (2 << 16), instruction.result
            else:
                plain.append(first_word + (1 << 16))
            plain += args
        words = array("I", plain)
        if self.byte_order != sys.byteorder:
            words.byteswap()
        return words.tobytes()
