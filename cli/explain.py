"""`shaderfacts explain`."""

import json
from enum import StrEnum
from typing import Annotated

import typer

from . import options
from .output import one_line
from .progress import Log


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
    include_dirs: options.RuleDirs = None,
    format_: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.text,
) -> None:
    """Prove a fact, say why it does not hold, or say what is known at a source line."""
    from .. import explain

    answer = explain(
        db,
        question,
        rules=rules or (),
        include_dirs=include_dirs or (),
        module=module,
        depth=depth,
        ids=ids,
        format=format_.value,
        observer=Log(),
    )
    text = json.dumps(answer, indent=2) if format_ == Format.json else answer
    for line in text.split("\n"):
        print(one_line(line))
