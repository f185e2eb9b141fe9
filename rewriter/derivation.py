"""Runs the rules that some passes read, on many modules at once."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from .. import datalog
from ..analyses.errors import ShaderfactsError
from ..datalog.engines.sqlite.evaluator import Evaluator
from ..ir_export.facts import MODULE_SHIFT, Facts
from ..ir_export.spirv.export_source import export_source
from .editor import Editor

RULES = Path(__file__).parent.parent / "rules" / "rewriting" / "all.dl"
_SOURCE_FACTS = frozenset({"listing", "name", "source_file", "source_line"})


@lru_cache(maxsize=32)
def evaluator_of(reads: frozenset[str]) -> Evaluator:
    try:
        return Evaluator(datalog.cached_plan([RULES], reads))
    except datalog.DatalogError as error:
        raise ShaderfactsError(f"a pass cannot have its rows: {error}") from None


def derive(reads: frozenset[str], modules: Sequence[Editor]) -> list[Facts]:
    """The rows of each module, which has just started a round."""
    evaluator = evaluator_of(reads)
    facts: Facts = defaultdict(list)
    results: dict[int, Facts] = {}
    for module in modules:
        context = module.round.context
        if not _SOURCE_FACTS.isdisjoint(evaluator.plan.inputs):
            export_source(context, None)
        for name in evaluator.plan.inputs:
            facts[name] += context.facts.get(name, ())
        facts["rewriting"] += [
            (context.ids[function.head.result],) for function in module.round.due
        ]
        context.facts.clear()
        results[context.base >> MODULE_SHIFT] = {name: [] for name in reads}
    evaluator.run(facts)
    for name in reads:
        # Sorted, so that what comes out does not depend on the engine or the batch.
        for row in sorted(evaluator.rows(name)):
            results[row[0] >> MODULE_SHIFT][name].append(row)
    return list(results.values())
