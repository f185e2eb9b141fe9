"""Runs a program on the Soufflé binary."""

import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from .errors import EngineError, LimitExceeded
from .evaluator import Facts
from .fact_files import read_facts, write_facts
from .printer import show, show_body
from .program import Program, select
from .runner import Limits
from .schema import Relation, Row
from .strata import dependencies, strata
from .syntax import (
    WILDCARD,
    Atom,
    Call,
    N,
    Rule,
    Variable,
    map_children,
    variables,
    written_name,
)

# Quoted fields carry tabs and line breaks, which Soufflé's plain format cannot.
_QUOTED = {"rfc4180": "true"}
# Without these two optimisations, Soufflé starts on hundreds of relations in seconds.
OPTIONS = (
    "--no-preprocessor",
    "--disable-transformers=ReduceExistentialsTransformer,MinimiseProgramTransformer",
)


def derive_with_souffle(
    program: Program,
    wanted: Sequence[str],
    given: Iterable[str] | None,
    facts: Facts,
    limits: Limits,
) -> dict[str, list[Row]]:
    binary = shutil.which("souffle")
    if binary is None:
        message = "the `souffle` engine needs Soufflé's binary on PATH; see souffle-lang.github.io"
        raise EngineError(message)
    given = None if given is None else frozenset(given)
    inputs = select(program, wanted, given).inputs
    names = {name: f"r{i}_{name.replace('.', '_')}" for i, name in enumerate(program.relations)}
    text = "\n".join(_program_lines(program, wanted, given or frozenset(), inputs, names))
    with TemporaryDirectory(prefix="shaderfacts-") as temporary:
        folder = Path(temporary)
        (folder / "rules.dl").write_text(text, encoding="utf-8")
        for name in inputs:
            path = folder / f"{names[name]}.facts"
            write_facts(path, program.relations[name], facts.get(name, ()), _QUOTED)
        _run(binary, folder, limits)
        return {
            name: _read_result(folder / f"{names[name]}.csv", program.relations[name])
            for name in wanted
        }


def _run(binary: str, folder: Path, limits: Limits) -> None:
    def call(*arguments: str) -> str:
        try:
            done = subprocess.run(
                [binary, *arguments], cwd=folder, capture_output=True, timeout=limits.seconds
            )
        except subprocess.TimeoutExpired:
            raise LimitExceeded(f"stopped at the limit of {limits.seconds:g} seconds") from None
        if done.returncode:
            report = done.stderr.decode(errors="replace").strip()
            report = re.sub(r"(?m)^Warning: .*\n.*\n-*\^-*\n?", "", report)
            raise EngineError(f"Soufflé failed with status {done.returncode}: {report}")
        return done.stdout.decode(errors="replace")

    if "Word size: 32" in call("--version"):
        raise EngineError(f"{binary} was built with 32-bit numbers, and these rules have 64")
    call(*OPTIONS, "rules.dl")


def _read_result(path: Path, relation: Relation) -> list[Row]:
    rows = read_facts(path, relation, _QUOTED)
    if all(column.primitive != "symbol" for column in relation.columns):
        return rows
    # Soufflé both doubles a quote and puts a backslash before it.
    return [tuple(v.replace('\\"', '"') if isinstance(v, str) else v for v in row) for row in rows]


def _program_lines(
    program: Program,
    wanted: Sequence[str],
    complete: frozenset[str],
    inputs: Sequence[str],
    names: dict[str, str],
) -> Iterator[str]:
    """The rules as written, less components and declared types, which are checked already."""
    rules = {name: [] if name in complete else own for name, own in program.rules.items()}
    graph = {name: dependencies(own) for name, own in rules.items()}
    for name in (name for stratum in strata(graph, wanted) for name in stratum):
        columns = program.relations[name].columns
        declared = ", ".join(f"c{i}: {column.primitive}" for i, column in enumerate(columns))
        is_inline = name in program.inlined and name not in wanted and name not in inputs
        yield f".decl {names[name]}({declared}){' inline' * is_inline}"
        if name in inputs:
            yield f".input {names[name]}(rfc4180=true)"
        if name in wanted:
            yield f".output {names[name]}(rfc4180=true)"
        for rule in rules[name]:
            yield _rule_text(rule, names)


def _rule_text(rule: Rule, names: dict[str, str]) -> str:
    mentions = Counter(variable.name for variable in variables([rule.head, *rule.body]))

    def spell(variable: Variable) -> str:
        if written_name(variable.name) == WILDCARD and mentions[variable.name] == 1:
            return WILDCARD
        return variable.name.replace("#", "?")

    def renamed(node: N) -> N:
        copy: N = map_children(node, renamed)
        if isinstance(copy, Atom):
            copy.relation = names[copy.relation]
        elif isinstance(copy, Call):
            copy.target_type = copy.primitive
        return copy

    body = f" :- {show_body(tuple(map(renamed, rule.body)), spell)}" if rule.body else ""
    return f"{show(renamed(rule.head), spell)}{body} ."
