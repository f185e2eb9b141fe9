"""Chooses among the pairings that the rules allow, so that a function's peak falls.

A set of points is an integer with a bit for each. A vector is reckoned to take its register from
its first member's start to its last member's end, and all round any loop there: a driver that does
not follow components never sees it overwritten.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

VEC4_WORDS = 4
# Bounds the work for one pairing, when hundreds of variables are live at once.
_MOST_COMPARED = 64


@dataclass(eq=False)
class Group:
    members: list[int]
    words: int
    taken: int = 0
    #: What the rules say that sharing a register with each other group saves.
    savings: dict["Group", int] = field(default_factory=dict)


class Profile:
    """How many vec4 registers are taken at each point."""

    def __init__(self, pressure: Sequence[tuple[int, int]]) -> None:
        self._points = [point for point, _ in pressure]
        self._loop_at: dict[int, int] = {}
        #: `levels[n]` is the points with more than n.
        self.levels = [0] * max(slots for _, slots in pressure)
        for index, (_, slots) in enumerate(pressure):
            if slots:
                self.levels[slots - 1] |= 1 << index
        for level in range(len(self.levels) - 1, 0, -1):
            self.levels[level - 1] |= self.levels[level]

    def between(self, start: int, end: int) -> int:
        return (1 << bisect_left(self._points, end)) - (1 << bisect_left(self._points, start))

    def add_loop(self, start: int, end: int) -> None:
        indices = range(bisect_left(self._points, start), bisect_left(self._points, end))
        self._loop_at.update(dict.fromkeys(indices, self.between(start, end)))

    def gaps(self, first: Group, second: Group) -> int:
        """The points at which a vector of the two would take a register, and neither does."""
        either = first.taken | second.taken
        low, high = (either & -either).bit_length() - 1, either.bit_length() - 1
        span = (2 << high) - (1 << low) | self._loop_at.get(low, 0) | self._loop_at.get(high, 0)
        return span & ~either

    def change(self, freed: int, taken: int) -> None:
        padded = [-1, *self.levels, 0, 0]
        same = ~(freed | taken)
        self.levels = [
            below & taken | level & same | above & freed
            for below, level, above in zip(padded, padded[1:], padded[2:], strict=False)
        ]
        while not self.levels[-1]:
            self.levels.pop()


def choose_packs(groups: Iterable[Group], profile: Profile) -> list[list[int]]:
    """The members of each vector. Pairings that do not end in a lower peak are not made."""
    open_groups = dict.fromkeys(groups)
    joins: list[tuple[int, int]] = []
    useful, lowest = 0, len(profile.levels)
    while pair := _best_pair(open_groups, profile):
        first, second = pair
        joins.append((first.members[0], second.members[0]))
        gaps = profile.gaps(first, second)
        profile.change(first.taken & second.taken, gaps)
        first.taken |= gaps
        _absorb(first, second)
        del open_groups[second]
        if first.words == VEC4_WORDS:
            del open_groups[first]
        if len(profile.levels) < lowest:
            useful, lowest = len(joins), len(profile.levels)
    packs: dict[int, list[int]] = {}
    for leader, other in joins[:useful]:
        packs.setdefault(leader, [leader]).extend(packs.pop(other, [other]))
    return list(packs.values())


def _best_pair(groups: Iterable[Group], profile: Profile) -> tuple[Group, Group] | None:
    """Of those that free a register at the first point of the peak."""
    peak = profile.levels[-1]
    point = peak & -peak
    near = profile.levels[-2] if len(profile.levels) > 1 else peak

    def merit(pair: tuple[Group, Group]) -> tuple[int, ...]:
        first, second = pair
        freed = first.taken & second.taken
        at_peak = (freed & peak).bit_count()
        close = (freed & near).bit_count() - (profile.gaps(first, second) & near).bit_count()
        return at_peak, close, first.words + second.words, first.savings[second]

    pairs = (
        (group, other)
        for group in groups
        if group.taken & point
        for other in group.savings
        if other.taken & point and not profile.gaps(group, other) & peak
    )
    return max(islice(pairs, _MOST_COMPARED), key=merit, default=None)


def _absorb(group: Group, other: Group) -> None:
    group.members += other.members
    group.words += other.words
    group.taken |= other.taken
    for partner, saving in other.savings.items():
        del partner.savings[other]
        if partner is not group:
            best = max(saving, group.savings.get(partner, 0))
            group.savings[partner] = partner.savings[group] = best
    for partner in [p for p in group.savings if p.words + group.words > VEC4_WORDS]:
        del group.savings[partner], partner.savings[group]
