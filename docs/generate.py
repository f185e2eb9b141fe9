"""Writes `relations.md`, and the second half of `commands.md`, from the code."""

import re
from itertools import groupby
from pathlib import Path
from typing import Any

import typer.main

from shaderfacts.analyses.results import reference
from shaderfacts.cli.main import app

DOCS = Path(__file__).parent
_MARKER = "<!-- `make docs` writes the rest, from the commands themselves. -->"
_INTRODUCTION = """\
# Relations

`make docs` writes this page from the comments in `rules/` and `analyses/views/`.

A **fact** comes from the exporter and a **result** from the rules, and both are tables. A relation
**on demand** is derived when a rule of yours reads it. A **formula** has no rows, and is
expanded in your rule. A **view** is for SQL."""


def relations() -> str:
    parts = [_INTRODUCTION]
    for topic, group in groupby(reference.entries(), lambda entry: entry.topic):
        parts.append(f"## {topic}")
        for one in group:
            parts += [f"### `{one.name}`", f"`{one.signature}` ({one.kind})", one.doc.strip()]
    return "\n\n".join(parts) + "\n"


def commands() -> str:
    parts = [(DOCS / "commands.md").read_text("utf-8").partition(_MARKER)[0] + _MARKER]
    program: Any = typer.main.get_command(app)
    for name, command in program.commands.items():
        needed = [one for one in command.params if one.required or _is_argument(one)]
        given = [re.sub(", --[a-z]+", "", _spelling(one)) for one in needed]
        rows = [f"| `{_spelling(one)}` | {_meaning(one)} |" for one in command.params]
        table = re.sub(r"(?<=\w)\|(?=\w)", r"\|", "\n".join(rows))
        parts += [f"## `{name}`", f"    shaderfacts {' '.join([name, *given])}", command.help]
        parts.append(f"| Argument | Meaning |\n|---|---|\n{table}")
    return "\n\n".join(parts) + "\n"


def _is_argument(parameter: Any) -> bool:
    return not parameter.opts[0].startswith("-")


def _spelling(parameter: Any) -> str:
    if _is_argument(parameter):
        return f"{parameter.metavar.rstrip('.')}{'...' * (parameter.nargs == -1)}"
    choices: Any = type(parameter.default) if hasattr(parameter.default, "value") else ()
    value = parameter.metavar or "|".join(choices)
    return f"{', '.join(parameter.opts)} {value}".strip()


def _meaning(parameter: Any) -> str:
    default = f" Default: `{parameter.default}`." if parameter.default else ""
    return f"{parameter.help or ''}{default}".strip()


PAGES = {"relations.md": relations, "commands.md": commands}

if __name__ == "__main__":
    for page, make in PAGES.items():
        (DOCS / page).write_text(make(), "utf-8")
