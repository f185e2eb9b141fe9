"""Findings as text that editors follow, or as JSON."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..source_map import Place
from .found import Found


def text_lines(found: Iterable[Found]) -> Iterator[str]:
    for each in found:
        place = each.finding.place
        yield headline(each)
        # Indented, so that an editor does not count a quote or a note as a finding.
        if quoted := _quoted(place):
            yield f"{place.line or '':>6} | {quoted}"
        for note in each.finding.notes:
            if note.place.key != place.key:
                yield _note(place, note.place, note.message)


def headline(found: Found) -> str:
    place, message = found.finding.place, f"{found.message} [{found.finding.check}]"
    if place.file:
        return f"{place.file}:{place.line}: {message}"
    return f"{found.module}: {f'in `{place.function}`: ' if place.function else ''}{message}"


def _note(finding: Place, place: Place, message: str) -> str:
    where: str | int = place.line or ""
    if place.file and place.file != finding.file:
        where = f"{place.file}:{place.line}"
    return f"{where:>6} | {_quoted(place)}  <- {message}"


def _quoted(place: Place) -> str:
    return (place.source or place.instruction).expandtabs(4)


def as_object(found: Found) -> dict[str, Any]:
    finding = found.finding
    return {
        "check": finding.check,
        "severity": found.severity,
        "message": found.message,
        "module": found.module,
        **finding.place.as_json(),
        "notes": [{"message": note.message, **note.place.as_json()} for note in finding.notes],
    }
