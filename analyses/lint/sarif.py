"""Findings as a SARIF 2.1.0 log."""

from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..source_map import Place
from .run import Found, Linted

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)

Json = dict[str, Any]


def as_sarif(linted: Linted) -> Json:
    checks = {each.finding.check: "" for each in linted.found} | linted.checks
    indexes = {check: index for index, check in enumerate(sorted(checks))}
    rules = [
        {"id": check, "shortDescription": _message(checks[check] or check)} for check in indexes
    ]
    failures = [{"level": "error", "message": _message(line)} for line in linted.failures]
    run = {
        "tool": {
            "driver": {"name": "shaderfacts", "version": version("shaderfacts"), "rules": rules}
        },
        "invocations": [
            {"executionSuccessful": not failures, "toolExecutionNotifications": failures}
        ],
        "results": [_result(each, indexes) for each in linted.found],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(found: Found, indexes: dict[str, int]) -> Json:
    module, finding = found
    return {
        "ruleId": finding.check,
        "ruleIndex": indexes[finding.check],
        "level": "warning",
        "message": _message(finding.message),
        "locations": [_location(module, finding.place)],
        "relatedLocations": [
            _location(module, note.place) | {"id": number, "message": _message(note.message)}
            for number, note in enumerate(finding.notes)
        ],
    }


def _location(module: str, place: Place) -> Json:
    path = Path(place.file or module)
    physical: Json = {
        "artifactLocation": {"uri": path.as_uri() if path.is_absolute() else quote(path.as_posix())}
    }
    location: Json = {"physicalLocation": physical}
    if place.line:
        physical["region"] = {"startLine": place.line}
        if place.source:
            physical["region"]["snippet"] = {"text": place.source}
    elif place.instruction:
        location["message"] = _message(place.instruction)
    if place.function:
        location["logicalLocations"] = [{"name": place.function, "kind": "function"}]
    return location


def _message(text: str) -> Json:
    """Braces would be read as placeholders."""
    return {"text": text.replace("{", "{{").replace("}", "}}")}
