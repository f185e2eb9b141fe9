"""Slang folds code under a false constant away, so only the source still shows what that reads."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate

from ...datalog.schema import Row
from ..source_map import SourceMap

_COMMENT = re.compile(r"(?s)//[^\n]*|/\*.*?\*/")


def read_in_source(rows: Iterable[Row], source: SourceMap) -> Iterator[int]:
    """Of the writes in `lint.unless_named`, those whose variable the source may go on to read."""
    ends: dict[tuple[int, str], list[int]] = defaultdict(list)
    for write, name, until in rows:
        ends[write, name].append(until)
    files: dict[int, list[str]] = {}
    for (write, name), untils in ends.items():
        if not (place := source.line(write)):
            continue
        file, line = place
        if file not in files:
            text = source.text(file)
            files[file] = _COMMENT.sub(lambda one: "\n" * one[0].count("\n"), text).split("\n")
        lines = files[file]
        later = [found[1] for found in map(source.line, untils) if found and found[1] >= line]
        first = source.first_line(source.function(write)) or line
        last = max(later) if len(later) == len(untils) else _closing_line(lines, first, line)
        after = "\n".join(lines[line - 1 : last]).partition(";")[2]
        if re.search(rf"(?<![\w.]){re.escape(name)}\b(?!\s*=[^=])", after):
            yield write


def _closing_line(lines: list[str], heading: int, inside: int) -> int:
    depths = accumulate(line.count("{") - line.count("}") for line in lines[heading - 1 :])
    closing = (number for number, depth in enumerate(depths, heading) if depth <= 0)
    return next((number for number in closing if number >= inside), len(lines))
