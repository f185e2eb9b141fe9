"""Parts of values, by the derefs that name the same parts in memory."""

from ....ir_export.derefs import Deref


def positions(part: Deref, whole: Deref) -> list[int] | None:
    """The literal indices that lead from `whole` to `part`, if any do."""
    found = []
    while part is not whole:
        if part.parent is None or part.position < 0:
            return None
        found.append(part.position)
        part = part.parent
    return found[::-1]


def root_of(deref: Deref) -> Deref:
    while deref.parent:
        deref = deref.parent
    return deref
