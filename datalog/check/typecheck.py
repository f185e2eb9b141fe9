"""Infers the primitive type of every term of a rule, and checks the declared types."""

from collections.abc import Mapping
from typing import get_args

from ..errors import RuleError, unknown, unsupported
from ..functors import ENCODE, wrap
from ..schema import Primitive, Relation
from ..syntax.printer import show
from ..syntax.tree import Aggregate, Atom, Call, Comparison, Constant, Rule, Term, Variable, walk
from .declarations import Extent, Types, intersection

Choices = tuple[Primitive, ...]

# The first choice that is left wins, so that a bare `1` is a number.
_ANY: Choices = get_args(Primitive)
_NUMERIC: Choices = ("number", "unsigned", "float")
_INTEGRAL: Choices = ("number", "unsigned")
_NUMBER: Choices = ("number",)
_SYMBOL: Choices = ("symbol",)

# Functors whose operands and result all have one type.
_UNIFORM: dict[str, Choices] = {
    **dict.fromkeys(("+", "min", "max"), _ANY),
    **dict.fromkeys(("-", "*", "/", "^", "range"), _NUMERIC),
    **dict.fromkeys(("%", "band", "bor", "bxor", "bnot", "bshl", "bshr", "bshru"), _INTEGRAL),
    **dict.fromkeys(("land", "lor", "lxor", "lnot"), _INTEGRAL),
    "negate": ("number", "float"),
    "cat": _SYMBOL,
}
_SIGNATURES: dict[str, tuple[tuple[Choices, ...], Primitive]] = {
    "ord": ((_ANY,), "number"),
    "strlen": ((_SYMBOL,), "number"),
    "substr": ((_SYMBOL, _NUMBER, _NUMBER), "symbol"),
    "to_number": ((_ANY,), "number"),
    "to_unsigned": ((_ANY,), "unsigned"),
    "to_float": ((_ANY,), "float"),
    "to_string": ((_ANY,), "symbol"),
}


def check_types(rule: Rule, relations: Mapping[str, Relation], types: Types) -> None:
    """Set the `primitive` of each term in `rule`, or raise a RuleError."""
    inference = _Inference(relations, types)
    nodes = list(walk([*rule.body, rule.head]))
    terms = [node for node in nodes if isinstance(node, Term)]
    # Atoms first: then a clash is reported at the expression, which is the likelier mistake.
    for node in nodes:
        if isinstance(node, Atom):
            inference.atom(node)
    for node in nodes:
        if isinstance(node, Comparison):
            inference.comparison(node)
        elif isinstance(node, Term):
            inference.term(node)
    for term in terms:
        term.primitive = inference.choices(term)[0]
        if isinstance(term, Constant):
            _convert(term)
        elif isinstance(term, Call) and term.functor == "as":
            kinds = {term.primitive, inference.choices(term.arguments[0])[0]}
            if "symbol" in kinds and len(kinds) > 1:
                raise unsupported("`as` between a symbol and a number", term.location)
    _check_subtypes(rule, relations, types)


def check_atom(atom: Atom, relations: Mapping[str, Relation]) -> None:
    """The same for one atom whose arguments are variables and constants."""
    inference = _Inference(relations, Types(()))
    inference.atom(atom)
    for term in atom.arguments:
        term.primitive = inference.choices(term)[0]
        if isinstance(term, Constant):
            _convert(term)


class _Inference:
    """Union-find over terms; each class keeps the primitives that it may still have."""

    def __init__(self, relations: Mapping[str, Relation], types: Types) -> None:
        self._relations = relations
        self._types = types
        self._parents: dict[object, object] = {}
        self._choices: dict[object, Choices] = {}

    def _root(self, term: Term) -> object:
        key: object = term.name if isinstance(term, Variable) else term
        while key in self._parents:
            key = self._parents[key]
        return key

    def choices(self, term: Term) -> Choices:
        return self._choices.get(self._root(term), _ANY)

    def _restrict(self, term: Term, allowed: Choices, user: str) -> None:
        own = _own_choices(term)
        current = tuple(choice for choice in self.choices(term) if choice in own)
        left = tuple(choice for choice in current if choice in allowed)
        if not left:
            message = (
                f"`{show(term)}` is {_describe(current or own)}, but {user} {_describe(allowed)}"
            )
            raise RuleError(message, term.location)
        self._choices[self._root(term)] = left

    def _unify(self, first: Term, second: Term, user: str) -> None:
        self._restrict(first, _ANY, user)
        self._restrict(second, self.choices(first), user)
        if (root := self._root(first)) != (other := self._root(second)):
            self._parents[root] = other

    def atom(self, atom: Atom) -> None:
        if atom.relation not in self._relations:
            raise unknown("relation", atom.relation, self._relations, atom.location)
        columns = self._relations[atom.relation].columns
        if len(columns) != len(atom.arguments):
            names = ", ".join(column.name for column in columns)
            count = f"{len(columns)} column{'s' * (len(columns) != 1)}"
            message = f"`{atom.relation}({names})` has {count}, not {len(atom.arguments)}"
            raise RuleError(message, atom.location)
        for term, column in zip(atom.arguments, columns, strict=True):
            user = f"column `{column.name}` of `{atom.relation}` takes"
            self._restrict(term, (column.primitive,), user)

    def comparison(self, comparison: Comparison) -> None:
        if comparison.operator.lstrip("!") in ("match", "contains"):
            self._restrict(comparison.left, _SYMBOL, f"`{comparison.operator}` takes")
        self._unify(comparison.left, comparison.right, "it is compared with")

    def term(self, term: Term) -> None:
        self._restrict(term, _ANY, "")
        if isinstance(term, Call):
            self._call(term)
        elif isinstance(term, Aggregate) and term.target:
            self._restrict(term.target, _NUMERIC, f"`{term.function}` takes")
            if term.function != "mean":
                self._unify(term, term.target, f"this `{term.function}` must give")

    def _call(self, call: Call) -> None:
        name, arguments = call.functor, call.arguments
        if name == "as":
            primitive = self._types.primitive(call.target_type, call.location)
            self._restrict(call, (primitive,), "the cast gives")
        elif name in _UNIFORM:
            if name == "range" and len(arguments) not in (2, 3):
                raise RuleError("`range` takes 2 or 3 arguments", call.location)
            for argument in arguments:
                self._restrict(argument, _UNIFORM[name], f"`{name}` takes")
                self._unify(call, argument, f"this `{name}` needs")
        else:
            parameters, _ = _SIGNATURES[name]
            if len(parameters) != len(arguments):
                count = f"{len(parameters)} argument{'s' * (len(parameters) != 1)}"
                raise RuleError(f"`{name}` takes {count}", call.location)
            for argument, allowed in zip(arguments, parameters, strict=True):
                self._restrict(argument, allowed, f"`{name}` takes")


def _own_choices(term: Term) -> Choices:
    if isinstance(term, Constant):
        if term.primitive != "number":
            return (term.primitive,)
        assert isinstance(term.value, int)
        return ("number", "float") if term.value < 0 else _NUMERIC
    if isinstance(term, Call):
        if term.functor in _SIGNATURES:
            return (_SIGNATURES[term.functor][1],)
        return _UNIFORM.get(term.functor, _ANY)
    if isinstance(term, Aggregate):
        fixed: dict[str, Choices] = {"count": _NUMBER, "mean": ("float",)}
        return fixed.get(term.function, _NUMERIC)
    return _ANY


def _describe(choices: Choices) -> str:
    return " or ".join("an unsigned" if name == "unsigned" else f"a {name}" for name in choices)


def _convert(constant: Constant) -> None:
    value = constant.value
    if constant.primitive == "float":
        constant.value = ENCODE["float"](value)
    if constant.primitive == "float" or not isinstance(value, int):
        return
    lowest = 0 if constant.primitive == "unsigned" else -(2**63)
    if not lowest <= value < lowest + 2**64:
        message = f"{value} does not fit in {_describe((constant.primitive,))} of 64 bits"
        raise RuleError(message, constant.location)
    constant.value = wrap(value)


def _check_subtypes(rule: Rule, relations: Mapping[str, Relation], types: Types) -> None:
    """A variable's columns in the body must overlap, and the head must take all that they share."""
    known: dict[str, tuple[Extent, str]] = {}
    for atom in (*rule.body, rule.head):
        if not isinstance(atom, Atom):
            continue
        for term, column in zip(atom.arguments, relations[atom.relation].columns, strict=True):
            if not isinstance(term, Variable):
                continue
            declared = types.extent(column.type, term.location)
            if term.name not in known:
                if atom is not rule.head:
                    known[term.name] = declared, column.type
                continue
            extent, type_name = known[term.name]
            shared = intersection(extent, declared)
            if not shared or (atom is rule.head and not extent <= shared):
                message = (
                    f"`{show(term)}` has type `{type_name}`, but column `{column.name}` of "
                    f"`{atom.relation}` takes `{column.type}`; convert it with `as`"
                )
                raise RuleError(message, term.location)
            known[term.name] = shared, type_name if shared == extent else column.type
