"""Replaces each `.init` by a copy of its component, with names qualified by the instance's."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from ..errors import RuleError, unknown
from ..schema import RECORD, Directive
from ..syntax.tree import (
    Atom,
    Attribute,
    Call,
    Clause,
    Component,
    ComponentType,
    Definition,
    FunctorDeclaration,
    Instance,
    Item,
    N,
    Override,
    RelationDeclaration,
    TypeDeclaration,
    is_constructor,
    map_children,
)

MAX_DEPTH = 50
MAX_DEFINITIONS = 200_000

Names = Mapping[str, str]


@dataclass
class _Scope:
    """The components that can be named at some place, each with the scope that defines it."""

    components: dict[str, tuple[Component, _Scope]]

    def extended(self, items: Iterable[Item]) -> _Scope:
        scope = _Scope(dict(self.components))
        own: set[str] = set()
        for item in items:
            if isinstance(item, Component):
                if item.type.name in own:
                    message = f"component `{item.type.name}` is defined twice"
                    raise RuleError(message, item.type.location)
                own.add(item.type.name)
                scope.components[item.type.name] = item, scope
        return scope


def instantiate(items: Sequence[Item]) -> list[Definition]:
    for item in items:
        if isinstance(item, Override):
            raise RuleError("`.override` belongs inside a component", item.location)
    return _expand(items, _Scope({}).extended(items), {}, 0)


def _expand(items: Iterable[Item], scope: _Scope, binding: Names, depth: int) -> list[Definition]:
    definitions: list[Definition] = []
    for item in items:
        if isinstance(item, Instance):
            content, _ = _content(item.type, scope, binding, depth + 1)
            definitions += _qualify(content, item.name)
            if len(definitions) > MAX_DEFINITIONS:
                message = f"components expand to more than {MAX_DEFINITIONS:,} definitions"
                raise RuleError(message, item.type.location)
        elif isinstance(item, Definition):
            definitions.append(_rename(item, {}, binding) if binding else item)
    return definitions


def _content(
    reference: ComponentType,
    scope: _Scope,
    outer: Names,
    depth: int,
    overridden: frozenset[str] = frozenset(),
) -> tuple[list[Definition], _Scope]:
    """What a component defines and inherits, and the components that its heirs can name."""
    name = outer.get(reference.name, reference.name)
    if depth > MAX_DEPTH:
        message = f"component `{name}` contains itself, or is nested more than {MAX_DEPTH} deep"
        raise RuleError(message, reference.location)
    if name not in scope.components:
        raise unknown("component", name, scope.components, reference.location)
    component, home = scope.components[name]
    parameters = component.type.arguments
    if len(parameters) != len(reference.arguments):
        message = f"`{name}` takes {len(parameters)} parameters, not {len(reference.arguments)}"
        raise RuleError(message, reference.location)
    arguments = [outer.get(argument, argument) for argument in reference.arguments]
    binding = {**outer, **dict(zip(parameters, arguments, strict=True))}

    # An argument may name a component that only the place of use can see.
    visible = _Scope(scope.components | home.components)
    overrides = [item for item in component.items if isinstance(item, Override)]
    hidden = overridden | {override.relation for override in overrides}
    inherited: list[Definition] = []
    for base in component.bases:
        content, base_scope = _content(base, visible, binding, depth + 1, hidden)
        inherited += content
        visible = _Scope(visible.components | base_scope.components)
    for override in overrides:
        _check_override(override, inherited)
    items = [
        replace(item, heads=tuple(head for head in item.heads if head.relation not in overridden))
        if isinstance(item, Clause)
        else item
        for item in component.items
    ]
    visible = visible.extended(items)
    return inherited + _expand(items, visible, binding, depth), visible


def _check_override(override: Override, inherited: list[Definition]) -> None:
    name = override.relation
    declared = {item.name: item for item in inherited if isinstance(item, RelationDeclaration)}
    if name not in declared:
        raise unknown("inherited relation", name, declared, override.location)
    if "overridable" not in declared[name].qualifiers:
        raise RuleError(f"`{name}` is not declared `overridable`", override.location)


def _qualify(content: list[Definition], instance: str) -> list[Definition]:
    relations = {d.name: f"{instance}.{d.name}" for d in content if type(d) is RelationDeclaration}
    types = {d.name: f"{instance}.{d.name}" for d in content if type(d) is TypeDeclaration}
    for declaration in (d for d in content if type(d) is TypeDeclaration):
        types |= {c: f"${instance}.{c[1:]}" for c, _ in declaration.branches if c != RECORD}
    return [_rename(definition, relations, types) for definition in content]


def _rename(item: Definition, relations: Names, types: Names) -> Definition:
    def renamed(node: N) -> N:
        copy: N = map_children(node, renamed)
        if isinstance(copy, Atom):
            copy.relation = relations.get(copy.relation, copy.relation)
        elif isinstance(copy, Call):
            copy.target_type = types.get(copy.target_type, copy.target_type)
            if is_constructor(copy):
                copy.functor = types.get(copy.functor, copy.functor)
        return copy

    if isinstance(item, Clause):
        heads, body = tuple(map(renamed, item.heads)), tuple(map(renamed, item.body))
        return replace(item, heads=heads, body=body)
    if isinstance(item, Directive):
        return item._replace(relation=relations.get(item.relation, item.relation))
    if isinstance(item, FunctorDeclaration):
        return item

    def typed(attributes: Iterable[Attribute]) -> tuple[Attribute, ...]:
        return tuple(replace(one, type=types.get(one.type, one.type)) for one in attributes)

    if isinstance(item, TypeDeclaration):
        name, members = types.get(item.name, item.name), (types.get(m, m) for m in item.members)
        branches = tuple((types.get(c, c), typed(fields)) for c, fields in item.branches)
        return replace(item, name=name, members=tuple(members), branches=branches)
    return replace(
        item, name=relations.get(item.name, item.name), attributes=typed(item.attributes)
    )
