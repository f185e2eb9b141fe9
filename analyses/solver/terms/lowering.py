"""The ops of the facts, in terms of the few that terms are made of."""

from collections.abc import Callable
from typing import NamedTuple

from .numbers import OPS
from .term import FALSE, TRUE, Term, apply, select

_RENAMED = {"and": "iand", "or": "ior", "not": "inot", "bitfield_reverse": "bit_reverse"}
_RENAMED |= {"find_lsb": "find_ilsb", "ufind_msb": "find_umsb", "amul": "imul"}
_FRACTION_BITS = {16: 10, 32: 23, 64: 52}


class Lowered(NamedTuple):
    value: Term
    #: Where this fails, the result may be anything.
    is_defined: Term = TRUE


def lowering(op: str) -> Callable[[list[Term], int], Lowered] | None:
    """From the operands' terms and the result's width, if `op` is modelled."""
    op = _RENAMED.get(op, op)
    if op in ("shl", "ushr", "sshr"):
        return lambda args, _: Lowered(_shifted(op, *args), args[1].below(args[0].width))
    if op in OPS:
        return lambda args, width: Lowered(apply(op, *args, width=width))
    if op in _PARTIAL:
        return lambda args, _: _PARTIAL[op](*args)
    return (lambda args, _: Lowered(_TOTAL[op](*args))) if op in _TOTAL else None


def resized(term: Term, width: int = 32, op: str = "uconvert") -> Term:
    return apply(op, term, width=width)


def _shifted(op: str, value: Term, count: Term) -> Term:
    return apply(op, value, resized(count, value.width))


def _less(a: Term, b: Term) -> Term:
    return apply("slt", a, b)


def _negative(a: Term) -> Term:
    return _less(a, a.like(0))


def _negated_if(condition: Term, a: Term) -> Term:
    return select(condition, a.like(0) - a, a)


def _magnitude(a: Term) -> Term:
    return _negated_if(_negative(a), a)


def _quotient(a: Term, b: Term) -> Term:
    differ = apply("ixor", _negative(a), _negative(b))
    return _negated_if(differ, apply("udiv", _magnitude(a), _magnitude(b)))


def _remainder(a: Term, b: Term) -> Lowered:
    return Lowered(apply("umod", a, b), ~_negative(a) & ~_negative(b))


def _signed_extreme(op: str, a: Term, b: Term) -> Term:
    if _negative(a) is _negative(b) is FALSE:
        return apply(op, a, b)
    if op == "umax" and _negative(b) is FALSE:  # So that its interval shows that it is positive.
        return apply(op, select(_negative(a), b, a & a.like((1 << a.width - 1) - 1)), b)
    return select(_less(a, b), *((a, b) if op == "umin" else (b, a)))


def _field(op: str, base: Term, offset: Term, count: Term) -> Lowered:
    offset, count = resized(offset, base.width), resized(count, base.width)
    rest = base.like(base.width) - count
    fits = count.below(base.width + 1) & ~rest.below(offset)
    if op == "ushr":
        return Lowered(apply(op, base, offset) & apply(op, base.like(-1), rest), fits)
    field = apply(op, apply("shl", base, rest - offset), rest)
    return Lowered(select(count.equals(0), count, field), fits)


def _high_product(a: Term, b: Term) -> Term:
    product = resized(a, 2 * a.width) * resized(b, 2 * a.width)
    return resized(apply("ushr", product, product.like(a.width)), a.width)


def _float_abs(a: Term) -> Term:
    return a & a.like((1 << a.width - 1) - 1)


def is_nan(a: Term) -> Term:
    infinity = (1 << a.width - 1) - (1 << _FRACTION_BITS.get(a.width, 0))
    return a.like(infinity).below(_float_abs(a))


def _float_test(like: str, holds_for_nan: bool) -> Callable[[Term, Term], Term]:
    """Floats are ordered as their sign and magnitude are."""

    def test(a: Term, b: Term) -> Term:
        left, right = (_negated_if(_negative(x), _float_abs(x)) for x in (a, b))
        holds, unordered = _TOTAL[like](left, right), is_nan(a) | is_nan(b)
        return unordered | holds if holds_for_nan else ~unordered & holds

    return test


_TOTAL: dict[str, Callable[..., Term]] = {
    "copy": lambda a: a,
    "ineg": lambda a: a.like(0) - a,
    "iabs": _magnitude,
    "ssign": lambda a: select(_negative(a), a.like(-1), apply("umin", a, a.like(1))),
    "sdiv": _quotient,
    "smin": lambda a, b: _signed_extreme("umin", a, b),
    "smax": lambda a, b: _signed_extreme("umax", a, b),
    "ieq": Term.equals,
    "ine": lambda a, b: ~a.equals(b),
    "ule": lambda a, b: ~b.below(a),
    "ugt": lambda a, b: b.below(a),
    "uge": lambda a, b: ~a.below(b),
    "slt": _less,
    "sle": lambda a, b: ~_less(b, a),
    "sgt": lambda a, b: _less(b, a),
    "sge": lambda a, b: ~_less(a, b),
    "find_smsb": lambda a: apply("find_umsb", select(_negative(a), ~a, a)),
    "umul_high": _high_product,
    "iadd3": lambda a, b, c: a + b + c,
    "imad": lambda a, b, c: a * b + c,
    "fabs": _float_abs,
    "fneg": lambda a: apply("ixor", a, a.like(1 << a.width - 1)),
    "is_nan": is_nan,
    **{
        f"f{test}{suffix}": _float_test(("i" if test in ("eq", "ne") else "s") + test, bool(suffix))
        for test in ("eq", "ne", "lt", "le", "gt", "ge")
        for suffix in ("", "u")
    },
}
# To divide by zero is undefined behaviour, and so no proof need cover it.
_PARTIAL: dict[str, Callable[..., Lowered]] = {
    "srem": _remainder,
    "smod": _remainder,
    "sclamp": lambda a, low, high: Lowered(
        _signed_extreme("umin", _signed_extreme("umax", a, low), high), ~_less(high, low)
    ),
    "uclamp": lambda a, low, high: Lowered(
        apply("umin", apply("umax", a, low), high), ~high.below(low)
    ),
    "bit_field_uextract": lambda *args: _field("ushr", *args),
    "bit_field_sextract": lambda *args: _field("sshr", *args),
}
DIVISIONS = frozenset({"udiv", "umod", "sdiv", "srem", "smod"})
