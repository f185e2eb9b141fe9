"""Checks `.type`, `.decl`, `.input` and `.output`, and resolves the names in them."""

from collections.abc import Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import get_args

from ..errors import Location, RuleError, unknown
from ..schema import Column, Directive, Primitive, Relation
from ..syntax.tree import Definition, RelationDeclaration, TypeDeclaration

MAX_COLUMNS = 200

# A type is a set of branches of the tree of subtypes; a branch is its path from the primitive.
Extent = frozenset[tuple[str, ...]]


class Types:
    def __init__(self, declarations: Iterable[TypeDeclaration]) -> None:
        self._extents: dict[str, Extent] = {p: frozenset({(p,)}) for p in get_args(Primitive)}
        declared: dict[str, TypeDeclaration] = {}
        for declaration in declarations:
            if declaration.name in declared or declaration.name in self._extents:
                raise RuleError(f"type `{declaration.name}` exists already", declaration.location)
            declared[declaration.name] = declaration
        try:
            graph = {name: declaration.members for name, declaration in declared.items()}
            order = list(TopologicalSorter(graph).static_order())
        except CycleError as error:
            name = error.args[1][0]
            raise RuleError(
                f"type `{name}` is defined by itself", declared[name].location
            ) from None
        for name in order:
            if name in declared:
                self._extents[name] = self._resolve(declared[name], declared)

    def _resolve(self, declaration: TypeDeclaration, declared: Iterable[str]) -> Extent:
        name, at = declaration.name, declaration.location
        for member in declaration.members:
            if member not in self._extents:
                raise unknown("type", member, [*self._extents, *declared], at)
        extent = frozenset(path for m in declaration.members for path in self._extents[m])
        if len({path[0] for path in extent}) > 1:
            raise RuleError(f"the members of union `{name}` have different primitive types", at)
        if not declaration.is_subtype:
            return extent
        if len(extent) > 1:
            raise RuleError(f"`{name}` cannot be a subtype of a union", at)
        return frozenset((*path, name) for path in extent)

    def extent(self, name: str, at: Location) -> Extent:
        if name not in self._extents:
            raise unknown("type", name, self._extents, at)
        return self._extents[name]

    def primitive(self, name: str, at: Location) -> Primitive:
        return next(iter(self.extent(name, at)))[0]  # type: ignore[return-value]


def intersection(first: Extent, second: Extent) -> Extent:
    def inside(paths: Extent, others: Extent) -> Extent:
        return frozenset(p for p in paths if any(p[: len(other)] == other for other in others))

    return first if first == second else inside(first, second) | inside(second, first)


def declare_relations(definitions: Sequence[Definition], types: Types) -> dict[str, Relation]:
    relations: dict[str, Relation] = {}
    for item in definitions:
        if isinstance(item, RelationDeclaration):
            if item.name in relations:
                first = relations[item.name].location
                raise RuleError(f"`{item.name}` is declared already, at {first}", item.location)
            relations[item.name] = _relation(item, types)
    for item in definitions:
        if isinstance(item, Directive):
            if item.relation not in relations:
                raise unknown("relation", item.relation, relations, item.location)
            relation = relations[item.relation]
            relations[item.relation] = relation._replace(directives=(*relation.directives, item))
    return relations


def _relation(declaration: RelationDeclaration, types: Types) -> Relation:
    name, at = declaration.name, declaration.location
    columns: dict[str, Column] = {}
    for attribute in declaration.attributes:
        if attribute.name in columns:
            raise RuleError(f"`{name}` has two columns named `{attribute.name}`", at)
        primitive = types.primitive(attribute.type, attribute.location)
        columns[attribute.name] = Column(attribute.name, attribute.type, primitive)
    if len(columns) > MAX_COLUMNS:
        raise RuleError(f"`{name}` has more than {MAX_COLUMNS} columns", at)
    primitives = [column.primitive for column in columns.values()]
    if "eqrel" in declaration.qualifiers and (len(primitives), len(set(primitives))) != (2, 1):
        raise RuleError(f"`{name}` is an `eqrel`, so it needs two columns of one type", at)
    return Relation(name, tuple(columns.values()), declaration.doc, at, declaration.qualifiers)
