"""Gives the body of an aggregate that has a disjunction a relation of its own."""

from collections.abc import Iterator, MutableMapping
from dataclasses import replace

from ..schema import Column, Relation
from ..syntax.tree import (
    WILDCARD,
    Aggregate,
    Atom,
    Body,
    Clause,
    Comparison,
    FreshNames,
    N,
    Node,
    Variable,
    atoms,
    free_variables,
    map_children,
    variables,
    walk,
)
from .grounding import grounded
from .normalise import alternatives, normalise
from .typecheck import Declared, infer_types


def without_unions(
    clause: Clause, declared: Declared, relations: MutableMapping[str, Relation], fresh: FreshNames
) -> Iterator[Clause]:
    """Clauses that mean the same, and in which each aggregate has one body."""
    if not any(map(_is_union, walk([*clause.heads, *clause.body]))):
        yield clause
        return
    for body in alternatives(clause.body, clause.location):
        splitter = _Splitter(clause, declared, relations, fresh)
        outer: list[Node] = [*clause.heads, *body]
        heads = tuple(splitter.split(head, outer) for head in clause.heads)
        yield replace(clause, heads=heads, body=tuple(splitter.split(one, outer) for one in body))
        yield from splitter.clauses


def _is_union(node: Node) -> bool:
    return isinstance(node, Aggregate) and len(alternatives(node.body, node.location)) != 1


def _names(nodes: list[Node] | Body) -> set[str]:
    return {variable.name for variable in variables(nodes, (Aggregate,))} - {WILDCARD}


class _Splitter:
    def __init__(
        self,
        clause: Clause,
        declared: Declared,
        relations: MutableMapping[str, Relation],
        fresh: FreshNames,
    ) -> None:
        self._clause, self._declared, self._relations, self._fresh = (
            clause,
            declared,
            relations,
            fresh,
        )
        self.clauses: list[Clause] = []

    def split(self, node: N, outer: list[Node]) -> N:
        """`outer` has the heads and literals around `node`."""
        if not isinstance(node, Aggregate):
            return map_children(node, lambda child: self.split(child, outer))
        bodies = [
            tuple(self.split(literal, [*outer, *body]) for literal in body)
            for body in alternatives(self._with_counted_wildcards(node), node.location)
        ]
        body = bodies[0] if len(bodies) == 1 else (self._union(node, bodies, outer),)
        return replace(node, body=body)

    def _with_counted_wildcards(self, aggregate: Aggregate) -> Body:
        """Over one atom, an aggregate counts rows, whatever tests stand beside it."""
        sources = [literal for literal in aggregate.body if isinstance(literal, Atom)]
        bodies = alternatives(aggregate.body, aggregate.location)
        if len(bodies) == 1 or any(
            sum(isinstance(a, Atom) for a in b) != len(sources[:1]) for b in bodies
        ):
            return aggregate.body

        def named(node: Node) -> Node:
            if isinstance(node, Variable) and node.name == WILDCARD:
                return self._fresh.like(replace(node, name="each"))
            return map_children(node, named)

        return tuple(map_children(one, named) if one in sources else one for one in aggregate.body)

    def _union(self, aggregate: Aggregate, bodies: list[Body], outer: list[Node]) -> Atom:
        """Its rows are the distinct values of the variables that all alternatives name."""
        at = aggregate.location
        shared = _names(outer) & {variable.name for variable in variables([aggregate])}
        target = _names([aggregate.target]) if aggregate.target else set()
        common = set.intersection(*map(_names, bodies)) if bodies else set()
        names = sorted(shared | target | common)
        head = Atom(f"union?{len(self._relations)}", tuple(Variable(n, at) for n in names), at)
        bodies = [(*body, *self._context(shared - grounded(body, ()), outer)) for body in bodies]

        sample = Clause((replace(head, arguments=()),), bodies[0] if bodies else (), at, "", "")
        typed = next(normalise(sample, self._fresh)).body
        infer_types(typed, self._declared)
        types = {variable.name: variable for variable in variables([*head.arguments, *typed])}
        columns = (
            Column(n, types[n].composite or types[n].primitive, types[n].primitive) for n in names
        )
        self._relations[head.relation] = Relation(
            head.relation, tuple(columns), "", at, composites=self._declared.types.composites
        )
        self.clauses += (Clause((head,), body, at, self._clause.text, "") for body in bodies)
        return head

    def _context(self, missing: set[str], outer: list[Node]) -> Body:
        """Literals around the aggregate that give these variables all the values they can have."""
        heads = {head.relation for head in self._clause.heads}
        plain = [
            node
            for node in outer
            if isinstance(node, Atom | Comparison)
            and node not in self._clause.heads
            and not any(isinstance(inner, Aggregate) for inner in walk([node]))
        ]
        # What the rule itself derives is dropped first: it is not complete when the union is made.
        for literal in sorted(
            plain, key=lambda one: heads.isdisjoint(a.relation for a in atoms([one]))
        ):
            rest = [other for other in plain if other is not literal]
            if missing <= grounded(rest, ()):
                plain = rest
        known = grounded(plain, ())
        return tuple(literal for literal in plain if free_variables(literal) <= known)
