"""Shader IR as facts in SQLite, analysed by Datalog rules.

`__all__` is the public API, and `docs/python.md` its manual. Names are imported on first use,
since every command and every worker process imports this file.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .analyses.analyze import Summary, analyze
    from .analyses.batches.limits import Resources
    from .analyses.errors import RunFailed, ShaderfactsError
    from .analyses.explain.questions import explain
    from .analyses.lint.api import lint
    from .analyses.observer import Observer
    from .analyses.project.finding import read_project
    from .analyses.results.relations import (
        load_predicates,
        open_database,
        read_relation,
        save_table,
    )
    from .analyses.run import run_rules
    from .analyses.sources.flags import Flags
    from .datalog.engines.watch import Limits, Profile
    from .datalog.errors import DatalogError
    from .datalog.user_functors import functor
    from .ir_export.facts import BadInput
    from .rewriter.api import optimize
    from .rewriter.expressions.building import rewrite_to
    from .rewriter.expressions.trees import Use
    from .rewriter.registry import rewrite

__all__ = [
    "BadInput",
    "DatalogError",
    "Flags",
    "Limits",
    "Observer",
    "Profile",
    "Resources",
    "RunFailed",
    "ShaderfactsError",
    "Summary",
    "Use",
    "analyze",
    "explain",
    "functor",
    "lint",
    "load_predicates",
    "open_database",
    "optimize",
    "read_project",
    "read_relation",
    "rewrite",
    "rewrite_to",
    "run_rules",
    "save_table",
]

_HOMES = {
    "analyses.analyze": ("Summary", "analyze"),
    "analyses.batches.limits": ("Resources",),
    "analyses.errors": ("RunFailed", "ShaderfactsError"),
    "analyses.explain.questions": ("explain",),
    "analyses.lint.api": ("lint",),
    "analyses.observer": ("Observer",),
    "analyses.run": ("run_rules",),
    "analyses.sources.flags": ("Flags",),
    "analyses.project.finding": ("read_project",),
    "analyses.results.relations": (
        "load_predicates",
        "open_database",
        "read_relation",
        "save_table",
    ),
    "datalog.errors": ("DatalogError",),
    "datalog.engines.watch": ("Limits", "Profile"),
    "datalog.user_functors": ("functor",),
    "ir_export.facts": ("BadInput",),
    "rewriter.api": ("optimize",),
    "rewriter.expressions.building": ("rewrite_to",),
    "rewriter.expressions.trees": ("Use",),
    "rewriter.registry": ("rewrite",),
}


def __getattr__(name: str) -> object:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{home}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
