"""The regular expressions of `match`: C++'s ECMAScript dialect, on bytes, run by Python's `re`."""

import re
import warnings
from functools import lru_cache

_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r"\s",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
_PIECE = re.compile(
    r"\\.|\[(?:\[:\w+:\]|\\.|[^\]])*\]|\{[0-9]+(?:,[0-9]*)?\}|\(\?[:=!]?|.", re.DOTALL
)
_DIFFERENT = {".": r"[^\n\r]", "$": r"\Z", "[]": "(?!)", "[^]": r"[\s\S]"}
# Python gives these a meaning, and C++ does not.
_WRONG = ("{", "(?")


def _translate(piece: str) -> str:
    if piece in _DIFFERENT:
        return _DIFFERENT[piece]
    if piece[0] == "[":
        return re.sub(r"\[:(\w+):\]", lambda name: _CLASSES[name[1]], piece)
    is_plain_letter = piece[0] == "\\" and piece[-1].isalpha() and piece[-1] not in "bBdDsSwWfnrtvx"
    return piece[1:] if is_plain_letter else piece


@lru_cache(maxsize=1024)
def _compile(pattern: str) -> re.Pattern[bytes] | None:
    pieces = _PIECE.findall(pattern)
    if any(piece in _WRONG for piece in pieces):
        return None
    try:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            return re.compile("".join(map(_translate, pieces)).encode())
    except (re.error, KeyError, OverflowError, RecursionError):
        return None


def matches(pattern: str, text: str) -> bool | None:
    """None for a wrong pattern, which, as in Soufflé, neither matches nor fails to."""
    compiled = _compile(pattern)
    return compiled and compiled.fullmatch(text.encode()) is not None
