"""`shaderfacts explain`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..analyses.errors import ShaderfactsError
from . import options
from .output import one_line
from .progress import Log

if TYPE_CHECKING:
    from ..analyses.explain.stored import Stored

_FILE_AND_LINE = re.compile(r"(.+?):(\d{1,18})(?::\d+)?:?", re.DOTALL)
_ATOM = re.compile(r"(shaderfacts\.)?\w+|[\w.?]+\s*\(.*", re.DOTALL)


class Format(StrEnum):
    text = "text"
    json = "json"


def explain(
    db: options.Database,
    question: Annotated[
        str,
        typer.Argument(
            metavar="FACT|FILE:LINE", help="Such as 'dead_write(_, _, _)', or blur.frag:12."
        ),
    ],
    depth: Annotated[
        int, typer.Option("--depth", metavar="N", min=0, help="Levels of rules to show; 0 for all.")
    ] = 3,
    module: Annotated[
        str | None, typer.Option("--module", metavar="NAME", help="The module to ask about.")
    ] = None,
    ids: Annotated[
        bool, typer.Option("--ids", help="Show ids too, for use in another question.")
    ] = False,
    rules: options.Rules = None,
    format_: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.text,
) -> None:
    """Prove a fact, say why it does not hold, or say what is known at a source line."""
    from ..analyses.explain.stored import opened
    from ..analyses.explain.targets import find_module

    question = question.strip()
    place = _FILE_AND_LINE.fullmatch(question)
    if not place and not _ATOM.fullmatch(question):
        raise ShaderfactsError(
            f"{question}: expected FILE:LINE, or a fact such as 'dead_write(_, _, _)'"
        )
    with opened(db, Log()) as stored:
        chosen = find_module(stored, module) if module else None
        if place:
            lines = _at_line(stored, place[1], int(place[2]), chosen, db, format_)
        else:
            lines = _of_fact(stored, question, chosen, depth, rules or [], ids, format_)
        for line in lines:
            print(one_line(line))


def _at_line(
    stored: Stored, file: str, line: int, module: int | None, db: str, format_: Format
) -> Iterable[str]:
    from ..analyses.explain.line_formats import report_json, report_lines
    from ..analyses.explain.lines import explain_line

    report = explain_line(stored, file, line, module)
    return _json(report_json(report)) if format_ == Format.json else report_lines(report, db)


def _of_fact(
    stored: Stored,
    query: str,
    module: int | None,
    depth: int,
    rules: list[Path],
    ids: bool,
    format_: Format,
) -> Iterable[str]:
    from ..analyses.explain.labels import Labels
    from ..analyses.explain.proof_formats import answer_json, answer_lines
    from ..analyses.explain.queries import explain_query
    from ..analyses.user_rules.files import rule_files

    answer = explain_query(stored, query, module, depth, rule_files(rules))
    labels = Labels(stored, ids)
    if format_ == Format.json:
        return _json(answer_json(answer, labels))
    return answer_lines(answer, labels)


def _json(document: object) -> list[str]:
    return json.dumps(document, indent=2).split("\n")
