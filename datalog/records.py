"""Values of record and algebraic types as text.

They are stored as JSON, so that SQL can take them apart: `[1, "a"]`, `null` for `nil`, and
`{"Add": [1, 2]}` for `$Add(1, 2)`. Rules and fact files spell them as Soufflé does. Lists may be
very long, so nothing here recurses.
"""

import json
import math
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from .schema import RECORD, Branch, Composites, Primitive, Value

T = TypeVar("T")
NIL = "null"

_STRING = r'"(?:[^"\\]|\\.)*"'
_PUNCTUATION = re.compile(rf"{_STRING}|[][{{}},]")
_STORED = re.compile(
    rf'\{{"(?P<branch>[^"]*)": \[(?P<empty>\]\}})?|(?P<symbol>{_STRING})|\]\}}|null|NaN'
    r"|(?P<float>-?[0-9]+[.e][-+.e0-9]+)"
)
_START = re.compile(r'\s*(?:(?P<nil>nil|null)|\[|\$(?P<name>[\w?.]+)|\{"(?P<key>[^"]*)":\s*\[)')
_SCALAR = re.compile(rf"\s*(?:(?P<quoted>{_STRING})|[^,\]]*)")
_SCALAR_IN_PARENTHESES = re.compile(rf"\s*(?:(?P<quoted>{_STRING})|[^,)]*)")
_READERS: dict[Primitive, Callable[[str], Value]] = {
    "number": int,
    "unsigned": int,
    "float": float,
    "symbol": json.loads,
    "record": str,
}


def _field_text(value: Any, primitive: Primitive) -> str:
    if primitive == "symbol":
        return json.dumps(value, ensure_ascii=False)
    if primitive == "float" and not math.isfinite(value):
        return json.dumps(value).replace("Infinity", "9e999")
    return str(value)


def pieces(constructor: str, primitives: Sequence[Primitive], values: Sequence[Any]) -> list[Any]:
    """A value's text in pieces, with fields that are records left as they were given."""
    found: list[Any] = [_opening(constructor)]
    for position, (value, primitive) in enumerate(zip(values, primitives, strict=True)):
        found += (
            ", " * bool(position),
            value if primitive == "record" else _field_text(value, primitive),
        )
    return [*found, "]" if constructor == RECORD else "]}"]


def pack(constructor: str, primitives: Sequence[Primitive], values: Sequence[Any]) -> str:
    return "".join(pieces(constructor, primitives, values))


def _opening(constructor: str) -> str:
    return RECORD if constructor == RECORD else f'{{"{constructor[1:]}": ['


@lru_cache(maxsize=4096)
def _fields(constructor: str, text: str) -> list[str] | None:
    start = _opening(constructor)
    if not text.startswith(start):
        return None
    fields, first, depth = [], len(start), 0
    for mark in _PUNCTUATION.finditer(text, first):
        if not depth and mark[0] in ",]":
            fields.append(text[first : mark.start()].strip())
            first = mark.end()
        depth += (mark[0] in "[{") - (mark[0] in "]}")
    return fields


def is_made_by(constructor: str, text: str) -> bool:
    return _fields(constructor, text) is not None


def field(constructor: str, position: int, primitive: Primitive, text: str) -> Value | None:
    """None if another constructor made the value."""
    fields = _fields(constructor, text)
    return None if fields is None else _READERS[primitive](fields[position])


def spelled(text: str, symbol: Callable[[str], str], number: Callable[[float], str]) -> str:
    """A stored value in Soufflé's notation."""

    def piece(found: re.Match[str]) -> str:
        if found["branch"]:
            return f"${found['branch']}{'' if found['empty'] else '('}"
        if found["symbol"]:
            return symbol(json.loads(found[0]))
        if found["float"] or found[0] == "NaN":
            return number(float(found[0]))
        return "nil" if found[0] == NIL else ")"

    return _STORED.sub(piece, text)


def canonical(text: str, type_: str, composites: Composites) -> str:
    return rebuild(text, type_, composites, lambda b, v: pack(b.constructor, b.primitives, v), NIL)


def rebuild(
    text: str, type_: str, composites: Composites, build: Callable[[Branch, list[Any]], T], nil: T
) -> T:
    """Read a value in either notation, from the inside out. Raises ValueError if it is wrong."""
    reader = _Reader(text)
    unfinished: list[tuple[Branch, str, list[Any]]] = []
    while True:
        value: Any = nil
        if type_ not in composites:
            branch, closing, values = unfinished[-1]
            value = reader.scalar(branch.fields[len(values)].primitive, closing)
        elif opened := reader.opening(composites[type_]):
            unfinished.append((*opened, []))
            value = None
        while unfinished:
            branch, closing, values = unfinished[-1]
            if value is not None:
                values.append(value)
            if len(values) < len(branch.fields):
                reader.expect("," if values else "")
                type_ = branch.fields[len(values)].type
                break
            reader.expect(closing)
            value = build(branch, values)
            unfinished.pop()
        else:
            reader.expect_end()
            result: T = value
            return result


class _Reader:
    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str]:
        if not (found := pattern.match(self._text, self._at)):
            raise ValueError(self._text)
        self._at = found.end()
        return found

    def expect(self, marks: str) -> None:
        self._take(re.compile(rf"\s*{re.escape(marks)}"))

    def expect_end(self) -> None:
        self._take(re.compile(r"\s*\Z"))

    def opening(self, branches: Sequence[Branch]) -> tuple[Branch, str] | None:
        """The branch that starts here, and what will end it; None for `nil`."""
        found = self._take(_START)
        name = found["name"] or found["key"]
        for branch in branches:
            if branch.constructor != (f"${name}" if name else RECORD):
                continue
            if not found["name"]:
                return None if found["nil"] else (branch, "]}" if name else "]")
            opened = self._take(re.compile(r"\s*\(" if branch.fields else r"\s*\(?"))
            return branch, ")" if "(" in opened[0] else ""
        raise ValueError(self._text)

    def scalar(self, primitive: Primitive, closing: str) -> Value:
        found = self._take(_SCALAR_IN_PARENTHESES if closing == ")" else _SCALAR)
        text = found[0].lstrip()
        if primitive == "symbol":
            return str(json.loads(text, strict=False)) if found["quoted"] else text
        value = _READERS[primitive](text)
        lowest = {"number": -(2**63), "unsigned": 0}.get(primitive)
        if lowest is not None and not lowest <= int(value) < lowest + 2**64:
            raise ValueError(text)
        return value
