"""Parse, check and run rules in Soufflé's language. Knows nothing of shaders.

Names are imported on first use, so that running a cached plan loads neither parser nor compiler.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .check.program import Program as Program
    from .check.program import load_program as load_program
    from .compiled import cached_evaluator as cached_evaluator
    from .compiled import cached_program as cached_program
    from .directives import run_files as run_files
    from .engines import ENGINES as ENGINES
    from .engines import default_engine as default_engine
    from .engines import derive as derive
    from .engines import engine_named as engine_named
    from .engines import prepare as prepare
    from .engines.evaluator import Evaluator as Evaluator
    from .engines.fitted import Fitted as Fitted
    from .engines.pydatalog.predicates import load_predicates as load_predicates
    from .engines.pydatalog.predicates import query_rows as query_rows
    from .engines.watch import Limits as Limits
    from .engines.watch import Profile as Profile
    from .engines.watch import Progress as Progress
    from .errors import DatalogError as DatalogError
    from .errors import EngineError as EngineError
    from .errors import FactError as FactError
    from .errors import LimitExceeded as LimitExceeded
    from .errors import Location as Location
    from .errors import RuleError as RuleError
    from .files.reading import read_facts as read_facts
    from .files.writing import write_facts as write_facts
    from .plan.compiler import compile_plan as compile_plan
    from .plan.fitting import fit_to_rows as fit_to_rows
    from .plan.fitting import fit_to_tables as fit_to_tables
    from .plan.steps import Plan as Plan
    from .proofs.answers import Condition as Condition
    from .proofs.answers import Proof as Proof
    from .proofs.answers import Query as Query
    from .proofs.answers import parse_query as parse_query
    from .proofs.prover import Prover as Prover
    from .schema import Column as Column
    from .schema import Relation as Relation
    from .schema import Row as Row
    from .syntax.tree import Rule as Rule
    from .user_functors import functor as functor

_EXPORTS = {
    "compiled": ("cached_evaluator", "cached_program"),
    "check.program": ("Program", "load_program"),
    "directives": ("run_files",),
    "engines": ("ENGINES", "default_engine", "derive", "engine_named", "prepare"),
    "engines.evaluator": ("Evaluator",),
    "engines.pydatalog.predicates": ("load_predicates", "query_rows"),
    "engines.watch": ("Limits", "Profile", "Progress"),
    "errors": (
        "DatalogError",
        "EngineError",
        "FactError",
        "LimitExceeded",
        "Location",
        "RuleError",
    ),
    "files.reading": ("read_facts",),
    "files.writing": ("write_facts",),
    "plan.compiler": ("compile_plan",),
    "plan.fitting": ("fit_to_rows", "fit_to_tables"),
    "engines.fitted": ("Fitted",),
    "plan.steps": ("Plan",),
    "proofs.answers": ("Condition", "Proof", "Query", "parse_query"),
    "proofs.prover": ("Prover",),
    "schema": ("Column", "Relation", "Row"),
    "syntax.tree": ("Rule",),
    "user_functors": ("functor",),
}


def __getattr__(name: str) -> object:
    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
