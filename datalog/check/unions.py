"""Gives the body of an aggregate that has a disjunction a relation of its own."""

from collections import defaultdict
from collections.abc import Iterator, MutableMapping, Sequence
from dataclasses import dataclass, replace

from ..errors import RuleError
from ..schema import UNION, Column, Relation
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
from .strata import strata
from .typecheck import Declared, infer_types


def without_unions(
    clauses: Sequence[Clause],
    declared: Declared,
    relations: MutableMapping[str, Relation],
    fresh: FreshNames,
) -> Iterator[Clause]:
    """Clauses that mean the same, and in which each aggregate has one body."""
    recursions: dict[str, list[str]] = {}
    for clause in clauses:
        if not any(map(_is_union, walk([*clause.heads, *clause.body]))):
            yield clause
            continue
        recursions = recursions or _recursions(clauses)
        unfinished = {name for head in clause.heads for name in recursions[head.relation]}
        for body in alternatives(clause.body, clause.location):
            splitter = _Splitter(clause, unfinished, declared, relations, fresh, [])
            outer: list[Node] = [*clause.heads, *body]
            heads = tuple(splitter.split(head, outer) for head in clause.heads)
            yield replace(clause, heads=heads, body=tuple(splitter.split(b, outer) for b in body))
            yield from splitter.clauses


def _recursions(clauses: Sequence[Clause]) -> dict[str, list[str]]:
    graph: dict[str, list[str]] = defaultdict(list)
    for clause in clauses:
        for head in clause.heads:
            graph[head.relation] += (atom.relation for atom in atoms(clause.body))
    return {name: names for names in strata(graph, graph) for name in names}


def _is_union(node: Node) -> bool:
    return isinstance(node, Aggregate) and len(alternatives(node.body, node.location)) != 1


def _is_in_all(atom: Atom, bodies: list[Body]) -> bool:
    return all(any(one.location == atom.location for one in body) for body in bodies)


def _names(nodes: list[Node] | Body) -> set[str]:
    return {variable.name for variable in variables(nodes, (Aggregate,))} - {WILDCARD}


@dataclass
class _Splitter:
    _clause: Clause
    #: The relations of the clause's recursion, which are not complete when a union is made.
    _unfinished: set[str]
    _declared: Declared
    _relations: MutableMapping[str, Relation]
    _fresh: FreshNames
    #: Those of the unions.
    clauses: list[Clause]

    def split(self, node: N, outer: list[Node]) -> N:
        """`outer` has the heads and literals around `node`."""
        if not isinstance(node, Aggregate):
            return map_children(node, lambda child: self.split(child, outer))
        bodies = [
            tuple(self.split(literal, [*outer, *body]) for literal in body)
            for body in alternatives(self._with_counted_wildcards(node), node.location)
        ]
        if len(bodies) == 1:
            return replace(node, body=bodies[0])
        return replace(node, body=self._union(node, bodies, outer), written=node.body)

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

    def _union(self, aggregate: Aggregate, bodies: list[Body], outer: list[Node]) -> Body:
        """Its rows are the distinct values of the variables that all alternatives name."""
        shared = _names(outer) & {variable.name for variable in variables([aggregate])}
        target = _names([aggregate.target]) if aggregate.target else set()
        common = set.intersection(*map(_names, bodies)) if bodies else set()
        names = shared | target | common
        around = [
            node
            for node in outer
            if isinstance(node, Atom | Comparison)
            and node not in self._clause.heads
            and not any(isinstance(inner, Aggregate) for inner in walk([node]))
        ]
        complete = [
            a for a in around if self._unfinished.isdisjoint(r.relation for r in atoms([a]))
        ]
        stored = [(*b, *_context(shared - grounded(b, ()), complete)) for b in bodies]
        if all(shared <= grounded(body, ()) for body in stored):
            return (self._define(names, stored, (), aggregate),)
        # Nothing complete gives the outer variables their values, so the union has to be a test.
        sources = tuple(
            one for one in bodies[0] if isinstance(one, Atom) and _is_in_all(one, bodies)
        )
        if not names <= grounded(sources, shared):
            message = "this disjunction needs an atom beside it that gives its variables values"
            raise RuleError(message, aggregate.location)
        test = self._define(names, bodies, tuple(around), aggregate, "inline")
        return self._define(names & _names(sources), [sources], (), aggregate), test

    def _define(
        self, names: set[str], bodies: list[Body], around: Body, aggregate: Aggregate, *more: str
    ) -> Atom:
        """A new relation. The literals `around` the aggregate may tell the types of its columns."""
        at = aggregate.location
        row = tuple(Variable(name, at) for name in sorted(names))
        head = Atom(f"{UNION}?{len(self._relations)}", row, at)
        first = (*(bodies[0] if bodies else ()), *around)
        sample = Clause((replace(head, arguments=()),), first, at, "", "")
        typed = next(normalise(sample, self._fresh)).body
        infer_types(typed, self._declared)
        types = {variable.name: variable for variable in variables([*row, *typed])}
        columns = (
            Column(v.name, v.composite or v.primitive, v.primitive)
            for v in map(types.__getitem__, sorted(names))
        )
        self._relations[head.relation] = Relation(
            head.relation,
            tuple(columns),
            "",
            at,
            frozenset({UNION, *more}),
            composites=self._declared.types.composites,
        )
        self.clauses += (Clause((head,), body, at, self._clause.text, "") for body in bodies)
        return head


def _context(missing: set[str], literals: list[Atom | Comparison]) -> Body:
    """Few of `literals`, which give these variables all the values that they can have."""
    for literal in literals:
        rest = [other for other in literals if other is not literal]
        if missing <= grounded(rest, ()):
            literals = rest
    known = grounded(literals, ())
    return tuple(literal for literal in literals if free_variables(literal) <= known)
