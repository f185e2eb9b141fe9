"""Chooses few column orders that between them serve every search of a relation."""

from collections.abc import Iterable

from .plan import Search

Index = tuple[int, ...]


def choose_indexes(searches: Iterable[Search], width: int) -> tuple[Index, ...]:
    """The key comes first, and is the declared order unless that would cost one index more."""
    declared = tuple(range(width))
    ordered = sorted(
        searches, key=lambda s: (len(s.keys), sorted(s.keys), s.ranged is None, s.ranged)
    )
    others = _cover([search for search in ordered if not search.is_served_by(declared)], width)
    free = _cover(ordered, width)
    return tuple(free) if 0 < len(free) <= len(others) else (declared, *others)


def _cover(searches: list[Search], width: int) -> list[Index]:
    """One index serves searches whose column sets form a chain under inclusion."""
    chains: list[set[frozenset[int]]] = []
    for search in searches:
        prefixes = {search.keys}
        if search.ranged is not None:
            prefixes.add(search.keys | {search.ranged})
        fitting = [c for c in chains if all(a <= b or b <= a for a in prefixes for b in c)]
        if fitting:
            # The longest chain is the one that later searches are least likely to fit.
            max(fitting, key=lambda chain: max(map(len, chain))).update(prefixes)
        else:
            chains.append(prefixes)
    return [
        tuple(sorted(range(width), key=lambda column: -sum(column in prefix for prefix in chain)))
        for chain in chains
    ]
