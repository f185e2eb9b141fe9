"""Checks `.type`, `.decl`, `.input` and `.output`, and resolves the names in them."""

from collections.abc import Callable, Iterable, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import chain

from ..errors import Location, RuleError, unknown, unsupported
from ..schema import RECORD, Branch, Column, Composites, Directive, Primitive, Relation
from ..syntax.tree import (
    Attribute,
    Definition,
    FunctorDeclaration,
    RelationDeclaration,
    TypeDeclaration,
)
from ..user_functors import UserFunctor

MAX_COLUMNS = 200
PRIMITIVES: tuple[Primitive, ...] = ("number", "unsigned", "float", "symbol")

# A type is a set of branches of the tree of subtypes; each is its path from the base,
# which is a primitive, a record type or an algebraic type.
Extent = frozenset[tuple[str, ...]]


class Types:
    def __init__(self, declarations: Iterable[TypeDeclaration]) -> None:
        self._extents: dict[str, Extent] = {p: frozenset({(p,)}) for p in PRIMITIVES}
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
        #: The type of each constructor of an algebraic type.
        self.constructors: dict[str, str] = {}
        bases = {name: self._branches(one) for name, one in declared.items() if one.branches}
        self.composites: Composites = {
            name: bases[base]
            for name, one in declared.items()
            if (base := self.base(name, one.location)) in bases
        }
        self.composite_bases = tuple(bases)

    def _branches(self, declaration: TypeDeclaration) -> tuple[Branch, ...]:
        name, at = declaration.name, declaration.location
        for constructor, _ in declaration.branches:
            if constructor in self.constructors:
                raise RuleError(f"the branch `{constructor[1:]}` exists already", at)
            if constructor != RECORD:
                self.constructors[constructor] = name
        return tuple(
            Branch(c, self.columns(name, fields, at)) for c, fields in declaration.branches
        )

    def columns(
        self, owner: str, attributes: Sequence[Attribute], at: Location
    ) -> tuple[Column, ...]:
        columns: dict[str, Column] = {}
        for attribute in attributes:
            if attribute.name in columns:
                raise RuleError(f"`{owner}` has two columns named `{attribute.name}`", at)
            primitive = primitive_of(self.base(attribute.type, attribute.location))
            columns[attribute.name] = Column(attribute.name, attribute.type, primitive)
        if len(columns) > MAX_COLUMNS:
            raise RuleError(f"`{owner}` has more than {MAX_COLUMNS} columns", at)
        return tuple(columns.values())

    def _resolve(self, declaration: TypeDeclaration, declared: Iterable[str]) -> Extent:
        name, at = declaration.name, declaration.location
        if declaration.branches:
            return frozenset({(name,)})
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

    def base(self, name: str, at: Location) -> str:
        return next(iter(self.extent(name, at)))[0]


def primitive_of(base: str) -> Primitive:
    return next((primitive for primitive in PRIMITIVES if primitive == base), "record")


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
    columns = types.columns(name, declaration.attributes, at)
    primitives = [column.primitive for column in columns]
    if "eqrel" in declaration.qualifiers and (len(primitives), len(set(primitives))) != (2, 1):
        raise RuleError(f"`{name}` is an `eqrel`, so it needs two columns of one type", at)
    if "eqrel" in declaration.qualifiers and declaration.choice_domains:
        raise RuleError(f"`{name}` is an `eqrel`, so it cannot have a `choice-domain`", at)
    positions = {column.name: position for position, column in enumerate(columns)}
    for column in chain.from_iterable(declaration.choice_domains):
        if column not in positions:
            raise unknown(f"column of `{name}`", column, positions, at)
    domains = tuple(tuple(map(positions.__getitem__, one)) for one in declaration.choice_domains)
    qualifiers = declaration.qualifiers
    return Relation(name, columns, declaration.doc, at, qualifiers, (), domains, types.composites)


def declare_functors(
    definitions: Sequence[Definition],
    types: Types,
    python_beside: Callable[[str], tuple[str, str | None]],
) -> dict[str, UserFunctor]:
    functors: dict[str, UserFunctor] = {}
    for item in (item for item in definitions if isinstance(item, FunctorDeclaration)):
        name, at = item.name, item.location
        if f"@{name}" in functors and functors[f"@{name}"].location != at:
            raise RuleError(f"the functor `{name}` is declared already", at)
        *parameters, result = (
            primitive_of(types.base(t, at)) for t in (*item.parameters, item.result)
        )
        if "record" in (*parameters, result):
            raise unsupported("a functor that takes or gives a record; pass its fields", at)
        functors[f"@{name}"] = UserFunctor(
            name, (*parameters,), result, at, *python_beside(at.file)
        )
    return functors
