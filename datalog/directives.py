"""Runs a program on Soufflé's files, as its `.input`, `.output` and `.printsize` say."""

import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TextIO

from .check.program import Program
from .engines import prepare
from .engines.evaluator import Evaluator
from .engines.watch import Limits, Profile, Progress
from .errors import FactError
from .files.options import check_options
from .files.reading import read_facts, read_stream
from .files.writing import ROWS_AT_ONCE, opened, write_values
from .plan.compiler import compile_plan
from .plan.fitting import fit_to_rows
from .schema import Directive, Relation, Row


def run_files(
    program: Program,
    fact_dir: Path,
    out_dir: Path,
    engine: str | None = None,
    *,
    limits: Limits | None = None,
    progress: Callable[[Progress], None] | None = None,
    profile: Profile | None = None,
    stdout: TextIO | None = None,
) -> dict[str, int]:
    """Carry out each `.input`, `.output` and `.printsize`; return the sizes of what was asked for.

    Nothing is written unless the whole run succeeds.
    """
    directives = [d for relation in program.relations.values() for d in relation.directives]
    for directive in directives:
        check_options(directive)
    results = [directive for directive in directives if directive.kind != "input"]
    plan = compile_plan(program, [directive.relation for directive in results])
    facts: dict[str, list[Row]] = {name: [] for name in plan.inputs}
    for directive in directives:
        if directive.kind == "input" and directive.relation in facts:
            relation = program.relations[directive.relation]
            facts[relation.name] += _read(directive, relation, Path(fact_dir))
    with closing(prepare(fit_to_rows(plan, facts), engine)) as evaluator:
        evaluator.run(facts, limits=limits, progress=progress, profile=profile)
        for directive in results:
            _write(directive, evaluator, Path(out_dir), stdout or sys.stdout)
        return {name: evaluator.size(name) for name in plan.wanted}


def _read(directive: Directive, relation: Relation, folder: Path) -> list[Row]:
    options = directive.options
    if options.get("IO") == "stdin":
        return read_stream(sys.stdin, "<stdin>", relation, options)
    return read_facts(folder / options.get("filename", f"{relation.name}.facts"), relation, options)


def _write(directive: Directive, evaluator: Evaluator, folder: Path, stdout: TextIO) -> None:
    options, relation = directive.options, evaluator.tables[directive.relation].relation
    if directive.kind == "printsize":
        print(f"{relation.name}\t{evaluator.size(relation.name)}", file=stdout)
    elif options.get("IO") == "stdout" or str(folder) == "-":
        lines = [relation.name]
        if options.get("headers") == "true":
            lines.append("\t".join(column.name for column in relation.columns))
        print("-" * 15, *lines, "=" * 15, sep="\n", file=stdout)
        write_values(
            stdout,
            relation,
            evaluator.values(relation.name, ROWS_AT_ONCE),
            {**options, "headers": "false"},
        )
        print("=" * 15, file=stdout)
    else:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FactError(f"cannot create {folder}: {error.strerror}") from None
        path = folder / options.get("filename", f"{relation.name}.csv")
        with opened(path) as file:
            write_values(file, relation, evaluator.values(relation.name, ROWS_AT_ONCE), options)
