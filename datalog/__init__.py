"""Parse, check and run rules in Soufflé's language. Knows nothing of shaders.

Names are imported on first use, so that running a cached plan loads neither parser nor compiler.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .cache import cached_plan as cached_plan
    from .cache import cached_program as cached_program
    from .check.program import Program as Program
    from .check.program import load_program as load_program
    from .directives import ENGINES as ENGINES
    from .directives import derive as derive
    from .directives import run_files as run_files
    from .engines.pydatalog.predicates import load_predicates as load_predicates
    from .engines.pydatalog.predicates import query_rows as query_rows
    from .engines.sqlite.compiler import compile_plan as compile_plan
    from .engines.sqlite.evaluator import Evaluator as Evaluator
    from .engines.sqlite.evaluator import evaluate as evaluate
    from .engines.sqlite.evaluator import read_rows as read_rows
    from .engines.sqlite.runner import Limits as Limits
    from .engines.sqlite.runner import Profile as Profile
    from .engines.sqlite.runner import Progress as Progress
    from .engines.sqlite.runner import RuleCost as RuleCost
    from .engines.sqlite.script import Plan as Plan
    from .engines.sqlite.script import Table as Table
    from .engines.sqlite.stored import evaluate_stored as evaluate_stored
    from .errors import DatalogError as DatalogError
    from .errors import EngineError as EngineError
    from .errors import FactError as FactError
    from .errors import LimitExceeded as LimitExceeded
    from .errors import Location as Location
    from .errors import RuleError as RuleError
    from .fact_files import read_facts as read_facts
    from .fact_files import write_facts as write_facts
    from .proofs.answers import Absence as Absence
    from .proofs.answers import Attempt as Attempt
    from .proofs.answers import Condition as Condition
    from .proofs.answers import Proof as Proof
    from .proofs.answers import Query as Query
    from .proofs.answers import parse_query as parse_query
    from .proofs.prover import Prover as Prover
    from .schema import Column as Column
    from .schema import Relation as Relation
    from .schema import Row as Row
    from .syntax.tree import Rule as Rule

_EXPORTS = {
    "cache": ("cached_plan", "cached_program"),
    "engines.sqlite.compiler": ("compile_plan",),
    "directives": ("ENGINES", "derive", "run_files"),
    "errors": (
        "DatalogError",
        "EngineError",
        "FactError",
        "LimitExceeded",
        "Location",
        "RuleError",
    ),
    "engines.sqlite.evaluator": ("Evaluator", "evaluate", "read_rows"),
    "fact_files": ("read_facts", "write_facts"),
    "engines.sqlite.script": ("Plan", "Table"),
    "check.program": ("Program", "load_program"),
    "proofs.answers": ("Absence", "Attempt", "Condition", "Proof", "Query", "parse_query"),
    "proofs.prover": ("Prover",),
    "engines.pydatalog.predicates": ("load_predicates", "query_rows"),
    "engines.sqlite.runner": ("Limits", "Profile", "Progress", "RuleCost"),
    "schema": ("Column", "Relation", "Row"),
    "engines.sqlite.stored": ("evaluate_stored",),
    "syntax.tree": ("Rule",),
}


def __getattr__(name: str) -> object:
    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
