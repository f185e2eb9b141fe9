"""Infers the primitive type of every term of a rule, and checks the declared types."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..errors import RuleError, unknown, unsupported
from ..functors import ENCODE, wrap
from ..schema import RECORD, UNION, Primitive, Relation
from ..syntax.printer import show
from ..syntax.tree import (
    Aggregate,
    Atom,
    Call,
    Comparison,
    Constant,
    Literal,
    Rule,
    Term,
    Variable,
    is_constructor,
    walk,
)
from ..user_functors import UserFunctor
from .declarations import PRIMITIVES, Extent, Types, intersection, primitive_of

#: Primitives, and the names of record and algebraic types.
Choices = tuple[str, ...]

# The first choice that is left wins, so that a bare `1` is a number.
_ANY: Choices = PRIMITIVES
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
    "autoinc": ((), "number"),
    "strlen": ((_SYMBOL,), "number"),
    "substr": ((_SYMBOL, _NUMBER, _NUMBER), "symbol"),
    "to_number": ((_ANY,), "number"),
    "to_unsigned": ((_ANY,), "unsigned"),
    "to_float": ((_ANY,), "float"),
    "to_string": ((_ANY,), "symbol"),
}


class Declared(NamedTuple):
    relations: Mapping[str, Relation]
    types: Types
    functors: Mapping[str, UserFunctor]


def check_types(rule: Rule, declared: Declared) -> None:
    infer_types([*rule.body, rule.head], declared)
    _check_subtypes(rule, declared.relations, declared.types)


def infer_types(literals: Iterable[Literal], declared: Declared) -> None:
    """Set the `primitive` of each term, or raise a RuleError."""
    inference = _Inference(declared)
    nodes = list(walk(literals))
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
    inference.fields([term for term in terms if is_constructor(term)])
    for term in terms:
        base = inference.choices(term)[0]
        term.primitive = primitive_of(base)
        term.composite = base if term.primitive == "record" else ""
        if isinstance(term, Constant):
            _convert(term)
        elif isinstance(term, Call) and term.functor == "as":
            kinds = {base, inference.choices(term.arguments[0])[0]}
            if len(kinds) > 1 and not kinds.issubset(_NUMERIC):
                what = (
                    "a symbol and a number" if kinds.issubset(_ANY) else "a record and another type"
                )
                raise unsupported(f"`as` between {what}", term.location)


class _Inference:
    """Union-find over terms; each class keeps the primitives that it may still have."""

    def __init__(self, declared: Declared) -> None:
        self._relations, self._types, self._functors = declared
        self._all = _ANY + self._types.composite_bases
        self._parents: dict[object, object] = {}
        self._choices: dict[object, Choices] = {}

    def _root(self, term: Term) -> object:
        key: object = term.name if isinstance(term, Variable) else term
        while key in self._parents:
            key = self._parents[key]
        return key

    def choices(self, term: Term) -> Choices:
        return self._choices.get(self._root(term), self._all)

    def _restrict(self, term: Term, allowed: Choices, user: str) -> None:
        own = self._own_choices(term)
        current = tuple(choice for choice in self.choices(term) if choice in own)
        left = tuple(choice for choice in current if choice in allowed)
        if not left:
            message = (
                f"`{show(term)}` is {_describe(current or own)}, but {user} {_describe(allowed)}"
            )
            raise RuleError(message, term.location)
        self._choices[self._root(term)] = left

    def _unify(self, first: Term, second: Term, user: str) -> None:
        self._restrict(first, self._all, user)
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
            self._restrict(term, (self._types.base(column.type, atom.location),), user)

    def comparison(self, comparison: Comparison) -> None:
        if comparison.operator.lstrip("!") in ("match", "contains"):
            self._restrict(comparison.left, _SYMBOL, f"`{comparison.operator}` takes")
        elif comparison.operator not in ("=", "!="):
            self._restrict(comparison.left, _ANY, f"`{comparison.operator}` takes")
        self._unify(comparison.left, comparison.right, "it is compared with")

    def term(self, term: Term) -> None:
        self._restrict(term, self._all, "")
        if isinstance(term, Call):
            self._call(term)
        elif isinstance(term, Aggregate) and term.target:
            self._restrict(term.target, _NUMERIC, f"`{term.function}` takes")
            if term.function != "mean":
                self._unify(term, term.target, f"this `{term.function}` must give")

    def _call(self, call: Call) -> None:
        name, arguments = call.functor, call.arguments
        if name == "as":
            base = self._types.base(call.target_type, call.location)
            self._restrict(call, (base,), "the cast gives")
        elif name in _UNIFORM:
            if name == "range" and len(arguments) not in (2, 3):
                raise RuleError("`range` takes 2 or 3 arguments", call.location)
            for argument in arguments:
                self._restrict(argument, _UNIFORM[name], f"`{name}` takes")
                self._unify(call, argument, f"this `{name}` needs")
        elif not is_constructor(call):
            parameters, _ = self._signature(call)
            if len(parameters) != len(arguments):
                count = f"{len(parameters)} argument{'s' * (len(parameters) != 1)}"
                raise RuleError(f"`{name}` takes {count}", call.location)
            for argument, allowed in zip(arguments, parameters, strict=True):
                self._restrict(argument, allowed, f"`{name}` takes")

    def _signature(self, call: Call) -> tuple[tuple[Choices, ...], Primitive]:
        if call.functor == "ord":
            return (self._all,), "number"
        if call.functor in _SIGNATURES:
            return _SIGNATURES[call.functor]
        if call.functor not in self._functors:
            raise unknown("functor", call.functor, self._functors, call.location)
        functor = self._functors[call.functor]
        return tuple((primitive,) for primitive in functor.parameters), functor.result

    def fields(self, waiting: list[Call]) -> None:
        """A record's type comes from where it stands, or else is the first that its fields fit."""
        while waiting:
            waiting.remove(call := min(waiting, key=lambda one: len(self.choices(one))))
            fields = {base: self._field_types(call, base) for base in self.choices(call)}
            base = max(fields, key=lambda base: self._fit(call, fields[base]))
            self._restrict(call, (base,), "")
            for argument, (name, field) in zip(call.arguments, fields[base], strict=True):
                self._restrict(argument, (field,), f"field `{name}` of `{base}` takes")

    def _field_types(self, call: Call, base: str) -> list[tuple[str, str]]:
        (branch,) = (one for one in self._types.composites[base] if one.constructor == call.functor)
        if (count := len(branch.fields)) != len(call.arguments):
            name = base if call.functor == RECORD else call.functor
            message = f"`{name}` has {count} field{'s' * (count != 1)}, not {len(call.arguments)}"
            raise RuleError(message, call.location)
        return [(one.name, self._types.base(one.type, call.location)) for one in branch.fields]

    def _fit(self, call: Call, fields: list[tuple[str, str]]) -> bool:
        pairs = zip(call.arguments, fields, strict=True)
        return all(field in self.choices(argument) for argument, (_, field) in pairs)

    def _records(self, at: Term, width: int | None = None) -> Choices:
        branches = {base: self._types.composites[base][0] for base in self._types.composite_bases}
        found = tuple(
            base
            for base, (constructor, fields) in branches.items()
            if constructor == RECORD and width in (None, len(fields))
        )
        if not found:
            fitting = "" if width is None else f" with {width} field{'s' * (width != 1)}"
            raise RuleError(f"no record type{fitting} is declared", at.location)
        return found

    def _own_choices(self, term: Term) -> Choices:
        match term:
            case Constant(primitive="number", value=int(value)):
                return ("number", "float") if value < 0 else _NUMERIC
            case Constant():
                return self._records(term) if term.primitive == "record" else (term.primitive,)
            case Call(functor) if functor == RECORD:
                return self._records(term, len(term.arguments))
            case Call(functor) if is_constructor(term):
                if functor not in self._types.constructors:
                    raise unknown("branch", functor, self._types.constructors, term.location)
                return (self._types.constructors[functor],)
            case Call(functor) if functor != "as":
                return _UNIFORM.get(functor) or (self._signature(term)[1],)
            case Aggregate(function):
                fixed: dict[str, Choices] = {"count": _NUMBER, "mean": ("float",)}
                return fixed.get(function, _NUMERIC)
        return self._all


def _describe(choices: Choices) -> str:
    names = (name if name in _ANY else f"`{name}`" for name in choices)
    return " or ".join("an unsigned" if name == "unsigned" else f"a {name}" for name in names)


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
        # A union's columns have only primitive types.
        if not isinstance(atom, Atom) or UNION in relations[atom.relation].qualifiers:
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
