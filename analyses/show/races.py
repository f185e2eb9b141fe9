"""Races, as notes that link the two accesses."""

from collections.abc import Iterable, Iterator

from ...ir_export.facts import Facts
from ..races.verdicts import KernelRow
from .listing import Listing, Note


def add_races(facts: Facts, kernels: Iterable[KernelRow]) -> None:
    """As rows of `race`: a write, the other access, and the argument."""
    module = facts["ir_module"][0][0]
    facts["race"] = [
        (module + pair.write.number, module + pair.other.number, "; ".join(s.text for s in steps))
        for kernel in kernels
        for pair in kernel.pairs
        if (steps := pair.argument)
    ]


def race_notes(facts: Facts, listing: Listing) -> Iterator[tuple[int, Note]]:
    for write, other, argument in facts["race"]:
        text = f"A race on shared memory: {argument}. The other access is at"
        for here, there in dict.fromkeys([(write, other), (other, write)]):
            yield here, Note(kind="race", label="race", text=text, links=[listing.row_of(there)])
