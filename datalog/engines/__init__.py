"""The engines that run a plan. Nothing outside this folder asks which one it has."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import closing
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ..errors import unknown

if TYPE_CHECKING:
    from ..check.program import Program
    from ..plan.steps import Plan
    from ..schema import Row
    from .evaluator import Evaluator, Facts
    from .watch import Limits, Profile, Progress

_CLASSES = {
    "native": "NativeEvaluator",
    "sqlite": "SqliteEvaluator",
    "souffle": "SouffleEvaluator",
    "pydatalog": "PyDatalogEvaluator",
}
ENGINES = tuple(_CLASSES)


@cache
def default_engine() -> str:
    """`native`, unless the install had no C compiler to build it with."""
    if find_spec(f"{__name__}.native._kernel"):
        return "native"
    from ..cache import note

    if note(f"no kernel beside {__file__}"):
        import logging

        logging.getLogger("shaderfacts").warning(
            "shaderfacts was installed without a C compiler, so its rules run on the slower"
            " `sqlite` engine; for `native`, install a compiler and then shaderfacts again"
        )
    return "sqlite"


def engine_named(name: str | None) -> type[Evaluator]:
    """The default one for None. Raises if it is unknown, or not installed."""
    name = name or default_engine()
    if name not in _CLASSES:
        raise unknown("engine", name, ENGINES, None)
    engine: type[Evaluator] = getattr(import_module(f".{name}.evaluator", __name__), _CLASSES[name])
    engine.check_installed()
    return engine


def prepare(plan: Plan, engine: str | None = None) -> Evaluator:
    return engine_named(engine)(plan)


def derive(
    program: Program,
    wanted: Iterable[str],
    facts: Facts,
    engine: str | None = None,
    *,
    given: Iterable[str] | None = None,
    limits: Limits | None = None,
    progress: Callable[[Progress], None] | None = None,
    profile: Profile | None = None,
) -> dict[str, list[Row]]:
    """Plan, run once, and return the rows of each wanted relation."""
    from ..plan.compiler import compile_plan

    with closing(prepare(compile_plan(program, wanted, given), engine)) as evaluator:
        evaluator.run(facts, limits=limits, progress=progress, profile=profile)
        return {name: evaluator.rows(name) for name in evaluator.wanted}
