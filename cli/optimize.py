"""`shaderfacts optimize`."""

import os
import sys
from enum import StrEnum
from typing import Annotated, Any

import typer

from ..analyses.batches.limits import Resources
from ..analyses.errors import ShaderfactsError
from ..analyses.output_file import STDOUT
from ..analyses.sources.flags import Flags
from . import options, streams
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


def _listed(passes: str) -> list[str]:
    """Commas or spaces part them, but a rule file's path may have spaces."""
    parts = [part.strip() for part in passes.split(",")]
    return [name for part in parts for name in ([part] if os.path.isfile(part) else part.split())]


@with_flags
def optimize(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="INPUT", help="SPIR-V, assembly or shader files, or folders of them."
        ),
    ],
    out: Annotated[
        str | None,
        typer.Option(
            "-o", "--output", metavar="OUT", help="A file or - for one file, else a folder."
        ),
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
        typer.Option(
            "--passes", metavar="A,B,...", help="Run only these passes and rule files, in order."
        ),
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
    prove: Annotated[
        bool, typer.Option("--prove", help="Apply only what z3 proves of your rules' requests.")
    ] = False,
    strip: Annotated[
        bool, typer.Option("--strip", help="Drop names, source and lines, and compact the ids.")
    ] = False,
    validate: Annotated[
        bool, typer.Option("--validate", help="Run spirv-val after every pass.")
    ] = False,
    unroll_budget: Annotated[
        int | None,
        typer.Option(
            "--unroll-budget",
            metavar="N",
            min=0,
            help="Instructions that a loop may grow to. By default it may not grow.",
        ),
    ] = None,
    unroll_factor: Annotated[
        int | None,
        typer.Option(
            "--unroll-factor",
            metavar="N",
            min=1,
            help="Copies of a loop that is partly unrolled; by default 2.",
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
    from ..rewriter.options import Options, as_passes

    if strip and debug:
        raise ShaderfactsError("--strip drops what -g keeps; give one of the two")
    given: dict[str, Any] = {
        "passes": None if passes is None else as_passes(_listed(passes), flags.include_dirs),
        "prove": prove,
        "strip": strip,
        "target": target.value,
        "validate": validate,
        "unroll_budget": unroll_budget,
        "unroll_factor": unroll_factor,
        "engine": engine,
        "rules": tuple(rule_files(rules or (), flags.include_dirs)),
    }
    where = None if out is None else streams.output(out)
    with shown() as observer:
        written = optimize_files(
            streams.arguments(inputs),
            where,
            Options(**{name: value for name, value in given.items() if value is not None}),
            in_place=in_place,
            debug=debug,
            pipeline=pipeline,
            flags=flags,
            resources=Resources(jobs, scheduler, time_limit, memory_limit),
            observer=observer,
        )
    failed = f", {len(written.failures):,} failed" if written.failures else ""
    summary = [f"{counted(written.modules, 'module')} written{failed}"]
    summary += (f"  {name}: {counted(n, 'change')}" for name, n in (+written.changes).items())
    summary += (f"  {rule}: {counted(n, 'use')}" for rule, n in written.uses.items())
    print(*summary, sep="\n", file=sys.stderr if where is STDOUT else sys.stdout)
    raise typer.Exit(1 if written.failures else 0)
