"""`shaderfacts lint`."""

import json
import sys
from enum import StrEnum
from typing import Annotated

import typer

from ..analyses.batches.limits import Resources
from ..analyses.errors import ShaderfactsError
from ..analyses.sources.flags import Flags
from . import options
from .flags import with_flags
from .output import counted, one_line, print_table
from .progress import shown


class Format(StrEnum):
    text = "text"
    json = "json"
    sarif = "sarif"


@with_flags
def lint(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(metavar="INPUT...", help="Shader files, or folders to search."),
    ] = None,
    rules: options.Rules = None,
    format_: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.text,
    select: Annotated[
        list[str] | None, typer.Option("--select", metavar="ID,...", help="Run only these checks.")
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option("--ignore", metavar="ID,...", help="Leave these checks out.")
    ] = None,
    list_checks: Annotated[
        bool, typer.Option("--list-checks", help="Describe the checks, and stop.")
    ] = False,
    engine: options.Engine = None,
    *,
    flags: Flags,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    time_limit: options.TimeLimit = options.DEFAULTS.seconds,
    memory_limit: options.MemoryLimit = options.DEFAULTS.mebibytes,
) -> None:
    """Report likely mistakes and wasted work at source lines."""
    from ..analyses.lint import formats, run

    if list_checks:
        print_table(("check", "reports"), run.list_checks(rules or ()).items())
        return
    if not inputs:
        raise ShaderfactsError("name the shaders to lint: files, or folders to search")
    with shown() as observer:
        linted = run.lint(
            inputs,
            rules=rules or (),
            select=select or (),
            ignore=ignore or (),
            engine=engine,
            flags=flags,
            resources=Resources(jobs, scheduler, time_limit, memory_limit),
            observer=observer,
        )
    if format_ == Format.sarif:
        from ..analyses.lint.sarif import as_sarif

        print(json.dumps(as_sarif(linted), indent=2))
    elif format_ == Format.json:
        print(json.dumps(formats.as_json(linted), indent=2))
    else:
        for line in formats.text_lines(linted):
            print(one_line(line))
    summary = f"{counted(len(linted.found), 'finding')} in {counted(linted.modules, 'module')}"
    failed = f"; {len(linted.failures):,} failed" if linted.failures else ""
    sys.stdout.flush()
    print(summary + failed, file=sys.stderr)
    raise typer.Exit(1 if linted.found or linted.failures else 0)
