"""How much a run may use, and what stands for an input that took more."""

from typing import NamedTuple

# Where a user's rules stop, unless told otherwise.
MOST_ROUNDS = 1_000_000
MOST_ROWS = 100_000_000


class Resources(NamedTuple):
    """Where work runs, and the limits of each input."""

    #: Local processes; by default one for each core.
    jobs: int | None = None
    #: The address of a Dask scheduler, to use in their place.
    scheduler: str | None = None
    seconds: float = 120
    mebibytes: int = 4096


class Stopped(NamedTuple):
    """In place of the result of an input that did not finish."""

    cause: str
    #: A limit stopped it, so trying again under the same limits is of no use.
    at_limit: bool = False
