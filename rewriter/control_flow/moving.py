"""Moves instructions, with the operands that they need, to an earlier block."""

from collections.abc import Container, Iterable

from ...ir_export.spirv.binary.module import Block, Instruction
from ..editing.decorations import OF_PLACE
from ..editing.editor import Editor
from ..editing.structure import tail_of


def with_operands(
    module: Editor, value: Instruction, among: Container[Instruction]
) -> list[Instruction]:
    """`value`, and all that it is computed from `among` these; each after its operands."""
    found: dict[Instruction, None] = {}
    pending = [(value, False)]
    while pending:
        instruction, is_ready = pending.pop()
        if is_ready:
            found[instruction] = None
        elif instruction in among and instruction not in found:
            pending.append((instruction, True))
            pending += [(module.definition(id_), False) for id_ in reversed(instruction.ids())]
    return list(found)


def move(
    module: Editor, instructions: list[Instruction], sources: Iterable[Block], target: Block
) -> None:
    for instruction in instructions:
        module.undecorate(instruction, OF_PLACE)
    moved = set(instructions)
    for block in sources:
        block.body = [instruction for instruction in block.body if instruction not in moved]
    target.body[tail_of(target) : tail_of(target)] = instructions
