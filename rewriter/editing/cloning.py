"""Copies of blocks, with ids of their own."""

from collections.abc import Iterable

from ...ir_export.spirv.binary.module import Block, Instruction
from .editor import Editor


def clone_blocks(module: Editor, blocks: Iterable[Block], ids: dict[int, int]) -> list[Block]:
    """`ids` maps old ids to new, and gains the rest. What it has already is not copied."""
    given = set(ids)
    bodies = [(b.label, [i for i in b.body if i.result not in given]) for b in blocks]
    for label, body in bodies:
        ids.update((i.result, module.new_id()) for i in (label, *body) if i.result)
    return [
        Block(clone(module, label, ids), [clone(module, i, ids) for i in body])
        for label, body in bodies
    ]


def clone(module: Editor, original: Instruction, ids: dict[int, int]) -> Instruction:
    args = original.args.copy()
    for position in original.layout.ids:
        args[position] = ids.get(args[position], args[position])
    result = ids.get(original.result, 0)
    copy = Instruction(original.op, original.type, result, args, original.layout)
    copy.line, copy.scope = original.line, original.scope
    module.originals[copy] = module.original(original)
    if result:
        module.declared.describe_like(result, original.result)
    return module.adopt(copy)


def size_of(module: Editor, blocks: Iterable[Block]) -> int:
    """In instructions, debug information aside."""
    return sum(1 + len(module.without_notes(block.body)) for block in blocks)
