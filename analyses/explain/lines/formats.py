"""What is known at a line, as text or JSON."""

import shlex
from collections.abc import Iterator
from typing import Any

from .report import LineReport, Section


def report_lines(report: LineReport, db: str) -> Iterator[str]:
    for section in report.sections:
        if len(report.sections) > 1:
            yield f"In {section.module}:"
        yield from _section_lines(section, report.line)
    if report.others:
        yield f"{report.others:,} more modules have this line; choose one with --module."
    facts = (each.fact for section in report.sections for each in section.statements if each.fact)
    if fact := next(facts, None):
        yield f"For a proof: shaderfacts explain {shlex.quote(db)} {shlex.quote(fact)}"


def _section_lines(section: Section, line: int) -> Iterator[str]:
    source = section.source
    texts = [each.text for each in section.statements] or ["the module has no code at this line"]
    for text in texts:
        yield f"{source.files[section.file]}:{line}: {text}"
    cited = {source.line(cause) for each in section.statements for cause in each.causes}
    own_file_first = sorted(
        (file != section.file, file, number)
        for file, number in filter(None, {*cited, (section.file, line)})
    )
    for is_elsewhere, file, number in own_file_first:
        if quoted := source.quote(file, number):
            where = f"{source.files[file]}:{number}" if is_elsewhere else number
            yield f"{where:>6} | {quoted.expandtabs(4)}"


def report_json(report: LineReport) -> list[dict[str, Any]]:
    return [
        {
            "module": section.module,
            "file": section.source.files[section.file],
            "line": report.line,
            "kind": statement.kind,
            "id": statement.subject,
            "message": statement.text,
            "fact": statement.fact,
            "causes": [
                {"id": cause, **section.source.place(cause).as_json()} for cause in statement.causes
            ],
        }
        for section in report.sections
        for statement in section.statements
    ]
