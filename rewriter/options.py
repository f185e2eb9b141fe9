"""What a run of the rewriter is asked to do."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from ..analyses.sources.inputs import StrPath
from ..analyses.user_rules.files import RuleFile, rule_file

#: In so many rounds a user's `rewrite_to` has to settle.
MOST_ROUNDS = 32


@dataclass(frozen=True)
class Options:
    #: Names, and rules that stand for a pass. None stands for the default pipeline.
    passes: tuple[str | RuleFile, ...] | None = None
    target: str = "scalar"
    validate: bool = False
    unroll_budget: int = 0
    unroll_factor: int = 2
    rules: tuple[RuleFile, ...] = ()
    engine: str | None = None
    prove: bool = False
    strip: bool = False

    @property
    def rule_files(self) -> list[RuleFile]:
        return [one for one in (*self.rules, *(self.passes or ())) if isinstance(one, RuleFile)]

    def with_rule_files(self, other: Callable[[RuleFile], RuleFile]) -> "Options":
        passes = self.passes and tuple(
            other(one) if isinstance(one, RuleFile) else one for one in self.passes
        )
        return replace(self, passes=passes, rules=tuple(map(other, self.rules)))


def as_passes(
    given: Iterable[StrPath], include_dirs: Iterable[StrPath] = ()
) -> tuple[str | RuleFile, ...]:
    """What ends in `.dl` is a rule file."""
    return tuple(
        rule_file(one, include_dirs) if str(one).lower().endswith(".dl") else str(one)
        for one in given
    )
