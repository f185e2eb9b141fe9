"""Checks that every variable gets its values from a positive atom or an equation."""

from collections.abc import Iterable, Sequence, Set

from ..errors import RuleError
from ..syntax.tree import (
    WILDCARD,
    Aggregate,
    Atom,
    Comparison,
    Literal,
    Negation,
    Node,
    Rule,
    Term,
    Variable,
    free_variables,
    pattern_variables,
    variables,
    walk,
    written_name,
)


def definition(literal: Literal, bound: Set[str]) -> tuple[Variable, Term] | None:
    """The unbound variable that `literal` sets, and its value, if `bound` suffices for that."""
    if isinstance(literal, Comparison) and literal.operator == "=":
        for side, value in ((literal.left, literal.right), (literal.right, literal.left)):
            is_unbound = isinstance(side, Variable) and side.name not in bound
            if is_unbound and free_variables(value) <= bound:
                return side, value  # type: ignore[return-value]
    return None


def matched(literal: Literal, bound: Set[str]) -> list[Variable]:
    """The variables to which `literal` gives values, once those in `bound` have theirs."""
    patterns: Sequence[Term] = ()
    if isinstance(literal, Atom):
        patterns = literal.arguments
    elif isinstance(literal, Comparison) and literal.operator == "=":
        sides = (literal.left, literal.right), (literal.right, literal.left)
        patterns = [side for side, value in sides if free_variables(value) <= bound]
    return [variable for term in patterns for variable in pattern_variables(term)]


def grounded(body: Sequence[Literal], given: Iterable[str]) -> set[str]:
    bound = set(given)
    while new := {one.name for literal in body for one in matched(literal, bound)} - bound:
        bound |= new
    return bound


def check_grounding(rule: Rule, given: Iterable[str] = ()) -> None:
    _check(rule.body, [rule.head], given)


def _check(body: Sequence[Literal], results: Sequence[Node], given: Iterable[str]) -> None:
    bound = grounded(body, given)
    nodes = [*results, *body]
    if missing := free_variables(*nodes) - bound:
        culprits = [variable for variable in variables(nodes) if variable.name in missing]
        # A variable that is only defined by an ungrounded one is not the one to mend.
        defined = {
            literal.left.name
            for literal in body
            if isinstance(literal, Comparison)
            and literal.operator == "="
            and isinstance(literal.left, Variable)
        }
        culprit = min(culprits, key=lambda variable: variable.name in defined)
        name = written_name(culprit.name)
        if name == WILDCARD:
            raise RuleError("`_` can only be an argument of an atom in a body", culprit.location)
        message = f"`{name}` is not grounded: no positive atom or equation gives it a value"
        raise RuleError(message, culprit.location)
    for node in walk(nodes, (Aggregate, Negation)):
        if isinstance(node, Aggregate):
            _check(node.body, [node.target] if node.target else [], bound)
        elif isinstance(node, Negation):
            _check(node.body, [], bound)
