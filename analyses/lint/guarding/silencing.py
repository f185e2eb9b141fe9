"""`// shaderfacts: ignore[check-id]`, which silences its line, or the next if it stands alone."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from ...project.names import unknown
from ...source_map import Place
from ..findings import Finding
from ..found import Found
from ..module_text import ModuleText

STALE = "stale-ignore"
STALE_DESCRIPTION = "A comment that silences nothing."
_IGNORE = re.compile(r"(?i)shaderfacts\s*:\s*ignore\s*\[([^\]\n]*)\]")
_STRING_OR_COMMENT = r'(?s)"[^"\n]*"|(//[^\n]*|/\*.*?(?:\*/|\Z)%s)'
_BROKEN = re.compile(r"[-+*/=,?&|^<>]\n|[\w)\]]\n[-+*/=,?:&|^<>.]")
_LONGEST_STATEMENT = 20


class _Ignore(NamedTuple):
    #: Of the comment.
    line: int
    source: str
    check: str
    #: Those of one statement. Compilers differ in which of them they name.
    silenced_lines: range
    #: Whether an `#if` may have left them out.
    is_conditional: bool


class Silencer:
    def __init__(self) -> None:
        self.silenced: list[Found] = []
        self._parsed: dict[tuple[str, str], list[_Ignore]] = {}
        #: By real path, with the path as it is shown, and the input.
        self._judged: dict[tuple[str, _Ignore], tuple[str, str]] = {}
        self._used: set[tuple[str, _Ignore]] = set()

    def filter(
        self, shader: str, found: list[Found], modules: Iterable[ModuleText], judges_headers: bool
    ) -> list[Found]:
        """Of one input. A header's comment may be for a shader that this run does not see."""
        ignores: dict[tuple[str | None, int | None, str], set[tuple[str, _Ignore]]] = {}
        for lines, texts in modules:
            for path, text in texts.items():
                if (path, text) not in self._parsed:
                    self._parsed[path, text] = list(_ignores(text, path))
                for ignore in self._parsed[path, text]:
                    key = os.path.realpath(path), ignore
                    for line in ignore.silenced_lines:
                        ignores.setdefault((path, line, ignore.check), set()).add(key)
                    is_own = key[0] == os.path.realpath(shader)
                    is_compiled = not lines[path].isdisjoint(ignore.silenced_lines)
                    if (
                        (is_own or judges_headers)
                        if is_compiled
                        else is_own and not ignore.is_conditional
                    ):
                        self._judged.setdefault(key, (path, shader))
        kept: list[Found] = []
        for each in found:
            place = each.finding.place
            used = ignores.get((place.file, place.line, each.finding.check.lower()), set())
            self._used |= used
            (self.silenced if used else kept).append(each)
        return kept

    def stale(self, known: Collection[str], has_run: Callable[[str, str], bool]) -> Iterator[Found]:
        known = [check.lower() for check in known]
        for key, (path, shader) in self._judged.items():
            line, source, check, *_ = key[1]
            if key in self._used or (check in known and not has_run(shader, check)):
                continue
            message = f"there is no `{check}` here to silence; remove the comment"
            if check not in known:
                message = unknown("check", check, known)
            place = Place(path, line, source, None, "", 0)
            yield Found(shader, Finding(STALE, message, place, ()), shader)


def _ignores(text: str, path: str) -> Iterator[_Ignore]:
    if not _IGNORE.search(text):
        return
    pattern = re.compile(_STRING_OR_COMMENT % (r"|;[^\n]*" * path.lower().endswith(".spvasm")))
    code = pattern.sub(lambda part: "\n" * part[0].count("\n") if part[1] else '""', text)
    lines, sources = [line.strip() for line in code.split("\n")], text.split("\n")
    depths = list(accumulate(map(_nesting, lines)))
    for comment in filter(lambda part: part[1], pattern.finditer(text)):
        for ignore in _IGNORE.finditer(comment[0]):
            own = text.count("\n", 0, comment.start() + ignore.start())
            target = next((at for at in range(own, len(lines)) if _is_code(lines[at])), own)
            silenced = range(_first_line(lines, target) + 1, _last_line(lines, target) + 2)
            for check in ignore[1].lower().replace(",", " ").split():
                yield _Ignore(own + 1, sources[own].rstrip(), check, silenced, depths[target] > 0)


def _is_code(line: str) -> bool:
    return bool(line) and not line.startswith("#")


def _first_line(lines: list[str], inner: int) -> int:
    first = inner
    while first and inner - first < _LONGEST_STATEMENT and not _ends(lines[first - 1]):
        first -= 1
    return next((at for at in range(first, inner) if _last_line(lines, at) >= inner), inner)


def _last_line(lines: list[str], first: int) -> int:
    """A statement goes on while a bracket is open, or an operator stands at the line's break."""
    last, depth = first, 0
    while last + 1 < len(lines) and not _ends(lines[last]):
        depth += sum(map(lines[last].count, "([")) - sum(map(lines[last].count, ")]"))
        if depth <= 0 and not _BROKEN.search(f"{lines[last]}\n{lines[last + 1]}"):
            break
        last += 1
    return last


def _ends(line: str) -> bool:
    """Whatever the brackets say: each branch of an `#if` may open the same one."""
    return line.endswith(";") and not re.match(r"for\b", line)


def _nesting(line: str) -> int:
    return bool(re.match(r"#\s*if", line)) - bool(re.match(r"#\s*endif", line))
