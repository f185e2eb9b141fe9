"""Checked programs and evaluators from the cache, so that a run starts without the parser."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .cache import Consulted, cached, is_current
from .engines import engine_named

if TYPE_CHECKING:
    from .check.program import Program
    from .engines.evaluator import Evaluator

#: A large program takes as long to load as a plan of it takes to make, and serves many plans.
_loaded: dict[str, Program] = {}


def cached_program(
    paths: Sequence[Path],
    *,
    texts: Mapping[str, str] | None = None,
    include_dirs: Sequence[Path] = (),
) -> Program:
    """`load_program`, from the cache if no file has changed."""

    def load() -> tuple[Consulted, Program]:
        from .check.program import load_program

        program = load_program(paths, texts=texts, include_dirs=include_dirs)
        return program.consulted, program

    key = list(map(str, paths)), list((texts or {}).items()), list(map(str, include_dirs))
    if texts:
        return cached(("program", key), load)
    if (name := ascii(key)) not in _loaded or not is_current(_loaded[name].consulted):
        _loaded[name] = cached(("program", key), load)
    return _loaded[name]


def cached_evaluator(
    paths: Sequence[Path],
    wanted: Iterable[str],
    given: Iterable[str] | None = None,
    engine: str | None = None,
) -> Evaluator:
    """A new evaluator for `compile_plan` of the files, from the cache if none has changed."""
    wanted = sorted(set(wanted))
    given = None if given is None else sorted(set(given))
    evaluator = engine_named(engine)

    def compile_() -> tuple[Consulted, Evaluator]:
        from .plan.compiler import compile_plan

        program = cached_program(paths)
        return program.consulted, evaluator(compile_plan(program, wanted, given))

    return cached((evaluator.__name__, list(map(str, paths)), wanted, given), compile_)
