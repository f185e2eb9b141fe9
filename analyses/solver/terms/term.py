"""Terms that fold as they are built. Equal terms are one object, and each knows its interval."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from enum import Enum
from typing import NamedTuple
from weakref import WeakValueDictionary

from . import numbers


class Kind(Enum):
    """What a symbol stands for, and so whether a witness may choose it."""

    ID = "which invocation it is, and in what size of subgroup"
    CHOICE = "which iteration, or which part of an access"
    UNIFORM = "what the application sets for all invocations"
    DATA = "what a buffer, an image or an input holds"
    DERIVED = "an operation that is not modelled, of its arguments"
    UNKNOWN = "anything else"


class Symbol(NamedTuple):
    kind: Kind
    name: Hashable
    #: The invocation that it belongs to, or 0 if all share it.
    owner: int = 0


class Term:
    """A constant, a symbol (a function of its `args`), or an `op` of `numbers.py`."""

    __slots__ = ("__weakref__", "args", "high", "low", "op", "symbol", "width")

    def __init__(
        self, op: str, width: int, args: tuple[Term, ...], low: int, high: int, of: Symbol | None
    ) -> None:
        self.op, self.width, self.args, self.symbol = op, width, args, of
        self.low, self.high = low, high

    @property
    def is_constant(self) -> bool:
        return self.low == self.high

    def like(self, number: int) -> Term:
        return constant(number, self.width)

    def __and__(self, other: Term) -> Term:
        return apply("iand", self, other)

    def __or__(self, other: Term) -> Term:
        return apply("ior", self, other)

    def __invert__(self) -> Term:
        return apply("inot", self)

    def __add__(self, other: Term | int) -> Term:
        return apply("iadd", self, self._term(other))

    def __sub__(self, other: Term | int) -> Term:
        return apply("isub", self, self._term(other))

    def __mul__(self, other: Term | int) -> Term:
        return apply("imul", self, self._term(other))

    def equals(self, other: Term | int) -> Term:
        return apply("ieq", self, self._term(other))

    def below(self, other: Term | int) -> Term:
        """As unsigned numbers."""
        if isinstance(other, int) and other > self.high:
            return TRUE
        return apply("ult", self, self._term(other))

    def implies(self, other: Term) -> Term:
        return ~self | other

    def _term(self, other: Term | int) -> Term:
        return self.like(other) if isinstance(other, int) else other


_TERMS: WeakValueDictionary[Hashable, Term] = WeakValueDictionary()
_COMMUTING = frozenset({"iadd", "imul", "iand", "ior", "ixor", "ieq", "umin", "umax"})
_COMPARING = frozenset({"ieq", "ult", "slt"})


def constant(number: int, width: int = 32) -> Term:
    key = width, number & (1 << width) - 1
    return _TERMS.get(key) or _TERMS.setdefault(key, Term("", width, (), key[1], key[1], None))


FALSE, TRUE = constant(0, 1), constant(1, 1)


def symbol(
    of: Symbol, width: int, args: tuple[Term, ...] = (), low: int = 0, high: int | None = None
) -> Term:
    high = (1 << width) - 1 if high is None else high
    if low == high:
        return constant(low, width)
    key = of, width, args, low, high
    return _TERMS.get(key) or _TERMS.setdefault(key, Term("", width, args, low, high, of))


def apply(op: str, *args: Term, width: int = 0) -> Term:
    width = 1 if op in _COMPARING else width or args[op == "select"].width
    if all(arg.low == arg.high for arg in args):
        return constant(numbers.fold(op, [arg.low for arg in args], args[0].width, width), width)
    if op in _COMMUTING and args[0].is_constant:
        args = args[::-1]
    key = op, width, args
    if found := _TERMS.get(key) or _simpler(op, args, width):
        return found
    low, high = numbers.bounds(op, args, width)
    if low == high:
        return constant(low, width)
    return _TERMS.setdefault(key, Term(op, width, args, low, high, None))


def _simpler(op: str, args: tuple[Term, ...], width: int) -> Term | None:
    a, b, top = args[0], args[-1], (1 << width) - 1
    number = b.low if b.is_constant else None
    is_positive = max(a.high, b.high).bit_length() < a.width
    match op:
        case "iadd" | "isub" | "ior" | "ixor" | "shl" | "ushr" | "sshr" if number == 0:
            return a
        case "isub" if number:
            return a + -number
        case "iadd" if number and a.op == "iadd" and a.args[1].is_constant:
            return a.args[0] + (a.args[1] + b)
        case "isub" | "ixor" | "ult" | "slt" if a is b:
            return constant(0, width)
        case "ieq" if a is b:
            return TRUE
        case "ieq" if a.width == 1 and number is not None:
            return a if number else ~a
        case "iand" | "ior" | "umin" | "umax" if a is b:
            return a
        case "iand" | "ior" if (a.op == "inot" and a.args[0] is b) or (
            b.op == "inot" and b.args[0] is a
        ):
            return constant(-(op == "ior"), width)
        case "iand" if number and not number & number + 1 and a.high <= number:
            return a
        case "inot" if a.op == "inot":
            return a.args[0]
        case "umod" if a.high < b.low:
            return a
        case "imul" | "udiv" | "umod" if power := _logarithm(b):
            if op == "umod":
                return a & b + top
            return apply("shl" if op == "imul" else "ushr", a, power)
        case "imul" if power := _logarithm(a):
            return apply("shl", b, power)
        case "slt" | "sshr" | "sconvert" if is_positive:
            return apply({"slt": "ult", "sshr": "ushr"}.get(op, "uconvert"), *args, width=width)
        case "uconvert" | "sconvert" if a.width == width:
            return a
        case "select" if a.is_constant or args[1] is b:
            return args[1] if a.low else b
        case "select" if width == 1:
            return a & args[1] | ~a & b
    return None


def _logarithm(term: Term) -> Term | None:
    """If it is sure to be a power of two."""
    if term.is_constant:
        return term.like(term.low.bit_length() - 1) if term.low.bit_count() == 1 else None
    if term.op == "shl" and term.args[0] is term.like(1) and term.args[1].high < term.width:
        return term.args[1]
    return None


def select(condition: Term, if_true: Term, if_false: Term) -> Term:
    return apply("select", condition, if_true, if_false)


def choose(alternatives: list[tuple[Term, Term]]) -> Term:
    """The value of the first pair whose condition holds, or else of the last."""
    value = alternatives[-1][1]
    for condition, other in reversed(alternatives[:-1]):
        value = select(condition, other, value)
    return value


def all_of(conditions: Iterable[Term]) -> Term:
    whole = TRUE
    for condition in conditions:
        if (whole := whole & condition) is FALSE:
            break
    return whole


def any_of(conditions: Iterable[Term]) -> Term:
    whole = FALSE
    for condition in conditions:
        if (whole := whole | condition) is TRUE:
            break
    return whole


def all_equal(first: Iterable[Term], second: Iterable[Term]) -> Term:
    """As far as the shorter goes."""
    return all_of(a.equals(b) for a, b in zip(first, second, strict=False))


def conjuncts(condition: Term) -> Iterator[Term]:
    waiting, seen = [condition], {TRUE}
    while waiting:
        if (part := waiting.pop()) not in seen:
            seen.add(part)
            if part.op == "iand":
                waiting += part.args[::-1]
            else:
                yield part


def walk(
    roots: Iterable[Term], seen: set[Term] | None = None, closed: tuple[Kind, ...] = (Kind.DERIVED,)
) -> Iterator[Term]:
    """Each term that is not `seen`, after its arguments; but not those of `closed` symbols."""
    seen = set() if seen is None else seen
    stack = [(root, False) for root in roots][::-1]
    while stack:
        term, is_ready = stack.pop()
        if is_ready:
            yield term
        elif term not in seen:
            seen.add(term)
            stack.append((term, True))
            if not (term.symbol and term.symbol.kind in closed):
                stack += [(arg, False) for arg in term.args]


def evaluate(root: Term, model: Mapping[Term, int]) -> int:
    """A symbol that `model` lacks has its least value."""
    values: dict[Term, int] = {}
    for term in walk([root], closed=tuple(Kind)):
        if term.op:
            operands = [values[arg] for arg in term.args]
            values[term] = numbers.fold(term.op, operands, term.args[0].width, term.width)
        else:
            values[term] = model.get(term, term.low)
    return values[root]
