"""Runs a program on the Soufflé binary."""

import shutil
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ...check.program import Program, select
from ...errors import EngineError, LimitExceeded
from ...fact_files import read_facts, write_facts
from ...schema import Relation, Row
from ..sqlite.evaluator import Facts
from ..sqlite.runner import Limits
from .text import program_text

# Quoted fields carry tabs and line breaks, which Soufflé's plain format cannot.
_QUOTED = {"rfc4180": "true"}
# Passes that take seconds on hundreds of relations and gain nothing here, or that would add or
# drop atoms of a rule which has a plan.
_UNWANTED_PASSES = (
    "FoldAnonymousRecords",
    "MaterializeSingletonAggregationTransformer",
    "MinimiseProgramTransformer",
    "NameUnnamedVariablesTransformer",
    "PartitionBodyLiteralsTransformer",
    "ReduceExistentialsTransformer",
    "RemoveEmptyRelationsTransformer",
    "RemoveRelationCopiesTransformer",
    "ReplaceSingletonVariablesTransformer",
    "ResolveAnonymousRecordAliases",
    "SimplifyConstantBinaryConstraintsTransformer",
    "SubsumptionQualifierTransformer",
)


def options(needs_checking: bool) -> list[str]:
    # The checks take time in proportion to relations times rules.
    passes = _UNWANTED_PASSES if needs_checking else (*_UNWANTED_PASSES, "SemanticChecker")
    return ["--no-preprocessor", "--wno=all", f"--disable-transformers={','.join(passes)}"]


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
    text, names, needs_checking = program_text(program, wanted, given or frozenset(), inputs)
    with TemporaryDirectory(prefix="shaderfacts-") as temporary:
        folder = Path(temporary)
        (folder / "rules.dl").write_text(text, encoding="utf-8")
        for name in inputs:
            path = folder / f"{names[name]}.facts"
            write_facts(path, program.relations[name], facts.get(name, ()), _QUOTED)
        _run(binary, folder, options(needs_checking), limits)
        return {
            name: _read_result(folder / f"{names[name]}.csv", program.relations[name])
            for name in wanted
        }


def _run(binary: str, folder: Path, flags: Sequence[str], limits: Limits) -> None:
    def call(*arguments: str) -> str:
        try:
            done = subprocess.run(
                [binary, *arguments], cwd=folder, capture_output=True, timeout=limits.seconds
            )
        except subprocess.TimeoutExpired:
            raise LimitExceeded(f"stopped at the limit of {limits.seconds:g} seconds") from None
        if done.returncode:
            report = done.stderr.decode(errors="replace").strip()
            raise EngineError(f"Soufflé failed with status {done.returncode}: {report}")
        return done.stdout.decode(errors="replace")

    if "Word size: 32" in call("--version"):
        raise EngineError(f"{binary} was built with 32-bit numbers, and these rules have 64")
    call(*flags, "rules.dl")


def _read_result(path: Path, relation: Relation) -> list[Row]:
    rows = read_facts(path, relation, _QUOTED)
    if all(column.primitive != "symbol" for column in relation.columns):
        return rows
    # Soufflé both doubles a quote and puts a backslash before it.
    return [tuple(v.replace('\\"', '"') if isinstance(v, str) else v for v in row) for row in rows]
