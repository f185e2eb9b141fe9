"""`shaderfacts lint`."""

import json
import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from ..analyses.batches.limits import Resources
from ..analyses.sources.flags import Flags
from . import options, streams
from .flags import with_flags
from .output import counted, one_line, print_table
from .progress import shown

if TYPE_CHECKING:
    from ..analyses.lint.run import Linted


class Format(StrEnum):
    text = "text"
    json = "json"
    sarif = "sarif"


@with_flags
def lint(
    inputs: options.InputsOrProject = None,
    rules: options.Rules = None,
    format_: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.text,
    select: Annotated[
        list[str] | None, typer.Option("--select", metavar="ID,...", help="Run only these checks.")
    ] = None,
    ignore: Annotated[
        list[str] | None, typer.Option("--ignore", metavar="ID,...", help="Leave these checks out.")
    ] = None,
    baseline: Annotated[
        str | None,
        typer.Option("--baseline", metavar="FILE", help="Report only findings that it lacks."),
    ] = None,
    update_baseline: Annotated[
        bool, typer.Option("--update-baseline", help="Write the findings to the baseline.")
    ] = False,
    stale_ignores: Annotated[
        bool, typer.Option("--stale-ignores", help="Report comments that silence nothing.")
    ] = False,
    force_exclude: Annotated[
        bool,
        typer.Option(
            "--force-exclude", help="Pass over named files that a search would pass over."
        ),
    ] = False,
    db: Annotated[
        str | None,
        typer.Option(
            "--db", metavar="FILE", help="Analyse into this database, and store findings there."
        ),
    ] = None,
    subgroup_size: Annotated[
        int | None,
        typer.Option(
            "--subgroup-size", metavar="N", help="The size that the pipelines require of subgroups."
        ),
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
    from ..analyses.lint import checks, formats, run

    if list_checks:
        listed, errors = run.list_checks(rules or ()), checks.shipped().errors
        rows = [(id_, "error" if id_ in errors else "warning", listed[id_]) for id_ in listed]
        print_table(("check", "severity", "reports"), rows)
        return
    with shown() as observer:
        linted = run.lint(
            streams.arguments(inputs),
            rules=rules or (),
            select=select or (),
            ignore=ignore or (),
            guard=run.Guard(baseline, update_baseline, stale_ignores, force_exclude),
            db=db,
            subgroup_size=subgroup_size,
            engine=engine,
            flags=flags,
            resources=Resources(jobs, scheduler, time_limit, memory_limit),
            observer=observer,
        )
    if format_ == Format.sarif:
        from ..analyses.lint.sarif import as_sarif

        print(json.dumps(as_sarif(linted), indent=2))
    elif format_ == Format.json:
        print(json.dumps(list(map(formats.as_object, linted.found)), indent=2))
    else:
        for line in formats.text_lines(linted.found):
            print(one_line(line))
    sys.stdout.flush()
    print(one_line(_summary(linted)), file=sys.stderr)
    raise typer.Exit(1 if linted.found or linted.failures else 0)


def _summary(linted: "Linted") -> str:
    noun = "new finding" if linted.known else "finding"
    parts = [f"{counted(len(linted.found), noun)} in {counted(linted.modules, 'module')}"]
    if errors := sum(each.is_error for each in linted.found):
        parts[0] += (
            f": {counted(errors, 'error')}, {counted(len(linted.found) - errors, 'warning')}"
        )
    if linted.written:
        parts = [f"{linted.written}: written, with {counted(linted.known, 'finding')}"]
    counts = {
        "in the baseline": 0 if linted.written else linted.known,
        "mended, which --update-baseline would drop": linted.mended,
        "silenced": linted.silenced,
        "failed to compile": len(linted.uncompiled),
        "failed to be analysed": len(linted.unanalysed),
    }
    parts += [f"{count:,} {words}" for words, count in counts.items() if count]
    if kernels := linted.kernels:
        unchecked = f" ({linted.unchecked:,} not checked)" if linted.unchecked else ""
        parts.append(
            f"{counted(kernels.total(), 'kernel')} with shared memory: {kernels['free']:,} free,"
            f" {kernels['race']:,} racy, {kernels['undecided']:,} undecided{unchecked}"
        )
    return "; ".join(parts)
