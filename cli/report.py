"""`shaderfacts report`."""

import sys
from enum import StrEnum
from functools import partial
from typing import Annotated

import typer

from ..analyses.batches.limits import Resources
from ..analyses.errors import ShaderfactsError
from . import options
from .flags import Config, NoConfig, project_of
from .output import counted, one_line
from .progress import shown


class Format(StrEnum):
    text = "text"
    json = "json"
    markdown = "markdown"


def report(
    before: Annotated[str, typer.Argument(metavar="BEFORE.db", help="The shaders as they were.")],
    after: Annotated[str, typer.Argument(metavar="AFTER.db", help="The same after a change.")],
    form: Annotated[Format, typer.Option("--format", help="How to print it.")] = Format.text,
    fail_on_hurt: Annotated[
        list[str] | None,
        typer.Option(
            "--fail-on-hurt",
            metavar="METRIC",
            help="Exit with 1 if a module got worse in instructions, memory-operations, loops,"
            " peak-components or peak-vec4-slots, or now fails. May be repeated.",
        ),
    ] = None,
    no_findings: Annotated[
        bool, typer.Option("--no-findings", help="Do not lint the modules that have changed.")
    ] = False,
    config: Config = None,
    no_config: NoConfig = False,
    jobs: options.Jobs = None,
) -> None:
    """Compare two databases, as shader-db does."""
    from ..analyses.report.comparison import compare, metric_name
    from ..analyses.report.findings import finding_changes
    from ..analyses.report.formats import as_json, as_markdown, as_text

    guarded = list(map(metric_name, fail_on_hurt or ()))
    project = project_of(config, no_config)
    with shown() as observer:
        find = partial(
            finding_changes, project=project, resources=Resources(jobs), observer=observer
        )
        result = compare(before, after, observer, None if no_findings else find)
    render = {Format.text: as_text, Format.json: as_json, Format.markdown: as_markdown}[form]
    print(*map(one_line, render(result).split("\n")), sep="\n")
    if guarded and not result.paired:
        raise ShaderfactsError(
            "no module is in both databases, so --fail-on-hurt has nothing to check;"
            " modules are paired by their path below the folder that `analyze` was given"
        )
    hurt = [name for name in guarded if result.metrics[name].hurt]
    for name in hurt:
        print(f"{name}: {counted(result.metrics[name].hurt, 'module')} hurt", file=sys.stderr)
    if is_broken := bool(guarded and result.broken):
        print(f"{counted(result.broken, 'module')} could be analysed only before", file=sys.stderr)
    raise typer.Exit(1 if hurt or is_broken else 0)
