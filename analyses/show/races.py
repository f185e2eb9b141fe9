"""Races, as notes that link the two accesses."""

from collections.abc import Iterator
from functools import partial

from ...ir_export.facts import Facts
from ..batches.pool import Item, Pool
from ..lint.checks import Choice
from ..lint.findings import Examined, lint_batch, wanted_by
from ..races import RACE
from ..sources.front_end import Code
from .listing import Listing, Note


def add_races(facts: Facts, code: Code, engine: str | None, pool: Pool) -> None:
    """As rows of `race`: a write, the other access, and the argument. A page can do without."""
    if not any(storage == "workgroup" for _, _, storage, _ in facts["variable"]):
        return
    wanted = wanted_by(Choice((RACE,), ()), (), engine)
    wanted.evaluator()
    (((_, examined),),) = pool.map(
        partial(lint_batch, wanted, ()), [Item(None, code, len(code.data))]
    )
    module = facts["ir_module"][0][0]
    facts["race"] = [
        (module + pair.write.number, module + pair.other.number, "; ".join(s.text for s in steps))
        for kernel in (examined.kernels if isinstance(examined, Examined) else ())
        for pair in kernel.pairs
        if (steps := pair.argument)
    ]


def race_notes(facts: Facts, listing: Listing) -> Iterator[tuple[int, Note]]:
    for write, other, argument in facts["race"]:
        text = f"A race on shared memory: {argument}. The other access is at"
        for here, there in dict.fromkeys([(write, other), (other, write)]):
            yield here, Note(kind="race", label="race", text=text, links=[listing.row_of(there)])
