"""Barriers that are proved to order nothing."""

from collections.abc import Iterator, Sequence
from itertools import product

from ...ir_export.facts import Row
from ..solver.code import Code, Unmodelled
from .claims import Barriers
from .kernels import Kernel

_NONE = Barriers(frozenset(), frozenset())


def redundant_barriers(code: Code, kernels: Sequence[Kernel]) -> Iterator[int]:
    """All of them may go together: of two that stand in for each other, only one is given."""
    gone: set[int] = set()
    for barrier in sorted({row[1] for row in code.facts["races.suspect_barrier"]}):
        entries = {row[0] for row in code.rows("races.waits_at", barrier, 1)}
        # The rules have paired the accesses around each barrier as if its neighbours stayed.
        neighbours = {row[1] for row in code.rows("races.ends_at", barrier)}
        neighbours |= {row[0] for row in code.rows("races.ends_at", barrier, 1)}
        if neighbours & gone:
            continue
        own = [kernel.shuffled for kernel in kernels if kernel.entry in entries]
        try:
            if all(_orders_nothing(kernel, barrier, gone | {barrier}) for kernel in own):
                gone.add(barrier)
                yield barrier
        except (Unmodelled, RecursionError):
            continue


def _orders_nothing(kernel: Kernel, barrier: int, gone: set[int]) -> bool:
    code = kernel.code
    if kernel.doubt or (kernel.entry, barrier) not in code.rows(
        "races.suspect_barrier", kernel.entry
    ):
        return False
    others = Barriers(*(each - gone for each in kernel.sure))
    inside, outside = code.rows("races.parts", barrier), code.rows("races.parts_outside", barrier)
    return _never_meet(kernel, inside, others) and _never_meet(kernel, outside, _NONE)


def _never_meet(kernel: Kernel, pairs: Sequence[Row], barriers: Barriers) -> bool:
    return all(
        kernel.may_hold(kernel.pair.claim(first, second, barriers)) is False
        for row in pairs
        for first, second in product(kernel.sites(*row[1:3]), kernel.sites(*row[3:5]))
    )
