"""The verdicts, as they travel from a worker to the summary and the database."""

from typing import NamedTuple

from ..source_map import Place


class Step(NamedTuple):
    """One sentence of an argument, and the instructions that it names."""

    text: str
    cited: tuple[int, ...] = ()


class PairRow(NamedTuple):
    variable: str
    write: Place
    other: Place
    #: `race`, `free` or `undecided`.
    verdict: str
    reason: str
    #: As JSON.
    witness: str | None
    #: Why it is a race, if it is the one that is reported for its lines.
    argument: tuple[Step, ...]


class KernelRow(NamedTuple):
    entry_point: str
    verdict: str
    reason: str
    #: Why it is not checked at the size that it will run at, if so.
    unchecked: str
    pairs: list[PairRow]
