"""Brings checked rules into the form that engines run: flat, and with `inline` relations expanded.

In a flat rule the arguments of atoms and the targets of aggregates are variables or constants.
So are those of a constructor. That, an aggregate, a `range` or a functor that may have no value is
the whole right side of an equation, whose left side is a variable.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeGuard

from ..errors import RuleError
from ..functors import is_partial
from ..syntax.tree import (
    Aggregate,
    Atom,
    Body,
    Call,
    Comparison,
    Constant,
    FreshNames,
    Literal,
    Negation,
    Node,
    Rule,
    Term,
    Variable,
    check_nesting,
    free_variables,
    is_constructor,
    substitute,
    variables,
    walk,
)
from .grounding import grounded
from .normalise import combinations

MAX_LITERALS = 500

# SQL repeats the operands of checked arithmetic, so taller expressions are cut into pieces.
_MAX_HEIGHT = 3


def may_fail(term: Term) -> bool:
    """Whether `term` can be without a value."""
    if isinstance(term, Aggregate):
        return term.function in ("min", "max", "mean")
    if not isinstance(term, Call):
        return False
    match term:
        case Call("/" | "%", (_, Constant(divisor))) if divisor != 0:
            return False
    return is_partial(term.functor, term.operands)


def is_range(term: Term) -> bool:
    return isinstance(term, Call) and term.functor == "range"


def is_autoinc(node: Node) -> TypeGuard[Call]:
    return isinstance(node, Call) and node.functor == "autoinc"


def flatten(rule: Rule, fresh: FreshNames) -> Rule:
    flattener = _Flattener(fresh)
    flattener.add(rule.body)
    head = flattener.atom(rule.head)
    # It gives a number to each match, so it waits for all that the atoms and ranges bind.
    loops = (
        one
        for one in flattener.literals
        if isinstance(one, Atom) or (isinstance(one, Comparison) and is_range(one.right))
    )
    scanned = {variable.name: variable for variable in variables(loops)}
    for call in filter(is_autoinc, walk(flattener.literals)):
        call.arguments = tuple(scanned.values())
    return replace(rule, head=head, body=tuple(flattener.literals))


class _Flattener:
    def __init__(self, fresh: FreshNames) -> None:
        self._fresh = fresh
        self.literals: list[Literal] = []

    def add(self, body: Body) -> None:
        for literal in body:
            flat: Literal
            if isinstance(literal, Atom):
                flat = self.atom(literal)
            elif isinstance(literal, Comparison):
                flat = self._comparison(literal)
            else:
                assert isinstance(literal, Negation)
                assert isinstance(literal.body[0], Atom)
                flat = self._negation(literal.body[0], literal)
            self.literals.append(flat)

    def _negation(self, written: Atom, negation: Negation) -> Negation:
        """Arguments are worked out before it, but a pattern with a wildcard is matched within."""
        inner = _Flattener(self._fresh)
        atom = inner.atom(written)
        own = free_variables(written) - negation.outer
        body: list[Literal] = [atom]
        for equation in inner.literals:
            assert isinstance(equation, Comparison)
            if own.isdisjoint(free_variables(equation.right)):
                self.literals.append(equation)
            else:
                body.append(equation)
                own |= free_variables(equation.left)
        return Negation(tuple(body), negation.location, frozenset(free_variables(*body) - own))

    def atom(self, atom: Atom) -> Atom:
        return replace(atom, arguments=tuple(map(self._simple, atom.arguments)))

    def _comparison(self, comparison: Comparison) -> Comparison:
        left, right = _uncast(comparison.left), _uncast(comparison.right)
        if comparison.operator == "=" and isinstance(right, Variable):
            left, right = right, left
        if comparison.operator == "=" and isinstance(left, Variable):
            return replace(comparison, left=left, right=self._value(right))
        return replace(comparison, left=self._operand(left), right=self._operand(right))

    def _value(self, term: Term) -> Term:
        """`term` as it may stand on the right of an equation."""
        term = _uncast(term)
        if isinstance(term, Call):
            flatten = self._simple if is_constructor(term) else self._operand
            return replace(term, arguments=tuple(map(flatten, term.arguments)))
        if isinstance(term, Aggregate):
            inner = _Flattener(self._fresh)
            inner.add(term.body)
            target = term.target and inner._simple(term.target)
            body = tuple(inner.literals)
            named = free_variables(*body) - free_variables(*term.body) - term.outer
            return replace(term, target=target, body=body, counted=term.counted | named)
        return term

    def _operand(self, term: Term) -> Term:
        term = self._value(term)
        stands_alone = (
            isinstance(term, Aggregate) or is_range(term) or may_fail(term) or is_constructor(term)
        )
        return self._named(term) if stands_alone or _height(term) >= _MAX_HEIGHT else term

    def _simple(self, term: Term) -> Term:
        term = self._value(term)
        return term if isinstance(term, Variable | Constant) else self._named(term)

    def _named(self, term: Term) -> Variable:
        variable = self._fresh.holding(term)
        self.literals.append(Comparison("=", variable, term, term.location))
        return variable


def _uncast(term: Term) -> Term:
    """Drop casts that change no value."""
    while (
        isinstance(term, Call)
        and term.functor == "as"
        and term.arguments[0].primitive == term.primitive
    ):
        term = term.arguments[0]
    return term


def _height(term: Term) -> int:
    return 1 + max(map(_height, term.arguments), default=0) if isinstance(term, Call) else 0


class Inliner:
    """Expands atoms of the relations in `definitions`, whose own rules are expanded already."""

    def __init__(self, definitions: Mapping[str, Sequence[Rule]], fresh: FreshNames) -> None:
        self._definitions = definitions
        self._fresh = fresh

    def expand(self, rule: Rule) -> list[Rule]:
        choices = [self._alternatives(literal) for literal in rule.body]
        bodies = combinations(choices, rule.location)
        for body in bodies:
            check_nesting(list(body))
            if sum(isinstance(node, Atom | Comparison) for node in walk(body)) > MAX_LITERALS:
                message = f"this rule has more than {MAX_LITERALS} conditions; split it"
                raise RuleError(message, rule.location)
        return [replace(rule, body=body) for body in bodies]

    def _alternatives(self, literal: Literal) -> list[Body]:
        if isinstance(literal, Atom) and literal.relation in self._definitions:
            return [self._instance(rule, literal) for rule in self._definitions[literal.relation]]
        if isinstance(literal, Negation):
            atom, *rest = literal.body
            return [tuple(replace(literal, body=(*b, *rest)) for b in self._alternatives(atom))]
        if isinstance(literal, Comparison) and isinstance(literal.right, Aggregate):
            return [(replace(literal, right=self._aggregate(literal.right)),)]
        return [(literal,)]

    def _aggregate(self, aggregate: Aggregate) -> Aggregate:
        body: list[Literal] = []
        for literal in aggregate.body:
            choices = self._alternatives(literal)
            if len(choices) != 1:
                assert isinstance(literal, Atom)
                others = [other for other in aggregate.body if other is not literal]
                choices = [(self._as_test(literal, choices, others, aggregate),)]
            body += choices[0]
        return replace(aggregate, body=tuple(body))

    def _as_test(
        self, atom: Atom, choices: list[Body], others: list[Literal], aggregate: Aggregate
    ) -> Literal:
        """An aggregate has one body, so alternatives become a test: not none of them holds.

        If other literals do not give the atom its arguments, it reads its relation's table.
        """
        plain = [o for o in others if not (isinstance(o, Atom) and o.relation in self._definitions)]
        outer = frozenset(free_variables(atom))
        if not outer <= grounded(plain, aggregate.outer):
            return atom
        none = tuple(Negation(body, atom.location, outer) for body in choices)
        return Negation(none, atom.location, outer)

    def _instance(self, rule: Rule, use: Atom) -> Body:
        own = {variable.name: variable for variable in variables([rule.head, *rule.body])}
        terms: dict[str, Term] = {}
        unequal: list[tuple[Term, Term]] = []
        for parameter, argument in zip(rule.head.arguments, use.arguments, strict=True):
            if isinstance(parameter, Variable) and parameter.name not in terms:
                terms[parameter.name] = argument
            else:
                unequal.append((argument, parameter))
        terms |= {name: self._fresh.like(own[name]) for name in own if name not in terms}
        equations = [Comparison("=", a, substitute(p, terms), use.location) for a, p in unequal]
        return (*equations, *(substitute(literal, terms) for literal in rule.body))
