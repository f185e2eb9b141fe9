"""Finds the one instruction that puts a value together from components of others."""

from collections.abc import Sequence
from typing import NamedTuple

from ....ir_export.spirv.binary.grammar import Op
from ...editing.editor import Editor


class Component(NamedTuple):
    source: int
    at: int


Recipe = tuple[int, list[int]]


def gather(module: Editor, type_: int, components: Sequence[Component]) -> Recipe | None:
    """An opcode and its operands. `OpCopyObject` says that a value at hand will do."""
    if found := _at_hand(module, type_, components):
        return Op.CopyObject, [found]
    source, first = components[0]
    is_run = _is_run(components, source, first)
    if is_run and (path := module.declared.path(module.type_of(source), first, type_)):
        return Op.CompositeExtract, [source, *path]
    if module.declared.kind(type_) != Op.TypeVector:
        return _of_parts(module, type_, components)
    return (
        _concatenation(module, type_, components)
        or _shuffle(module, type_, components)
        or _insertion(module, type_, components)
    )


def _is_run(components: Sequence[Component], source: int, first: int) -> bool:
    return all(found == (source, at) for at, found in enumerate(components, first))


def _bits(module: Editor, component: Component) -> int | None:
    literal = module.declared.literal(component.source)
    return literal[component.at] if literal else None


def _is_undefined(module: Editor, component: Component) -> bool:
    return bool(module.definition(component.source).op == Op.Undef)


def _at_hand(module: Editor, type_: int, components: Sequence[Component]) -> int:
    """A value or constant that has just these components, or 0."""
    source = components[0].source
    if module.type_of(source) == type_ and _is_run(components, source, 0):
        return source
    if all(_is_undefined(module, component) for component in components):
        return module.declared.undef(type_)
    bits = [_bits(module, component) for component in components]
    return 0 if None in bits else module.declared.constant(type_, [b or 0 for b in bits])


def _of_parts(module: Editor, type_: int, components: Sequence[Component]) -> Recipe | None:
    args, start = [], 0
    for part in module.declared.parts(type_):
        end = start + len(module.declared.leaves(part))
        args.append(_at_hand(module, part, components[start:end]))
        start = end
    return (Op.CompositeConstruct, args) if args and all(args) else None


def _length(module: Editor, value: int) -> int:
    """That of a vector, and 0 for anything else."""
    type_ = module.declared.definitions[module.type_of(value)]
    return type_.args[1] if type_.op == Op.TypeVector else 0


def _concatenation(module: Editor, type_: int, components: Sequence[Component]) -> Recipe | None:
    scalar = module.declared.parts(type_)[0]
    args, start = [], 0
    while start < len(components):
        source = components[start].source
        run = components[start : start + _length(module, source)]
        if run and len(run) == _length(module, source) and _is_run(run, source, 0):
            args.append(source)
            start += len(run)
        else:
            args.append(_at_hand(module, scalar, components[start : start + 1]))
            start += 1
    return (Op.CompositeConstruct, args) if all(args) else None


def _shuffle(module: Editor, type_: int, components: Sequence[Component]) -> Recipe | None:
    bits = [_bits(module, component) for component in components]
    if any(found is not None for found in bits):
        constants = module.declared.constant(type_, [found or 0 for found in bits])
        components = [
            component if found is None else Component(constants, at)
            for at, (component, found) in enumerate(zip(components, bits, strict=True))
        ]
    sources = list(dict.fromkeys(component.source for component in components))
    if len(sources) > 2 or not all(_length(module, source) for source in sources):
        return None
    starts = {sources[-1]: _length(module, sources[0]), sources[0]: 0}
    picks = [starts[source] + at for source, at in components]
    return Op.VectorShuffle, [sources[0], sources[-1], *picks]


def _insertion(module: Editor, type_: int, components: Sequence[Component]) -> Recipe | None:
    scalar = module.declared.parts(type_)[0]
    for vector in dict.fromkeys(component.source for component in components[:2]):
        others = [at for at, found in enumerate(components) if found != (vector, at)]
        if module.type_of(vector) != type_ or len(others) != 1:
            continue
        if inserted := _at_hand(module, scalar, [components[others[0]]]):
            return Op.CompositeInsert, [inserted, vector, others[0]]
    return None
