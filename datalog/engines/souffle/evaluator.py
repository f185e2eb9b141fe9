"""Runs a program on the Soufflé binary."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ...check.program import Program
from ...errors import EngineError, LimitExceeded
from ...files.reading import read_facts
from ...files.writing import write_facts
from ...plan.steps import Plan, scans
from ...records import canonical
from ...schema import Column, Relation, Row, Value
from ...syntax.tree import Atom, Rule
from ...tables import canonical_rows
from ..evaluator import Evaluator, Facts
from ..watch import Limits, Watch
from .text import program_text

# Quoted fields carry tabs and line breaks, which Soufflé's plain format cannot.
_QUOTED = {"rfc4180": "true"}
_BACKSLASH = re.compile(r'\\(?!")')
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


class SouffleEvaluator(Evaluator):
    # Soufflé takes seconds to start. At this size, that is about a quarter of a batch's time.
    batch_scale = 8

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        complete = set(plan.inputs).difference(*self.strata)
        self._text = program_text(_in_planned_order(plan), plan.wanted, complete, plan.inputs)
        self._rows: dict[str, list[Row]] = {}

    @classmethod
    def check_installed(cls) -> None:
        _binary()

    def _run(self, facts: Facts, watch: Watch) -> None:
        source, names, needs_checking = self._text
        with TemporaryDirectory(prefix="shaderfacts-") as temporary:
            folder = Path(temporary)
            (folder / "rules.dl").write_text(source, encoding="utf-8")
            for name in self.inputs:
                path = folder / f"{names[name]}.facts"
                relation = self.tables[name].relation
                write_facts(path, relation, canonical_rows(relation, facts.get(name, ())), _QUOTED)
            _run(_binary(), folder, options(needs_checking), watch.limits)
            self._rows = {
                name: _read_result(folder / f"{names[name]}.csv", self.tables[name].relation)
                for name in self.wanted
            }

    def history(self, relation: str) -> list[Row]:
        return self._rows[relation]


def _in_planned_order(plan: Plan) -> Program:
    """The program with the atoms of its flat rules moved to where the plan has them."""
    if not plan.is_fitted:
        return plan.program
    orders = {join.rule: [scan.atom for scan in scans(join.orders[0])] for join in plan.joins()}

    def reordered(rule: Rule) -> Rule:
        own = [literal for literal in rule.body if isinstance(literal, Atom)]
        planned = (atom for atom in orders.get(rule, own) if atom in own)
        return replace(
            rule, body=tuple(next(planned) if isinstance(a, Atom) else a for a in rule.body)
        )

    lowered = {rule: list(map(reordered, flat)) for rule, flat in plan.program.lowered.items()}
    return replace(plan.program, lowered=lowered)


def _binary() -> str:
    if binary := shutil.which("souffle"):
        return binary
    message = "the `souffle` engine needs Soufflé's binary on PATH; see souffle-lang.github.io"
    raise EngineError(message)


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
    if all(column.primitive not in ("symbol", "record") for column in relation.columns):
        return read_facts(path, relation, _QUOTED)
    columns = (
        one._replace(primitive="symbol") if one.primitive == "record" else one
        for one in relation.columns
    )
    rows = read_facts(path, relation._replace(columns=tuple(columns)), _QUOTED)
    return [tuple(map(partial(_unescaped, relation), relation.columns, row)) for row in rows]


def _unescaped(relation: Relation, column: Column, value: Value) -> Value:
    """Soufflé puts a backslash before a quote, and none before a backslash."""
    if column.primitive == "symbol":
        return str(value).replace('\\"', '"')
    if column.primitive != "record":
        return value
    try:
        return canonical(_BACKSLASH.sub(r"\\\\", str(value)), column.type, relation.composites)
    except ValueError:
        cause = f"a record of `{relation.name}` has a symbol that ends in a backslash"
        raise EngineError(f"{cause}, which Soufflé cannot write", relation.location) from None
