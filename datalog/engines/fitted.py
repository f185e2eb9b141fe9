"""Runs a user's plan on one set of facts after another."""

from collections.abc import Mapping, Sequence

from ..functors import has_state
from ..plan.fitting import fit_to_rows
from ..plan.steps import Bind, Plan
from ..schema import Row
from ..syntax.tree import Call
from . import prepare
from .evaluator import Evaluator
from .watch import Limits, Profile


class Fitted:
    """It plans again when the facts are much larger than any before."""

    def __init__(self, plan: Plan, engine: str | None) -> None:
        self.inputs = plan.inputs
        self._plan, self._engine = plan, engine
        self._evaluator: Evaluator | None = None
        self._planned_for = 0
        # What `autoinc` and choices give depends on the plan, and must not on the facts before.
        self._is_order_seen = any(
            isinstance(step, Bind) and isinstance(step.term, Call) and has_state(step.term.functor)
            for join in plan.joins()
            for step in join.orders[0]
        )

    def derive(
        self,
        facts: Mapping[str, Sequence[Row]],
        limits: Limits | None = None,
        profile: Profile | None = None,
    ) -> dict[str, list[Row]]:
        size = sum(len(facts.get(name, ())) for name in self.inputs)
        if not self._evaluator or size > 2 * self._planned_for or self._is_order_seen:
            self._evaluator = prepare(fit_to_rows(self._plan, facts), self._engine)
            self._planned_for = size
        self._evaluator.run(facts, limits=limits, profile=profile)
        return {name: self._evaluator.rows(name) for name in self._plan.wanted}
