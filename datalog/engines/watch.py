"""What a caller asks of a run beside its rows: limits, progress and a profile."""

from collections.abc import Callable, Sequence
from time import monotonic, perf_counter
from typing import NamedTuple

from ..errors import LimitExceeded, Location


class Limits(NamedTuple):
    """Rounds of one stratum; rows derived, and seconds taken, by the whole run."""

    rounds: int | None = None
    rows: int | None = None
    seconds: float | None = None


class Progress(NamedTuple):
    """Stratum number `stratum` of `strata` is in `round`; round 0 runs the non-recursive rules."""

    stratum: int
    strata: int
    relations: tuple[str, ...]
    round: int
    rows: int


class Origin(NamedTuple):
    """The rule that a join comes from."""

    relation: str
    location: Location
    #: The relations of its body, in the order in which they are joined.
    order: str


class RuleCost(NamedTuple):
    relation: str
    location: Location
    seconds: float = 0.0
    rows: int = 0
    runs: int = 0
    #: The relations as they were joined; in a recursion, starting from each that grows.
    orders: tuple[str, ...] = ()


class Profile:
    """Collects time and new rows for each rule, over any number of runs."""

    def __init__(self) -> None:
        self._costs: dict[tuple[str, Location], RuleCost] = {}

    def record(self, rule: Origin, seconds: float, rows: int) -> None:
        key = _written(rule.relation), rule.location
        old = self._costs.get(key) or RuleCost(*key)
        orders = old.orders if rule.order in (*old.orders, "") else (*old.orders, rule.order)
        self._costs[key] = RuleCost(
            *key, old.seconds + seconds, old.rows + rows, old.runs + 1, orders
        )

    def costs(self) -> list[RuleCost]:
        """The dearest rule first."""
        return sorted(self._costs.values(), key=lambda cost: -cost.seconds)


class Watch:
    """Hears how one run goes, and stops it at a limit. Joins and strata go by their numbers."""

    def __init__(
        self,
        origins: Sequence[Origin],
        strata: Sequence[tuple[str, ...]],
        limits: Limits | None = None,
        progress: Callable[[Progress], None] | None = None,
        profile: Profile | None = None,
    ) -> None:
        self.origins, self._strata = origins, strata
        self.limits, self.progress, self.profile = limits or Limits(), progress, profile
        seconds = self.limits.seconds
        self._deadline = None if seconds is None else monotonic() + seconds
        self._last_heard = perf_counter()

    def round(self, stratum: int, number: int, grown: int, rows: int) -> None:
        """A round starts. In the one before, the join `grown` found new rows."""
        most = self.limits.rounds
        if most is not None and number > most + 1:
            raise self.stopped(grown, f"still found new rows after {most:,} rounds")
        if self.progress:
            strata = self._strata
            self.progress(Progress(stratum + 1, len(strata), strata[stratum], number, rows))
            self._last_heard = perf_counter()

    def ran(self, join: int, rows: int) -> None:
        """`join` has ended, with so many new rows."""
        if self.profile:
            self.profile.record(self.origins[join], perf_counter() - self._last_heard, rows)
            self._last_heard = perf_counter()

    def check(self, join: int, rows: int) -> None:
        """`join` is running, and the whole run has derived so many rows."""
        most, seconds = self.limits.rows, self.limits.seconds
        if most is not None and rows > most:
            raise self.cut_short(join, f"passed the limit of {most:,} rows")
        if self.is_late():
            if join < 0:
                raise LimitExceeded(f"stopped at the limit of {seconds:g} seconds")
            raise self.cut_short(join, f"was running at the limit of {seconds:g} seconds")

    def is_late(self) -> bool:
        return self._deadline is not None and monotonic() > self._deadline

    def stopped(self, join: int, what: str) -> LimitExceeded:
        relation, location, _ = self.origins[join]
        return LimitExceeded(f"stopped: this rule for `{_written(relation)}` {what}", location)

    def cut_short(self, join: int, what: str) -> LimitExceeded:
        """The same for a join that has not ended, and so is not in the profile yet."""
        self.ran(join, 0)
        return self.stopped(join, what)


def _written(relation: str) -> str:
    return relation.partition("#")[0]
