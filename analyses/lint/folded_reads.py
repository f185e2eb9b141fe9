"""Slang folds code under a false constant away, so only the source still shows what that reads."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from ...datalog.schema import Row
from ..source_map import SourceMap

_NO_CODE = re.compile(r'(?s)"[^"\n]*"|//[^\n]*|/\*.*?\*/')
_MACRO = re.compile(r"(?m)^[ \t]*#[ \t]*define\b(?:.*\\\r?\n)*.*")
_ASSIGNS = r"(?<![\w.]){0}\s*(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)|(?:\+\+|--)\s*{0}\b"
_READS = r"(?<![\w.]){0}\b(?!\s*=[^=])"


def spared_by_source(rows: Iterable[Row], source: SourceMap) -> Iterator[int]:
    """Of the writes in `lint.unless_named`, those that the source does not show to be dead."""

    @cache
    def code_of(file: int) -> tuple[list[str], str]:
        code = _NO_CODE.sub(lambda one: "\n" * one[0].count("\n"), source.text(file))
        return code.split("\n"), "\n".join(_MACRO.findall(code))

    ends: dict[tuple[int, str, int], list[int]] = defaultdict(list)
    for write, _, name, loop, until in rows:
        ends[write, re.escape(name), loop].append(until)
    for (write, name, loop), untils in ends.items():
        file, line = source.line(write) or (0, 0)
        lines, macros = code_of(file) if file else ([], "")
        if not re.search(_ASSIGNS.format(name), "".join(lines[line - 1 : line])):
            yield write  # It fills a parameter, or there is no text to tell.
            continue
        later = [found[1] for found in map(source.line, untils) if found and found[1] >= line]
        last = max(later) if len(later) == len(untils) else _end_of_function(write, lines, source)
        first = (source.line(loop) or (file, line))[1]
        after = "\n".join(lines[line - 1 : last]).partition(";")[2]
        if re.search(_READS.format(name), "\n".join([*lines[first - 1 : line - 1], after, macros])):
            yield write


def _end_of_function(inside: int, lines: list[str], source: SourceMap) -> int:
    """No earlier than the true one: braces cannot be counted across an `#if`."""
    last = max(source.lines_in(source.function(inside)))
    return next((n for n in range(last, len(lines)) if lines[n - 1].startswith("}")), len(lines))
