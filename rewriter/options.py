"""What a run of the rewriter is asked to do."""

from dataclasses import dataclass

from ..analyses.user_rules.files import RuleFile


@dataclass(frozen=True)
class Options:
    passes: tuple[str, ...] | None = None  # None stands for the default pipeline.
    target: str = "scalar"
    validate: bool = False
    unroll_budget: int = 0
    unroll_factor: int = 2
    rules: tuple[RuleFile, ...] = ()
    engine: str | None = None
