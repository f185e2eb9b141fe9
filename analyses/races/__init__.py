"""Decides, for two arbitrary invocations, the pairs of accesses that `rules/races/` suspects."""

from collections.abc import Iterable

RACE, REDUNDANT = "shared-race", "redundant-barrier"

_OF_KERNELS = (
    *("kernel", "doubt", "access", "own_element", "ticket", "signals"),
    *("orders", "may_order", "runs_barrier", "knows_subgroups"),
)
#: Each check, with the relations that only it reads.
CHECKS = {
    RACE: ("conflict",),
    REDUNDANT: ("waits_at", "suspect_barrier", "ends_at", "parts", "parts_outside"),
}


def reads(checks: Iterable[str]) -> tuple[str, ...]:
    """The relations that these checks need, beside the solver's."""
    names = (name for check in checks for name in (*_OF_KERNELS, *CHECKS[check]))
    return tuple(f"races.{name}" for name in dict.fromkeys(names))
