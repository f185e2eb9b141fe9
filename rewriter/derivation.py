"""Runs the rules that some passes read."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..analyses.derive import Wanted, derive
from ..analyses.errors import ShaderfactsError
from ..datalog.errors import RuleError
from ..ir_export.facts import Facts
from ..ir_export.spirv.layers.export import add_layers
from .editing.editor import Editor
from .expressions.matches import MATCHES, WithMatches

RULES = Path(__file__).parent.parent / "rules" / "rewriting" / "all.dl"


def derive_alone(
    rules: Path, relations: tuple[str, ...], facts: Facts, engine: str | None
) -> Facts:
    """The rows of a program that has facts of its own."""
    return next(derive(Wanted(relations, engine, None, rules), [(0, facts)]))


def rows_wanted(relations: Iterable[str], engine: str | None) -> Wanted:
    names = tuple(sorted(set(relations)))
    wanted = Wanted(names, engine, None, RULES, WithMatches() if MATCHES in names else None)
    try:
        wanted.evaluator()
    except RuleError as error:
        raise ShaderfactsError(f"a pass cannot have its rows: {error}") from None
    return wanted


def derive_rounds(wanted: Wanted, modules: Iterable[Editor]) -> Iterator[Facts]:
    """The rows of each module, which has just started a round."""
    needed = frozenset(wanted.evaluator().inputs)

    def facts_of(module: Editor) -> tuple[int, Facts]:
        context = module.round.context
        add_layers(context, needed)
        due = [(context.ids[function.head.result],) for function in module.round.due]
        return context.base, context.facts.rows() | {"rewriting": due}

    return derive(wanted, map(facts_of, modules))
