"""The integer expressions of `#if`."""

import operator
import re
from collections.abc import Callable
from fractions import Fraction

from ..functors import wrap

_LEVELS: list[dict[str, Callable[[int, int], int]]] = [
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    {"<<": lambda a, b: a << (b & 63), ">>": lambda a, b: a >> (b & 63)},
    {"+": operator.add, "-": operator.sub},
    # A division by zero may stand where `&&` does not look, so it gives 0.
    {
        "*": operator.mul,
        "/": lambda a, b: b and int(Fraction(a, b)),
        "%": lambda a, b: b and a - b * int(Fraction(a, b)),
    },
]
_PREFIX: dict[str, Callable[[int], int]] = {
    "!": operator.not_,
    "~": operator.invert,
    "-": operator.neg,
    "+": operator.pos,
}
_TOKEN = re.compile(r"\w+|\|\||&&|[=!<>]=|<<|>>|\S")


def holds(text: str) -> bool:
    """With its macros expanded. Raises ValueError if it is no expression."""
    tokens = ["", *_TOKEN.findall(text)[::-1]]
    value = _choice(tokens)
    if tokens != [""]:
        raise ValueError(text)
    return bool(value)


def _choice(tokens: list[str]) -> int:
    condition = _binary(tokens, 0)
    if tokens[-1] != "?":
        return condition
    tokens.pop()
    first = _closed_by(":", tokens)
    second = _choice(tokens)
    return first if condition else second


def _binary(tokens: list[str], level: int) -> int:
    if level == len(_LEVELS):
        return _operand(tokens)
    value = _binary(tokens, level + 1)
    while tokens[-1] in _LEVELS[level]:
        value = wrap(_LEVELS[level][tokens.pop()](value, _binary(tokens, level + 1)))
    return value


def _operand(tokens: list[str]) -> int:
    token = tokens.pop()
    if token in _PREFIX:
        return _PREFIX[token](_operand(tokens))
    if token == "(":
        return _closed_by(")", tokens)
    if token.isidentifier():
        return 64 * (token == "RAM_DOMAIN_SIZE")  # Soufflé defines it as the width of a number.
    digits = token.rstrip("uUlL")
    return int(digits, 8 if digits.isdigit() and digits[0] == "0" else 0)


def _closed_by(mark: str, tokens: list[str]) -> int:
    value = _choice(tokens)
    if tokens.pop() != mark:
        raise ValueError(mark)
    return value
