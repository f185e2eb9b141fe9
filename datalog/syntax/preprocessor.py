"""Carries out `#define`, `#if` and their kin, as Soufflé has C's preprocessor do.

Comments stay, and every line keeps its number.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ..errors import Location, RuleError, unknown
from .conditions import holds
from .macros import TOKEN, Macros, is_blank
from .tree import Include, Once

_STRING = r'"(?:\\.|[^"\\\n])*"'
_COMMENT = r"//[^\n]*|/\*[\s\S]*?\*/"
_NOTABLE = re.compile(
    rf"{_COMMENT}|{_STRING}"
    rf"|(?:\.|#[ \t]*)include(?>\s|{_COMMENT})*+(?P<path>{_STRING})"
    r"|(?P<once>(?<![\w?])\.once\b(?!\()|#[ \t]*pragma[ \t]+once\b)"
    rf"|#[ \t]*(?P<directive>\w+|(?=\n))(?P<rest>(?:{_STRING}|{_COMMENT}|\\\n|.)*)"
)
_DEFINED = re.compile(r"\bdefined\b\s*(?:\(\s*(\w+)\s*\)|(\w+))")
_OPENING = ("if", "ifdef", "ifndef")
_DIRECTIVES = (*_OPENING, "elif", "else", "endif", "define", "undef", "error", "include", "pragma")


@dataclass
class _Conditional:
    location: Location
    is_active: bool
    #: No later arm can be taken.
    is_decided: bool


class Preprocessor:
    """For one file. `visit` is told of each include as it is met, since that may define macros."""

    def __init__(self, file: str, macros: Macros, visit: Callable[[Include | Once], None]) -> None:
        self._file, self._macros, self._visit = file, macros, visit
        self._open: list[_Conditional] = []

    def run(self, text: str) -> str:
        pieces, done, line = [], 0, 1
        for found in _NOTABLE.finditer(text):
            if not found.lastgroup:
                continue
            pieces.append(self._plain(text[done : found.start()], line))
            line += text.count("\n", done, found.start())
            at = Location(self._file, line, found.start() - text.rfind("\n", 0, found.start()))
            is_kept = self._is_active and found["directive"] is None
            if found["directive"] is not None:
                self._directive(found["directive"], found["rest"].replace("\\\n", " "), at)
            elif is_kept:
                self._visit(Include(found["path"][1:-1], at) if found["path"] else Once())
            pieces.append(found[0] if is_kept and found["path"] else _blanked(found[0]))
            done, line = found.end(), line + found[0].count("\n")
        if self._open:
            raise RuleError("this `#if` has no `#endif`", self._open[-1].location)
        return "".join(pieces) + self._plain(text[done:], line)

    @property
    def _is_active(self) -> bool:
        return not self._open or self._open[-1].is_active

    def _plain(self, text: str, line: int) -> str:
        if not self._is_active:
            return _blanked(text)
        if not self._macros.defined and "__" not in text:
            return text
        return self._macros.expand(TOKEN.findall(text), Location(self._file, line, 1))

    def _directive(self, name: str, rest: str, at: Location) -> None:
        rest = "".join(" " if is_blank(token) else token for token in TOKEN.findall(rest))
        if name in _OPENING:
            self._open.append(_Conditional(at, False, not self._is_active))
        elif name in ("elif", "else", "endif") and not self._open:
            raise RuleError(f"this `#{name}` has no `#if`", at)
        if name == "endif":
            self._open.pop()
        elif name in (*_OPENING, "elif", "else"):
            arm = self._open[-1]
            arm.is_active = not arm.is_decided and self._holds(name, rest.strip(), at)
            arm.is_decided |= arm.is_active
        elif not self._is_active or name in ("", "pragma", "warning", "line"):
            pass
        elif name == "define":
            self._macros.define(rest, at)
        elif name == "undef":
            self._macros.defined.pop(rest.strip(), None)
        elif name == "error":
            raise RuleError(f"#error {rest.strip()}", at)
        elif name == "include":
            raise RuleError("`#include` needs a path in double quotes", at)
        else:
            raise unknown("directive", f"#{name}", (f"#{known}" for known in _DIRECTIVES), at)

    def _holds(self, name: str, condition: str, at: Location) -> bool:
        defined = self._macros.defined
        if name in ("else", "ifdef", "ifndef"):
            return name == "else" or (condition in defined) == (name == "ifdef")
        decided = _DEFINED.sub(
            lambda found: str(int(found[found.lastindex or 0] in defined)), condition
        )
        try:
            return holds(self._macros.expand(TOKEN.findall(decided), at))
        except (ValueError, RecursionError):
            raise RuleError(f"`{condition}` is no integer expression", at) from None


def _blanked(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)
