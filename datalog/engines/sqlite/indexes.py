"""Chooses few column orders that between them serve every search of a relation."""

from collections.abc import Iterable

from .script import Search

Index = tuple[int, ...]
Chain = set[frozenset[int]]


def choose_indexes(searches: Iterable[Search], width: int) -> tuple[Index, ...]:
    """The key comes first, and is the declared order unless that would cost one index more."""
    declared = tuple(range(width))
    ordered = sorted(set(searches), key=_strict_and_short_first)
    others = _cover([search for search in ordered if not search.is_served_by(declared)], width)
    free = _cover(ordered, width)
    return tuple(free) if 0 < len(free) <= len(others) else (declared, *others)


def narrow(search: Search, indexes: Iterable[Index]) -> Search:
    """`search` with as many of its keys as one of the indexes has."""
    usable = (search.keys_in(index) for index in indexes if search.is_served_by(index))
    return Search(max(usable, key=len), search.ranged)


def _strict_and_short_first(search: Search) -> tuple[object, ...]:
    keys, optional, ranged = sorted(search.keys), sorted(search.optional), search.ranged
    return bool(optional), len(keys), keys, optional, ranged is None, ranged


def _cover(searches: list[Search], width: int) -> list[Index]:
    """One index serves searches whose column sets form a chain under inclusion."""
    chains: list[Chain] = []
    for search in searches:
        prefixes = {search.keys}
        if search.ranged is not None:
            prefixes.add(search.keys | {search.ranged})
        if _extend(chains, prefixes):
            continue
        # An optional key may stand anywhere in a prefix that is there already.
        required = search.keys - search.optional
        if search.optional and (
            any(required <= prefix <= search.keys for chain in chains for prefix in chain)
            or _extend(chains, {required})
        ):
            continue
        chains.append({required, *prefixes})
    return [
        tuple(sorted(range(width), key=lambda column: -sum(column in prefix for prefix in chain)))
        for chain in chains
    ]


def _extend(chains: list[Chain], prefixes: Chain) -> bool:
    fitting = [c for c in chains if all(a <= b or b <= a for a in prefixes for b in c)]
    if fitting:
        # The longest chain is the one that later searches are least likely to fit.
        max(fitting, key=lambda chain: max(map(len, chain))).update(prefixes)
    return bool(fitting)
