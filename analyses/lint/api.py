"""`lint` for Python."""

import os
from collections.abc import Iterable
from typing import Any

from ..batches.limits import Resources
from ..database.given import GivenDatabase
from ..observer import Observer
from ..source_map import Place
from ..sources.flags import Flags
from ..sources.inputs import GivenInputs, StrPath, as_arguments
from ..user_rules.files import GivenRules
from . import formats, run


def lint(
    inputs: GivenInputs = (),
    *,
    rules: GivenRules = (),
    select: str | Iterable[str] = (),
    ignore: str | Iterable[str] = (),
    baseline: StrPath | None = None,
    db: GivenDatabase | None = None,
    subgroup_size: int | None = None,
    engine: str | None = None,
    flags: Flags | None = None,
    resources: Resources | None = None,
    observer: Observer | None = None,
) -> list[dict[str, Any]]:
    """The findings, as in `lint --format json`. An input that fails is one, of `bad-input`."""
    linted = run.lint(
        as_arguments(inputs),
        rules=rules,
        select=[select] if isinstance(select, str) else select,
        ignore=[ignore] if isinstance(ignore, str) else ignore,
        guard=run.Guard(None if baseline is None else os.fspath(baseline)),
        db=db,
        subgroup_size=subgroup_size,
        engine=engine,
        flags=flags or Flags(),
        resources=resources or Resources(),
        observer=observer or Observer(),
    )
    nowhere = {"module": None, **Place(None, None, None, None, "", 0).as_json()}
    failed: list[dict[str, Any]] = [
        {"check": "bad-input", "severity": "error", "message": line, **nowhere, "notes": []}
        for line in linted.failures
    ]
    return [*map(formats.as_object, linted.found), *failed]
