"""Whether a race whose indices come from data is there whatever the data is."""

from ..solver.running.scopes import Pins
from ..solver.terms.deciding import Decider
from ..solver.terms.term import TRUE, Kind, Term, walk
from ..solver.witness import rests_on
from .claims import Claim, Side

FROM_DATA = {Kind.DATA, Kind.DERIVED}


def for_any_data(claim: Claim, pins: Pins, decider: Decider) -> bool:
    """Whichever element the data picks for one access, some invocation's other access has it."""
    sides = claim.first, claim.second
    for one, other in (sides, sides[::-1]):
        if _data_in(other) <= _data_in(one):
            met = other.happens & claim.overlaps & claim.unordered
            # An index that one invocation has from data is not taken to be always its own.
            met &= one.run.differs_from(other.run) if _data_in(other) else TRUE
            pinned = [
                term.equals(pins[term.symbol, ()])
                for term in walk([one.happens, *one.indices, *one.scope.iterations])
                if term.symbol and not term.args and (term.symbol, ()) in pins
                if term.symbol.kind is not Kind.DATA
            ]
            if decider.always_met([one.happens, *pinned], met):
                return True
    return claim.first.site.deref == claim.second.site.deref and _is_crowded(claim.first)


def _data_in(side: Side) -> set[Term]:
    symbols = (term for term in walk(side.indices, closed=tuple(Kind)) if term.symbol)
    return {term for term in symbols if rests_on(term) & FROM_DATA}


def _is_crowded(side: Side) -> bool:
    """Every invocation picks an element, of fewer than there are invocations."""
    elements = 1
    for _, whole, index in side.location.address.steps:
        elements *= min(index.high - index.low + 1, side.run.code.length(whole))
    is_unguarded = rests_on(side.is_reached) <= {Kind.CHOICE, Kind.UNIFORM}
    return is_unguarded and not side.location.byte and 0 < elements < side.run.count
