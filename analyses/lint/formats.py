"""Findings as text that editors follow, or as JSON."""

from collections.abc import Iterator
from typing import Any

from ..source_map import Place
from .run import Linted


def text_lines(linted: Linted) -> Iterator[str]:
    for each in linted.found:
        finding = each.finding
        yield from _located(each.module, finding.place, f"{each.message} [{finding.check}]")
        # Indented, so that an editor does not count a note as a finding.
        for note in finding.notes:
            if note.place.key != finding.place.key:
                yield _note(finding.place, note.place, note.message)


def _located(module: str, place: Place, message: str) -> Iterator[str]:
    if place.file:
        yield f"{place.file}:{place.line}: {message}"
    else:
        yield f"{module}: {f'in `{place.function}`: ' if place.function else ''}{message}"
    if quoted := _quoted(place):
        yield f"{place.line or '':>6} | {quoted}"


def _note(finding: Place, place: Place, message: str) -> str:
    where: str | int = place.line or ""
    if place.file and place.file != finding.file:
        where = f"{place.file}:{place.line}"
    return f"{where:>6} | {_quoted(place)}  <- {message}"


def _quoted(place: Place) -> str:
    return (place.source or place.instruction).expandtabs(4)


def as_json(linted: Linted) -> list[dict[str, Any]]:
    return [
        {
            "check": each.finding.check,
            "severity": each.severity,
            "message": each.message,
            "module": each.module,
            **each.finding.place.as_json(),
            "notes": [{"message": n.message, **n.place.as_json()} for n in each.finding.notes],
        }
        for each in linted.found
    ]
