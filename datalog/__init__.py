"""Parse, check and run rules in Soufflé's language. Knows nothing of shaders.

Names are imported on first use, so that running a cached plan loads neither parser nor compiler.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .cache import cached_plan as cached_plan
    from .cache import cached_program as cached_program
    from .compiler import compile_plan as compile_plan
    from .engines import ENGINES as ENGINES
    from .engines import derive as derive
    from .engines import run_files as run_files
    from .errors import DatalogError as DatalogError
    from .errors import EngineError as EngineError
    from .errors import FactError as FactError
    from .errors import LimitExceeded as LimitExceeded
    from .errors import Location as Location
    from .errors import RuleError as RuleError
    from .evaluator import Evaluator as Evaluator
    from .evaluator import evaluate as evaluate
    from .evaluator import read_rows as read_rows
    from .fact_files import read_facts as read_facts
    from .fact_files import write_facts as write_facts
    from .plan import Plan as Plan
    from .plan import Table as Table
    from .program import Program as Program
    from .program import load_program as load_program
    from .proofs import Absence as Absence
    from .proofs import Attempt as Attempt
    from .proofs import Condition as Condition
    from .proofs import Proof as Proof
    from .proofs import Query as Query
    from .proofs import parse_query as parse_query
    from .prover import Prover as Prover
    from .pydatalog_bridge import load_predicates as load_predicates
    from .pydatalog_bridge import query_rows as query_rows
    from .runner import Limits as Limits
    from .runner import Profile as Profile
    from .runner import Progress as Progress
    from .runner import RuleCost as RuleCost
    from .schema import Column as Column
    from .schema import Relation as Relation
    from .schema import Row as Row
    from .stored import evaluate_stored as evaluate_stored
    from .syntax import Rule as Rule

_EXPORTS = {
    "cache": ("cached_plan", "cached_program"),
    "compiler": ("compile_plan",),
    "engines": ("ENGINES", "derive", "run_files"),
    "errors": (
        "DatalogError",
        "EngineError",
        "FactError",
        "LimitExceeded",
        "Location",
        "RuleError",
    ),
    "evaluator": ("Evaluator", "evaluate", "read_rows"),
    "fact_files": ("read_facts", "write_facts"),
    "plan": ("Plan", "Table"),
    "program": ("Program", "load_program"),
    "proofs": ("Absence", "Attempt", "Condition", "Proof", "Query", "parse_query"),
    "prover": ("Prover",),
    "pydatalog_bridge": ("load_predicates", "query_rows"),
    "runner": ("Limits", "Profile", "Progress", "RuleCost"),
    "schema": ("Column", "Relation", "Row"),
    "stored": ("evaluate_stored",),
    "syntax": ("Rule",),
}


def __getattr__(name: str) -> object:
    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
