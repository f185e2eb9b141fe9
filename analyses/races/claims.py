"""The claim that two invocations race on a pair of accesses."""

from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

from ..solver.history import History, Latest, same_event
from ..solver.running.invocation import Invocation
from ..solver.running.scopes import Pins, Scope, World
from ..solver.terms.term import FALSE, TRUE, Kind, Term, all_equal, all_of, constant, walk
from ..solver.witness import rests_on
from .locations import Location, is_matrix_access, locate, overlap

_WORKGROUP = 2  # As a scope of SPIR-V.
_NEAREST = (0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)


class Site(NamedTuple):
    """An access, by way of some calls."""

    point: int
    deref: int
    calls: tuple[int, ...]


class Barriers(NamedTuple):
    """Those that are taken to order a workgroup; and a subgroup, which includes the others."""

    workgroup: frozenset[int]
    subgroup: frozenset[int]


class Side(NamedTuple):
    run: Invocation
    site: Site
    scope: Scope
    location: Location

    @property
    def happens(self) -> Term:
        return self.is_reached & self.location.is_inside & self.location.given

    @property
    def is_reached(self) -> Term:
        return self.run.reaches(self.site.point, self.scope)

    @property
    def indices(self) -> list[Term]:
        byte = self.location.byte
        return [byte] if byte else [step.part for step in self.location.address.steps]


class Claim(NamedTuple):
    first: Side
    second: Side
    overlaps: Term
    #: No barrier lies between them.
    unordered: Term = FALSE
    holds: Term = FALSE
    #: The last barrier of the workgroup before the first access.
    since: Latest | None = None

    @property
    def core(self) -> list[Term]:
        """What a proof mostly turns on."""
        return [self.overlaps, self.unordered]


class Pair:
    """Two invocations of a workgroup."""

    def __init__(self, world: World, pins: Pins | None = None) -> None:
        self.world, self.code = world, world.code
        self.runs = Invocation(world, 1, pins), Invocation(world, 2, pins)
        self._bystanders: dict[tuple[int, ...], Invocation] = {}

    def claim(self, first: Site, second: Site, barriers: Barriers) -> Claim:
        mine, theirs = self.runs
        one, other = self._side(mine, first), self._side(theirs, second)
        overlaps = overlap(self.code, one.location, other.location)
        if overlaps is FALSE or one.happens is FALSE or other.happens is FALSE:
            return Claim(one, other, FALSE)
        places = (first.point, one.scope), (second.point, other.scope)
        together = mine.subgroup.equals(theirs.subgroup)
        unordered = self._in_one_interval(places, barriers.workgroup)
        if barriers.subgroup != barriers.workgroup and unordered is not FALSE:
            unordered &= together.implies(self._in_one_interval(places, barriers.subgroup))
        if first == second and is_matrix_access(self.code, first.point):
            # Those who share a matrix each move their own part of it.
            matrix = self.code.type_of(self.code.operands(first.point)[1]).id
            scope = self.code.number(self.code.rows("type_part", matrix)[1][2])
            at_once = all_equal(one.scope.iterations, other.scope.iterations)
            unordered &= ~(at_once & (TRUE if scope == _WORKGROUP else together))
        holds = all_of([mine.differs_from(theirs), overlaps, unordered, one.happens, other.happens])
        holds &= self._own_tickets(holds, barriers)
        if mine.pins is None and Kind.UNIFORM in rests_on(overlaps):
            # A uniform so large that an index wraps takes one of these out of bounds.
            holds &= all_of(self.in_bounds_at(*each) for each in product(_NEAREST, (first, second)))
        since = self._latest(mine, places[0], barriers.workgroup)
        return Claim(one, other, overlaps, unordered, holds, since)

    def rests_on_order(self, claim: Claim) -> bool:
        """Whether it matters which invocations share a subgroup."""
        mine, theirs = self.runs
        terms = walk(self.world.with_laws([claim.holds]), {mine.rank.equals(theirs.rank)}, ())
        return not {mine.rank, theirs.rank}.isdisjoint(terms)

    def may_part(self, barrier: int, calls: tuple[int, ...], scope: str) -> Term:
        """Of two invocations of `scope`, one may get to a run of `barrier` without the other."""
        mine, theirs = self.runs
        alike = mine.differs_from(theirs)
        alike &= mine.subgroup.equals(theirs.subgroup) if scope == "subgroup" else TRUE
        ours, parted = [mine.start, theirs.start], FALSE

        def part(ways: list[Term]) -> None:
            nonlocal alike, parted
            parted |= alike & ways[0] & ~ways[1]

        # They enter each loop around it together, and go round together.
        for point in (*calls, barrier):
            for loop in self.code.nest(self.code.block_of(point)):
                part(
                    ways := [run.enters(loop, at) for run, at in zip(self.runs, ours, strict=True)]
                )
                ours = [
                    run.any_iteration(loop, at) for run, at in zip(self.runs, ours, strict=True)
                ]
                alike &= all_of([*ways, *(at.runs for at in ours)])
                alike &= ours[0].iterations[-1].equals(ours[1].iterations[-1])
                part([run.goes_round(at) for run, at in zip(self.runs, ours, strict=True)])
            part([run.reaches(point, at) for run, at in zip(self.runs, ours, strict=True)])
            if point != barrier:
                ours = [run.enter(point, at) for run, at in zip(self.runs, ours, strict=True)]
        return parted

    def _side(self, run: Invocation, site: Site) -> Side:
        def make() -> Side:
            scope = run.at(site.calls, site.point)
            # A counter that indexes an array leaves it long before it wraps.
            earlier = run.before_wraps(site.point, scope)
            was_valid = all_of(self._in_bounds(run, site, each) for each in earlier)
            location = self._locate(run, site, scope)
            return Side(run, site, scope, location._replace(given=location.given & was_valid))

        return run.start.once(site, make)

    def _locate(self, run: Invocation, site: Site, scope: Scope) -> Location:
        memories = (row[3] for row in self.code.rows("races.access", site.point))
        in_bytes = any(memory in self._in_bytes for memory in memories)
        return locate(run, site.point, site.deref, scope, in_bytes)

    def _in_bounds(self, run: Invocation, site: Site, scope: Scope) -> Term:
        return run.reaches(site.point, scope).implies(self._locate(run, site, scope).is_inside)

    def in_bounds_at(self, seat: tuple[int, ...], site: Site) -> Term:
        """The invocation with this local id, if there is one, keeps to bounds when it first can."""
        if any(at >= size for at, size in zip(seat, self.runs[0].size, strict=True)):
            return TRUE
        if seat not in self._bystanders:
            self._bystanders[seat] = Invocation(self.world, 3 + len(self._bystanders))
            self._bystanders[seat].local_id = tuple(map(constant, seat))
        run = self._bystanders[seat]
        return self._in_bounds(run, site, run.first_at(site.calls, site.point, run.start))

    @cached_property
    def _in_bytes(self) -> set[int]:
        """The memories whose accesses are compared by their bytes, and not by their steps."""
        return {
            memory
            for point, _, _, memory in self.code.facts["races.access"]
            if is_matrix_access(self.code, point) or not self.code.row("variable", memory)
        }

    def _in_one_interval(
        self, places: tuple[tuple[int, Scope], ...], barriers: frozenset[int]
    ) -> Term:
        both = zip(self.runs, places, strict=True)
        return same_event(*(self._latest(run, place, barriers) for run, place in both))

    def _latest(
        self, run: Invocation, place: tuple[int, Scope], barriers: frozenset[int]
    ) -> Latest:
        history = run.start.once(barriers, lambda: History(run, sorted(barriers)))
        return place[1].once((history, "latest", place[0]), lambda: history.latest(*place))

    def _own_tickets(self, claim: Term, barriers: Barriers) -> Term:
        """What two invocations get from adding to one counter lies at least the amount apart."""
        if not self.code.facts["races.ticket"]:
            return TRUE
        drawn = [
            (term.symbol.owner, term, *self.world.origins[term])
            for term in walk([claim])
            if term.symbol and self.code.row("races.ticket", self.world.origins.get(term, (0,))[0])
        ]
        laws = []
        for pair in combinations(sorted(drawn, key=lambda one: one[0]), 2):
            if [owner for owner, *_ in pair] != [1, 2]:
                continue
            rows = [self.code.row("races.ticket", point) for _, _, point, _ in pair]
            places = tuple((point, scope) for _, _, point, scope in pair)
            one, other = (
                locate(run, point, row[1], scope, in_bytes=False)
                for run, row, (point, scope) in zip(self.runs, rows, places, strict=True)
            )
            if one.address.root != other.address.root or not (one.is_exact and other.is_exact):
                continue
            same = overlap(self.code, one, other)
            same &= all_of(run.reaches(*at) for run, at in zip(self.runs, places, strict=True))
            if self.code.row("races.access", places[0][0]):
                same &= self._in_one_interval(places, barriers.workgroup)
            a, b = pair[0][1], pair[1][1]
            if a.width == b.width:
                laws.append(same.implies(~(b - a).below(rows[0][2]) & ~(a - b).below(rows[1][2])))
        return all_of(laws)
