"""Findings as they are reported: once each, whatever the variants, entry points and includers."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ..races import RACE
from .findings import Examined, Finding
from .module_text import ModuleText

#: Ids change with any edit.
_ID = re.compile(r"%\d+|\bssa_\d+")
_COMMENT = re.compile(r"//.*|/\*.*?(\*/|$)")


class Found(NamedTuple):
    module: str
    finding: Finding
    #: The path of the input.
    shader: str
    #: The variants that have it, unless it takes all of them to make a finding.
    variants: tuple[str, ...] = ()
    is_error: bool = False
    #: The line of code before its own, which tells apart lines that read the same.
    after: str = ""

    @property
    def file(self) -> str:
        return self.finding.place.file or self.shader

    @property
    def severity(self) -> str:
        return "error" if self.is_error else "warning"

    @property
    def message(self) -> str:
        if not self.variants:
            return self.finding.message
        more = f", and {len(self.variants) - 1} more" if len(self.variants) > 1 else ""
        return f"{self.finding.message} (in {self.variants[0]}{more})"


def subject(finding: Finding) -> str:
    """The first name in its message. The rest may have line numbers, or a solver's examples."""
    name = re.search(r"`([^`]*)`", finding.message)
    return re.sub(r"\[.*", "", _ID.sub("%", name[1])) if name else ""


def code_of(line: str) -> str:
    """Less comments and layout."""
    return _ID.sub("%", re.sub(r"(?<=\W) | (?=\W)", "", " ".join(_COMMENT.sub(" ", line).split())))


def of_one_input(
    shader: str, modules: Sequence[tuple[str, str, Examined]], waste: Collection[str]
) -> list[Found]:
    """`modules` have names and suffixes. A check in `waste` needs all that compile the line."""
    having: dict[object, list[int]] = {}
    keyed = [
        (_key(finding, finding.place.file, _entry(suffix)), number, finding)
        for number, (_, suffix, examined) in enumerate(modules)
        for finding in examined.findings
    ]
    for key, number, _ in keyed:
        having.setdefault(key, []).append(number)
    found = []
    for key, number, finding in keyed:
        name, suffix, examined = modules[number]
        file, line = finding.place.file or "", finding.place.line or 0
        if number != having[key][0]:
            continue
        if finding.check in waste:
            compiling = (
                n
                for n, (_, other, each) in enumerate(modules)
                if (
                    line in each.text.lines.get(file, ())
                    if file
                    else _entry(other) == _entry(suffix)
                )
            )
            if not set(compiling) <= set(having[key]):
                continue
        labels = (
            [] if finding.check in waste else [modules[n][1].partition("[")[2] for n in having[key]]
        )
        variants = (f"{os.path.basename(shader)}[{label}" for label in labels if label)
        after = _code_before(examined.text.texts.get(file, ""), line)
        found.append(Found(name, finding, shader, tuple(dict.fromkeys(variants)), after=after))
    return found


def _entry(suffix: str) -> str:
    return suffix.partition("[")[0]


def _key(finding: Finding, file: str | None, owner: str) -> object:
    """Equal for one finding in several modules. With no line, it is known within its `owner`."""
    place = finding.place
    where = (file, place.line) if file else (owner, place.function)
    others = [note.place for note in finding.notes] if finding.check == RACE else []
    partner = [(os.path.basename(other.file or ""), other.line) for other in others]
    return where, finding.check, subject(finding), *partner


@lru_cache(maxsize=8)
def _lines(text: str) -> list[str]:
    return text.split("\n")


def _code_before(text: str, line: int) -> str:
    before = _lines(text)[max(0, line - 6) : max(0, line - 1)]
    return next(filter(None, map(code_of, reversed(before))), "")


class SharedCode:
    """A line that several sources compile is needless only if it is so in each of them."""

    def __init__(self, waste: Collection[str]) -> None:
        self._waste = waste
        self._real = cache(os.path.realpath)
        self._compiling: Counter[tuple[str, int]] = Counter()
        self._having: Counter[tuple[tuple[str, int], str, str]] = Counter()

    def note(self, found: Iterable[Found], modules: Iterable[ModuleText]) -> None:
        """Of one source, with all its variants."""
        files = [(self._real(path), lines) for one in modules for path, lines in one.lines.items()]
        self._compiling.update({(path, line) for path, lines in files for line in lines})
        self._having.update({self._key(each) for each in found})

    def agrees(self, found: Found) -> bool:
        key = self._key(found)
        is_disputed = 0 < self._having[key] < self._compiling[key[0]]
        return not (is_disputed and found.finding.check in self._waste)

    def _key(self, found: Found) -> tuple[tuple[str, int], str, str]:
        finding = found.finding
        return (self._real(found.file), finding.place.line or 0), finding.check, subject(finding)


def once_each(found: Iterable[Found], errors_by_shader: bool = False) -> list[Found]:
    """Errors first, then by file and line. A header's line is reported for its first includer."""
    distinct: dict[object, Found] = {}
    first: dict[object, str] = {}
    real = cache(os.path.realpath)
    for each in found:
        finding, place = each.finding, each.finding.place
        owner = each.shader if errors_by_shader and each.is_error else ""
        key = _key(finding, place.file and real(place.file), each.module), owner
        if first.setdefault(key, each.shader) == each.shader:
            distinct.setdefault((key, place.key[1], _ID.sub("%", finding.message)), each)

    def order(each: Found) -> tuple[bool, str, int]:
        place = each.finding.place
        return not each.is_error, place.file or each.module, place.line or 0

    return sorted(distinct.values(), key=order)
