"""Answers a question about a source line or a fact, as text or as data."""

import re
from collections.abc import Iterable
from typing import Any, Literal

from ..database.given import GivenDatabase, path_of
from ..errors import ShaderfactsError
from ..observer import Observer
from ..results.stored import opened
from ..sources.inputs import StrPath
from ..user_rules.files import GivenRules, rule_files
from .targets import find_module

_FILE_AND_LINE = re.compile(r"(.+?):(\d{1,18})(?::\d+)?:?", re.DOTALL)
_ATOM = re.compile(r"(shaderfacts\.)?\w+|[\w.?]+\s*\(.*", re.DOTALL)


def explain(
    db: GivenDatabase,
    question: str,
    *,
    rules: GivenRules = (),
    include_dirs: Iterable[StrPath] = (),
    module: str | None = None,
    depth: int = 3,
    ids: bool = False,
    format: Literal["text", "json"] = "text",
    observer: Observer | None = None,
) -> Any:
    """Prove a fact, say why it does not hold, or say what is known at `FILE:LINE`.

    Returns the command's text, or for the `format` "json" its lists and dictionaries.
    """
    question = question.strip()
    place = _FILE_AND_LINE.fullmatch(question)
    if not place and not _ATOM.fullmatch(question):
        raise ShaderfactsError(
            f"{question}: expected FILE:LINE, or a fact such as 'dead_write(_, _, _)'"
        )
    if format not in ("text", "json"):
        raise ShaderfactsError(f"unknown format `{format}`; use text or json")
    with opened(db, observer or Observer()) as stored:
        chosen = find_module(stored, module) if module else None
        if place:
            from .lines.formats import report_json, report_lines
            from .lines.report import explain_line

            report = explain_line(stored, place[1], int(place[2]), chosen)
            if format == "json":
                return report_json(report)
            return _joined(report_lines(report, str(path_of(db))))

        from ..results.labels import Labels
        from .proof_formats import answer_json, answer_lines
        from .queries import explain_query

        answer = explain_query(stored, question, chosen, depth, rule_files(rules, include_dirs))
        labels = Labels(stored, ids)
        if format == "json":
            return answer_json(answer, labels)
        return _joined(answer_lines(answer, labels))


def _joined(lines: Iterable[str]) -> str:
    """A name in a shader must not start a line of its own."""
    return "\n".join(line.replace("\n", r"\n") for line in lines)
