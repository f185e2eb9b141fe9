"""Findings as a SARIF 2.1.0 log, with all that GitHub's code scanning reads."""

import os
import re
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..source_map import Place
from .checks import shipped
from .found import Found
from .guarding.identity import below, fingerprints
from .run import Linted

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_PAGES = Path(__file__).parents[2] / "docs" / "checks"
_ROOT = "%SRCROOT%"
_LONGEST_DESCRIPTION = 1024

Json = dict[str, Any]


def as_sarif(linted: Linted) -> Json:
    checks = {each.finding.check: "" for each in linted.found} | linted.checks
    indexes = {check: index for index, check in enumerate(sorted(checks))}
    rules = [_rule(check, checks[check] or check) for check in indexes]
    failures = [{"level": "error", "message": _message(line)} for line in linted.failures]
    results = [
        _result(each, indexes, linted.root)
        | {"partialFingerprints": {"primaryLocationLineHash": fingerprint}}
        for each, fingerprint in zip(
            linted.found, fingerprints(linted.found, linted.root), strict=True
        )
    ]
    run = {
        "tool": {
            "driver": {"name": "shaderfacts", "version": version("shaderfacts"), "rules": rules}
        },
        "originalUriBaseIds": {_ROOT: {"uri": linted.root.as_uri().rstrip("/") + "/"}},
        "invocations": [
            {"executionSuccessful": not failures, "toolExecutionNotifications": failures}
        ],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(check: str, description: str) -> Json:
    """The help of a shipped check is its page of the manual."""
    page = description
    if check in shipped().descriptions:
        with suppress(OSError):
            page = (_PAGES / f"{check}.md").read_text("utf-8").partition("\n")[2].strip()
    page = re.sub(r"\[([^\]\n]+)\]\([\w./-]+\.md[#\w-]*\)", r"\1", page)
    page = page.replace(f"expect: {check}", "reported here")
    page += f"\n\nTo silence one line, put `// shaderfacts: ignore[{check}]` on it or above it."
    level = "error" if check in shipped().errors else "warning"
    return {
        "id": check,
        "shortDescription": _message(description[:_LONGEST_DESCRIPTION]),
        "fullDescription": _message(" ".join(page.split("\n\n")[0].split())[:_LONGEST_DESCRIPTION]),
        "help": {"text": page, "markdown": page},
        "defaultConfiguration": {"level": level},
        "properties": {"problem.severity": level},
    }


def _result(found: Found, indexes: dict[str, int], root: Path) -> Json:
    finding = found.finding
    own = _location(found.shader, finding.place, root)
    notes = [
        _location(found.shader, note.place, root) | {"message": _message(note.message)}
        for note in finding.notes
    ]
    result = {
        "ruleId": finding.check,
        "ruleIndex": indexes[finding.check],
        "level": found.severity,
        "message": _message(found.message),
        "locations": [own],
        "relatedLocations": [note | {"id": number} for number, note in enumerate(notes)],
    }
    if notes:  # GitHub shows a related location only if the message links to it.
        steps = [own | {"message": _message(found.message)}, *notes]
        result["codeFlows"] = [{"threadFlows": [{"locations": [{"location": s} for s in steps]}]}]
    return result


def _location(shader: str, place: Place, root: Path) -> Json:
    path = Path(os.path.realpath(place.file or shader))
    artifact = {"uri": path.as_uri()}
    if path.is_relative_to(root):
        artifact = {"uri": quote(os.fsencode(below(root, str(path)))), "uriBaseId": _ROOT}
    physical: Json = {"artifactLocation": artifact}
    location: Json = {"physicalLocation": physical}
    if place.line:
        physical["region"] = {"startLine": place.line, "endLine": place.line}
        if source := place.source:
            physical["region"] |= {
                "startColumn": 1 + len(source) - len(source.lstrip()),
                "endColumn": 1 + len(source),
                "snippet": {"text": source.lstrip()},
            }
    elif place.instruction:
        location["message"] = _message(place.instruction)
    if place.function:
        location["logicalLocations"] = [{"name": place.function, "kind": "function"}]
    return location


def _message(text: str) -> Json:
    """Braces would be read as placeholders."""
    return {"text": text.replace("{", "{{").replace("}", "}}")}
