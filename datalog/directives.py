"""One way to run a program on any engine, on rows in Python or in Soufflé's files."""

import sys
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from typing import TextIO

from .check.program import Program, select
from .engines.sqlite.compiler import compile_plan
from .engines.sqlite.evaluator import Evaluator, Facts
from .engines.sqlite.runner import Limits, Profile, Progress
from .errors import FactError, unknown
from .fact_files import check_options, read_facts, read_stream, write_facts, write_stream
from .schema import Directive, Relation, Row

ENGINES = ("sqlite", "souffle", "pydatalog")


def derive(
    program: Program,
    wanted: Iterable[str],
    facts: Facts,
    engine: str = "sqlite",
    *,
    given: Iterable[str] | None = None,
    limits: Limits | None = None,
    progress: Callable[[Progress], None] | None = None,
    profile: Profile | None = None,
) -> dict[str, list[Row]]:
    """The rows of each wanted relation, in no fixed order. `given` is as for `compile_plan`.

    Every engine keeps the limit on seconds. `souffle` keeps no other, and only `sqlite` has hooks.
    """
    wanted = list(dict.fromkeys(wanted))
    if engine == "sqlite":
        with closing(Evaluator(compile_plan(program, wanted, given))) as evaluator:
            evaluator.run(facts, limits=limits, progress=progress, profile=profile)
            return {name: evaluator.rows(name) for name in wanted}
    if engine == "souffle":
        from .engines.souffle.evaluator import derive_with_souffle

        return derive_with_souffle(program, wanted, given, facts, limits or Limits())
    if engine == "pydatalog":
        from .engines.pydatalog.evaluator import derive_with_pydatalog

        return derive_with_pydatalog(program, wanted, given, facts, limits or Limits())
    raise unknown("engine", engine, ENGINES, None)


def run_files(
    program: Program,
    fact_dir: Path,
    out_dir: Path,
    engine: str = "sqlite",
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
    wanted = [directive.relation for directive in results]
    facts: dict[str, list[Row]] = {name: [] for name in select(program, wanted, None).inputs}
    for directive in directives:
        if directive.kind == "input" and directive.relation in facts:
            relation = program.relations[directive.relation]
            facts[relation.name] += _read(directive, relation, Path(fact_dir))
    rows = derive(program, wanted, facts, engine, limits=limits, progress=progress, profile=profile)
    for directive in results:
        relation = program.relations[directive.relation]
        _write(directive, relation, rows[relation.name], Path(out_dir), stdout or sys.stdout)
    return {name: len(found) for name, found in rows.items()}


def _read(directive: Directive, relation: Relation, folder: Path) -> list[Row]:
    options = directive.options
    if options.get("IO") == "stdin":
        return read_stream(sys.stdin, "<stdin>", relation, options)
    return read_facts(folder / options.get("filename", f"{relation.name}.facts"), relation, options)


def _write(
    directive: Directive, relation: Relation, rows: list[Row], folder: Path, stdout: TextIO
) -> None:
    options = directive.options
    if directive.kind == "printsize":
        print(f"{relation.name}\t{len(rows)}", file=stdout)
    elif options.get("IO") == "stdout" or str(folder) == "-":
        lines = [relation.name]
        if options.get("headers") == "true":
            lines.append("\t".join(column.name for column in relation.columns))
        print("-" * 15, *lines, "=" * 15, sep="\n", file=stdout)
        write_stream(stdout, relation, sorted(rows), {**options, "headers": "false"})
        print("=" * 15, file=stdout)
    else:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise FactError(f"cannot create {folder}: {error.strerror}") from None
        path = folder / options.get("filename", f"{relation.name}.csv")
        write_facts(path, relation, sorted(rows), options)
