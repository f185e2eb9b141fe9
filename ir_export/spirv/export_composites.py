"""Where each component of a copy, extract, insert, construct or shuffle comes from."""

from collections.abc import Iterator

from ..value_types import Type
from .context import Context
from .grammar import Op
from .module import Instruction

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
    rows = context.facts["takes_component"]
    if type_.is_flat:
        sources = list(_sources(context, instruction, type_))
        if len(sources) == type_.components:
            for component, (source, source_component) in enumerate(sources):
                if source:
                    rows.append((id_, component, ids[source], source_component))
    elif instruction.op == Op.CopyObject:
        rows.append((id_, 0, ids[instruction.args[0]], 0))


def _sources(context: Context, instruction: Instruction, type_: Type) -> Iterator[tuple[int, int]]:
    """One pair for each component, with source 0 where it is undefined; or too few."""
    op, args = instruction.op, instruction.args
    if not all(context.type_of(value).is_flat for value in instruction.ids()):
        return
    if op == Op.CompositeExtract:
        first = _offset(context.type_of(args[0]), args[1:])
        yield from ((args[0], first + component) for component in range(type_.components))
    elif op == Op.CompositeInsert:
        first, count = _offset(type_, args[2:]), context.type_of(args[0]).components
        for component in range(type_.components):
            inserted = first <= component < first + count
            yield (args[0], component - first) if inserted else (args[1], component)
    elif op == Op.VectorShuffle:
        left, right = (context.type_of(value).components for value in args[:2])
        for picked in args[2:]:
            if picked < left:
                yield args[0], picked
            else:
                yield (args[1] if picked < left + right else 0), picked - left
    else:
        for part in args:
            yield from ((part, component) for component in range(context.type_of(part).components))


def _offset(type_: Type, path: list[int]) -> int:
    first = 0
    for position in path:
        if position >= type_.length:
            raise IndexError(position)
        type_, offset, _ = type_.part(position)
        first += offset
    return first
