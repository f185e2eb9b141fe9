"""Where each component of a copy, extract, insert, construct or shuffle comes from."""

from ...value_types import Type
from ..binary.grammar import Op
from ..binary.module import Instruction
from .context import Context

COMPOSITE_OPS = frozenset(
    {
        Op.CopyObject,
        Op.CopyLogical,
        Op.CompositeExtract,
        Op.CompositeInsert,
        Op.CompositeConstruct,
        Op.VectorShuffle,
    }
)


def export_composite(context: Context, id_: int, instruction: Instruction) -> None:
    type_, ids = context.declarations.type_of(instruction.type), context.ids
    rows = context.facts.takes_component
    if type_.is_flat:
        sources = _sources(context, instruction, type_)
        if len(sources) == type_.components:
            for component, (source, source_component) in enumerate(sources):
                if source:
                    rows.append((id_, component, ids[source], source_component))
    elif instruction.op == Op.CopyObject:
        rows.append((id_, 0, ids[instruction.args[0]], 0))


def _sources(context: Context, instruction: Instruction, type_: Type) -> list[tuple[int, int]]:
    """One pair for each component, with source 0 where it is undefined; or too few."""
    op, args = instruction.op, instruction.args
    types = []
    for position in instruction.layout.ids:
        types.append(context.type_of(args[position]))
        if not types[-1].is_flat:
            return []
    if op == Op.CompositeExtract:
        first = _offset(types[0], args[1:])
        return [(args[0], component) for component in range(first, first + type_.components)]
    if op == Op.CompositeInsert:
        first, count = _offset(type_, args[2:]), types[0].components
        return [
            (args[0], at - first) if first <= at < first + count else (args[1], at)
            for at in range(type_.components)
        ]
    if op == Op.VectorShuffle:
        left, right = types[0].components, types[1].components
        return [
            (args[0], at) if at < left else (args[1] if at < left + right else 0, at - left)
            for at in args[2:]
        ]
    parts = zip(args, types, strict=True)
    return [(value, component) for value, own in parts for component in range(own.components)]


def _offset(type_: Type, path: list[int]) -> int:
    first = 0
    for position in path:
        if position >= type_.length:
            raise IndexError(position)
        type_, offset, _ = type_.part(position)
        first += offset
    return first
