"""What functors and comparisons mean, in Python, on values as the engines store them.

SQLite has no unsigned numbers, NaN or negative zero. So an unsigned is stored as the signed number
with the same bits, and those two floats as text. A functor returns None where it has no value,
and only a user's may raise.
"""

import math
import operator
import re
import struct
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from . import records
from .patterns import matches
from .schema import RECORD, Primitive, Relation, Row, Value
from .user_functors import UserFunctor

NAN = "NaN"
NEGATIVE_ZERO = "-Zero"
Function = Callable[..., Any]

_INTEGER_PREFIX = re.compile(r"\s*([-+]?)(0x[0-9a-fA-F]+|0b[01]+|[0-9]{1,30})")
_FLOAT_PREFIX = re.compile(r"\s*[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|inf|nan)", re.I)


def wrap(value: int) -> int:
    return (value + 2**63) % 2**64 - 2**63


def _unsigned(value: int) -> int:
    return value % 2**64


def _stored_float(value: float) -> Value:
    if value == 0 and math.copysign(1, value) < 0:
        return NEGATIVE_ZERO
    return NAN if math.isnan(value) else value


def _float(stored: Value) -> float:
    return -0.0 if stored == NEGATIVE_ZERO else float(stored)


def _same(value: Any) -> Any:
    return value


ENCODE: dict[Primitive, Function] = {"unsigned": wrap, "float": lambda v: _stored_float(_float(v))}
DECODE: dict[Primitive, Function] = {"unsigned": _unsigned, "float": _float}


def convert_rows(
    relation: Relation, rows: Iterable[Row], conversions: dict[Primitive, Function]
) -> list[Row]:
    """Apply ENCODE or DECODE to each row."""
    if not any(column.primitive in conversions for column in relation.columns):
        return list(rows)
    functions = [conversions.get(column.primitive, _same) for column in relation.columns]
    return [tuple([f(value) for f, value in zip(functions, row, strict=True)]) for row in rows]


def _divide(a: int, b: int) -> int | None:
    return None if b == 0 else abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _remainder(a: int, b: int) -> int | None:
    return None if b == 0 else abs(a) % abs(b) * (1 if a >= 0 else -1)


def _divide_floats(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def _power(a: float, b: float) -> float:
    try:
        return math.pow(a, b)
    except (OverflowError, ValueError):
        if a < 0 and b % 1:
            return math.nan
        return math.copysign(math.inf, a) if b % 2 == 1 else math.inf


def _truncate(value: float) -> int | None:
    return int(value) if -(2**63) <= value < 2**64 else None


def _parse_integer(text: str) -> int | None:
    found = _INTEGER_PREFIX.match(text)
    if not found:
        return None
    value = int(found[1] + found[2], 10 if found[2].isdigit() else 0)
    return value if -(2**63) <= value < 2**64 else None


def _parse_float(text: str) -> float | None:
    found = _FLOAT_PREFIX.match(text)
    return float(found[0]) if found else None


def _float_to_bits(value: float) -> int:
    return int.from_bytes(struct.pack(">d", value), "big")


def _bits_to_float(bits: int) -> float:
    return float(struct.unpack(">d", _unsigned(bits).to_bytes(8, "big"))[0])


def _substring(text: str, start: int, length: int) -> str:
    tail = text.encode()[start:] if start >= 0 else b""
    return (tail[:length] if length >= 0 else tail).decode(errors="replace")


_GENERIC: dict[str, Function] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": _remainder,
    "^": lambda a, b: _truncate(_power(a, b)),
    "negate": operator.neg,
    "band": operator.and_,
    "bor": operator.or_,
    "bxor": operator.xor,
    "bnot": operator.invert,
    "bshl": lambda a, b: a << (b & 63),
    "bshr": lambda a, b: a >> (b & 63),
    "bshru": lambda a, b: _unsigned(a) >> (b & 63),
    "land": lambda a, b: int(bool(a and b)),
    "lor": lambda a, b: int(bool(a or b)),
    "lxor": lambda a, b: int(bool(a) != bool(b)),
    "lnot": lambda a: int(not a),
    "min": min,
    "max": max,
    "cat": lambda *parts: "".join(parts),
    "strlen": lambda text: len(text.encode()),
    "substr": _substring,
    "to_number": _same,
    "to_unsigned": _same,
    "to_float": float,
    "to_string": str,
    "ord": _same,
    "as": _same,
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "match": lambda pattern, text: matches(pattern, text) is True,
    "!match": lambda pattern, text: matches(pattern, text) is False,
    "contains": lambda part, text: part in text,
    "!contains": lambda part, text: part not in text,
}
_BY_OPERAND: dict[tuple[str, Primitive], Function] = {
    ("/", "float"): _divide_floats,
    ("^", "float"): _power,
    ("to_number", "float"): _truncate,
    ("to_unsigned", "float"): _truncate,
    ("to_string", "float"): "{:f}".format,
    ("to_number", "symbol"): _parse_integer,
    ("to_unsigned", "symbol"): _parse_integer,
    ("to_float", "symbol"): _parse_float,
}


class Signature(NamedTuple):
    """A functor at some types; with no `result`, a comparison.

    The plan adds `is C` and `field C N`, which take apart what the constructor C has made, and
    `choose R D...`, which has a value for a row of R only if none has taken its choice domains.
    """

    name: str
    operands: tuple[Primitive, ...]
    result: Primitive | None = None


def has_state(name: str) -> bool:
    return name.startswith(("autoinc", "choose"))


class Functors:
    """The functors of one evaluator, with what they remember during a run."""

    def __init__(self, users: Mapping[str, UserFunctor]) -> None:
        self._users = users
        self._ordinals: dict[Value, int] = {}
        self._taken: set[tuple[object, ...]] = set()
        #: How many numbers `autoinc` has given.
        self.issued = 0

    def clear(self) -> None:
        self._ordinals.clear()
        self._taken.clear()
        self.issued = 0

    def implementation(self, signature: Signature) -> Function:
        function = self._on_plain_values(signature)
        decoders = [DECODE.get(operand, _same) for operand in signature.operands]
        needs_decoding = not DECODE.keys().isdisjoint(signature.operands)
        encode = {"number": wrap, "unsigned": wrap, "float": _stored_float}.get(
            signature.result or ""
        )

        def apply(*arguments: Value) -> Any:
            value = function(
                *(map(operator.call, decoders, arguments) if needs_decoding else arguments)
            )
            return encode(value) if encode and value is not None else value

        return apply

    def _on_plain_values(self, signature: Signature) -> Function:
        name, operands, result = signature
        match name.split():
            case ["ord"] if operands[0] in ("symbol", "record"):
                return lambda text: self._ordinals.setdefault(text, len(self._ordinals) + 1)
            case ["as" | "ord"] if (operands[0] == "float") != (result == "float"):
                return _float_to_bits if operands[0] == "float" else _bits_to_float
            case ["autoinc"]:
                return self._autoinc
            case ["choose", relation, *domains]:
                return partial(self._choose, relation, [[*map(int, d.split(","))] for d in domains])
            case ["is", constructor]:
                return partial(records.is_made_by, constructor)
            case ["field", constructor, position] if result:
                return partial(records.field, constructor, int(position), result)
        if name[0] in (RECORD, "$"):
            return lambda *fields: records.pack(name, operands, fields)
        if name in self._users:
            return self._users[name].function()
        return _BY_OPERAND.get((name, operands[0]), _GENERIC[name])

    def _autoinc(self, *_match: Value) -> int:
        self.issued += 1
        return self.issued - 1

    def _choose(self, relation: str, domains: list[list[int]], *row: Value) -> int | None:
        keys = [(relation, n, *[row[i] for i in domain]) for n, domain in enumerate(domains)]
        if not self._taken.isdisjoint(keys):
            return None
        self._taken.update(keys)
        return 0


def is_partial(name: str, operands: Sequence[Primitive]) -> bool:
    """Whether the functor may have no value, or may not be evaluated twice."""
    if name in ("/", "%", "^"):
        return operands[0] != "float"
    if name in ("to_number", "to_unsigned"):
        return operands[0] in ("float", "symbol")
    if name == "to_float":
        return operands[0] == "symbol"
    return name.startswith("@") or has_state(name)


def value_range(primitive: Primitive, *bounds: Value) -> Iterator[Value]:
    start, stop, *rest = map(DECODE.get(primitive, _same), bounds)
    step = rest[0] if rest else (1 if start <= stop else -1)
    encode = ENCODE.get(primitive, _same)
    if step == 0 and start != stop:
        yield encode(start)
    while (step > 0 and start < stop) or (step < 0 and start > stop):
        yield encode(start)
        start += step


def _total_order(number: float) -> tuple[float, float]:
    return (math.inf, 0.0) if math.isnan(number) else (number, math.copysign(1, number))


def aggregate(function: str, primitive: Primitive, values: Sequence[Value]) -> Value | None:
    """Fold `values`, of type `primitive`, one for each match of an aggregate's body."""
    if function == "count":
        return len(values)
    # In a fixed order, since a sum of floats depends on it, and so does which zero is the least.
    numbers = sorted(map(DECODE.get(primitive, _same), values), key=_total_order)
    encode: Function = ENCODE.get(primitive, wrap)
    if function == "sum":
        result: Value = encode(sum(numbers))
    elif not numbers:
        return None
    elif function == "mean":
        result = _stored_float(sum(map(float, numbers)) / len(numbers))
    else:
        # As in Soufflé, NaN loses every comparison, so it is never the extreme.
        choose, start = (min, math.inf) if function == "min" else (max, -math.inf)
        result = encode(choose(start, *numbers))
    return result
