"""`shaderfacts explain`."""

import json
import re
from enum import StrEnum
from typing import Annotated

import typer

from ..analyses.errors import ShaderfactsError
from . import options
from .output import one_line
from .progress import Log

_FILE_AND_LINE = re.compile(r"(.+?):(\d{1,18})(?::\d+)?:?", re.DOTALL)
_ATOM = re.compile(r"[\w.?]+\s*\(.*", re.DOTALL)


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
            from ..analyses.explain.line_formats import report_json, report_lines
            from ..analyses.explain.lines import explain_line

            report = explain_line(stored, place[1], int(place[2]), chosen)
            lines, document = report_lines(report, db), lambda: report_json(report)
        else:
            from ..analyses.explain.labels import Labels
            from ..analyses.explain.proof_formats import answer_json, answer_lines
            from ..analyses.explain.queries import explain_query

            answer = explain_query(stored, question, chosen, depth, rules or ())
            labels = Labels(stored, with_ids=ids, with_modules=answer.module is None)
            lines, document = answer_lines(answer, labels), lambda: answer_json(answer, labels)
        if format_ == Format.json:
            print(json.dumps(document(), indent=2))
        else:
            for line in lines:
                print(one_line(line))
