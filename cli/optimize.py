"""`shaderfacts optimize`."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from ..analyses.batches.limits import Resources
from ..analyses.sources.flags import Flags
from . import options
from .flags import with_flags
from .output import counted, print_table
from .progress import shown


class Target(StrEnum):
    scalar = "scalar"
    vec4 = "vec4"


def _list_passes(asked: bool) -> None:
    if asked:
        from ..rewriter.driver.pipeline import DEFAULT_PASSES, PASSES

        rows = [
            (name, "yes" if name in DEFAULT_PASSES else "no", p.description)
            for name, p in PASSES.items()
        ]
        print_table(("pass", "default", "what it does"), rows)
        raise typer.Exit


@with_flags
def optimize(
    inputs: options.Inputs,
    out: Annotated[
        str | None,
        typer.Option("-o", "--output", metavar="OUT", help="A file for one file, else a folder."),
    ] = None,
    in_place: Annotated[
        bool, typer.Option("--in-place", help="Write over the inputs; -o may be left out.")
    ] = False,
    debug: Annotated[
        bool, typer.Option("-g", help="Keep GLSL's lines, paths and text in the output.")
    ] = False,
    pipeline: Annotated[
        bool,
        typer.Option(
            "--pipeline",
            help="The inputs are one pipeline: remove outputs that the next stage never reads.",
        ),
    ] = False,
    passes: Annotated[
        str | None,
        typer.Option("--passes", metavar="A,B,...", help="Run only these, in this order."),
    ] = None,
    list_passes: Annotated[
        bool,
        typer.Option(
            "--list-passes", callback=_list_passes, is_eager=True, help="Describe the passes."
        ),
    ] = False,
    target: Annotated[
        Target, typer.Option("--target", help="The registers to optimise for.")
    ] = Target.scalar,
    rules: options.Rules = None,
    validate: Annotated[
        bool, typer.Option("--validate", help="Run spirv-val after every pass.")
    ] = False,
    unroll_budget: Annotated[
        int | None,
        typer.Option(
            "--unroll-budget", metavar="N", min=0, help="Instructions that a loop may grow to."
        ),
    ] = None,
    unroll_factor: Annotated[
        int | None,
        typer.Option(
            "--unroll-factor", metavar="N", min=1, help="Copies of a loop that is partly unrolled."
        ),
    ] = None,
    engine: options.Engine = None,
    *,
    flags: Flags,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    time_limit: options.TimeLimit = options.DEFAULTS.seconds,
    memory_limit: options.MemoryLimit = options.DEFAULTS.mebibytes,
) -> None:
    """Rewrite shaders by what the rules derive, and write SPIR-V."""
    from ..analyses.user_rules.files import rule_files
    from ..rewriter.api import optimize_files
    from ..rewriter.driver.pipeline import Options

    given: dict[str, Any] = {
        "passes": None if passes is None else tuple(passes.replace(",", " ").split()),
        "target": target.value,
        "validate": validate,
        "unroll_budget": unroll_budget,
        "unroll_factor": unroll_factor,
        "engine": engine,
        "rules": tuple(rule_files(rules or (), flags.include_dirs)),
    }
    with shown() as observer:
        written = optimize_files(
            inputs,
            out,
            Options(**{name: value for name, value in given.items() if value is not None}),
            in_place=in_place,
            debug=debug,
            pipeline=pipeline,
            flags=flags,
            resources=Resources(jobs, scheduler, time_limit, memory_limit),
            observer=observer,
        )
    failed = f", {len(written.failures):,} failed" if written.failures else ""
    print(f"{counted(written.modules, 'module')} written{failed}")
    for name, count in (+written.changes).items():
        print(f"  {name}: {counted(count, 'change')}")
    raise typer.Exit(1 if written.failures else 0)
