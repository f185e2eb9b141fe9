"""The verdict on each pair of accesses of a kernel, and so on the kernel."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice, product
from typing import NamedTuple

from ..solver.code import Code, Unmodelled
from ..solver.running.inputs import SUBGROUP_SIZE
from ..solver.running.scopes import Pins, World
from ..solver.terms.deciding import Decider
from ..solver.terms.term import FALSE, Kind, Term, all_of, walk
from ..solver.witness import OVER_BUDGET, can_hold, rests_on, search
from .claims import Barriers, Claim, Pair, Side, Site
from .data import FROM_DATA, for_any_data
from .witnesses import Witness, witness_of

RACE, FREE, UNDECIDED = "race", "free", "undecided"
#: For one kernel: z3's `rlimit`, and values that are followed.
_BUDGET, _MOST_STEPS = 16_000_000, 80_000
_MOST_CHAINS = 64
#: A witness with a uniform that is larger, or negative, may only be an overflow.
_LIKELY = 1 << 16


class Verdict(NamedTuple):
    verdict: str
    reason: str
    witness: Witness | None = None


_APART = Verdict(FREE, "no two invocations meet at one place between two barriers")
_BY_ORDER = Verdict(
    UNDECIDED,
    "they are apart if subgroups are filled in the order of `gl_LocalInvocationIndex`,"
    " which Vulkan does not promise",
)


class Conflict(NamedTuple):
    write: int
    other: int
    variable: int
    verdict: Verdict


class Kernel:
    def __init__(self, code: Code, entry: int, in_order: bool = True) -> None:
        self.code, self.entry = code, entry
        self.world, self.decider = World(code, entry, _MOST_STEPS, in_order), Decider(_BUDGET)

    @cached_property
    def shuffled(self) -> "Kernel":
        """With its subgroups filled in any order. A proof has to hold for that."""
        size = self.pair.runs[0].size
        if not (self.code.row("races.knows_subgroups", self.entry) and size and size[1:] == (1, 1)):
            return self
        shuffled = Kernel(self.code, self.entry, in_order=False)
        shuffled.decider = self.decider
        return shuffled

    @cached_property
    def pair(self) -> Pair:
        return Pair(self.world)

    @cached_property
    def conflicts(self) -> list[Conflict]:
        found: dict[tuple[int, int], Conflict] = {}
        for _, write, written, other, deref, variable in self.code.rows(
            "races.conflict", self.entry
        ):
            verdict = self._verdict((write, written), (other, deref))
            if before := found.get((write, other)):  # A copy has two derefs.
                verdict = worst([before.verdict, verdict])
            found[write, other] = Conflict(write, other, variable, verdict)
        return list(found.values())

    @cached_property
    def verdict(self) -> Verdict:
        verdicts = [conflict.verdict for conflict in self.conflicts]
        if self.doubt:
            return worst([Verdict(UNDECIDED, self.doubt), *verdicts])
        return worst([*verdicts, Verdict(FREE, "every pair of accesses is proved apart")])

    @cached_property
    def unchecked(self) -> str:
        """Why the kernel is not checked at the size that it will run at, if so."""
        rows = self.code.rows("workgroup_size", self.entry)
        if len(rows) != 3 or not all(row[2] for row in rows):
            return "the size of its workgroup is not known"
        x, y, z = (constant if size == 1 else 0 for _, _, size, constant in rows)
        is_alone = all(row[2] == 1 for row in rows)
        # With only `x` given of three, the workgroup is a row.
        if x or (y and not z) or (is_alone and (y or z)):
            flags = " ".join(f"--specialize {self._option(one)}=N" for one in (x, y, z) if one)
            return (
                f"its workgroup's size is a specialisation constant that is 1; set it with {flags}"
            )
        if is_alone and self.code.rows("races.runs_barrier", self.entry):
            return "it has barriers but one invocation, so its host seems to set the size"
        return ""

    @cached_property
    def doubt(self) -> str:
        """Why nothing can be proved of it, if so."""
        if self.unchecked:
            return f"not checked: {self.unchecked}"
        if doubt := self.code.row("races.doubt", self.entry):
            return str(doubt[1])
        try:
            if not all(self._is_convergent(one, "workgroup") for one in self.sure.workgroup):
                return "not every invocation is sure to reach one of its barriers"
        except (Unmodelled, RecursionError) as error:
            return _cause(error)
        return ""

    @cached_property
    def sure(self) -> Barriers:
        """The barriers that a proof may count on."""
        wide, narrow = self._barriers("races.orders")
        own = {one for one in sorted(narrow - wide) if self._is_convergent(one, "subgroup")}
        return Barriers(wide, wide | own)

    def sites(self, point: int, deref: int) -> list[Site]:
        chains = self.code.call_chains(self.code.function_of(point))
        found = list(islice(chains, _MOST_CHAINS + 1))
        if len(found) > _MOST_CHAINS:
            raise Unmodelled(f"a function is called in more than {_MOST_CHAINS} ways")
        return [Site(point, deref, calls) for entry, calls in found if entry == self.entry]

    def may_hold(self, claim: Claim) -> bool | None:
        return can_hold(self.world, self.decider, claim.holds, claim.core)

    def _barriers(self, relation: str) -> Barriers:
        own = [row[1] for row in self.code.rows("races.runs_barrier", self.entry)]
        wide, narrow = (
            frozenset(one for one in own if (one, scope) in self.code.rows(relation, one))
            for scope in ("workgroup", "subgroup")
        )
        return Barriers(wide, wide | narrow)

    def _option(self, constant: int) -> str:
        """What `--specialize` calls the constant, or the first that it is worked out from."""
        if row := self.code.row("specialization_constant", constant):
            return self.code.name(constant) or str(row[1])
        parts = (self._option(row[2]) for row in self.code.rows("declaration_operand", constant))
        return next(filter(None, parts), "")

    def _is_convergent(self, barrier: int, scope: str) -> bool:
        if self.pair.runs[0].same_across(self.code.block_of(barrier)) in (scope, "workgroup"):
            return True
        claims = (self.pair.may_part(barrier, site.calls, scope) for site in self.sites(barrier, 0))
        return all(can_hold(self.world, self.decider, claim) is False for claim in claims)

    def _verdict(self, write: tuple[int, int], other: tuple[int, int]) -> Verdict:
        try:
            sizes = [row[2] for row in self.code.rows("workgroup_size", self.entry)]
            if self.unchecked and (len(sizes) != 3 or min(sizes) == 0 or max(sizes) == 1):
                return Verdict(UNDECIDED, self.doubt)
            verdict = worst(self._verdicts(write, other))
        except (Unmodelled, RecursionError) as error:
            return Verdict(UNDECIDED, _cause(error))
        return Verdict(UNDECIDED, self.doubt) if verdict.verdict == FREE and self.doubt else verdict

    def _verdicts(self, write: tuple[int, int], other: tuple[int, int]) -> Iterator[Verdict]:
        arrays = [
            {
                row[2]
                for row in self.code.rows("races.own_element", deref, 1)
                if row[0] == self.entry
            }
            for _, deref in (write, other)
        ]
        if arrays[0] & arrays[1]:
            yield Verdict(FREE, "each invocation keeps to the element that has its own number")
            return
        for first, second in product(self.sites(*write), self.sites(*other)):
            self.world.step()
            if write == other and first > second:
                continue
            claim = self.pair.claim(first, second, self.sure)
            if claim.overlaps is not FALSE and claim.unordered is FALSE:
                verdict = Verdict(FREE, "a barrier always lies between them")
            else:
                verdict = self._decided(claim)
            is_proof = verdict.verdict == FREE and not self.doubt
            yield _BY_ORDER if is_proof and self._needs_order(first, second) else verdict

    def _needs_order(self, first: Site, second: Site) -> bool:
        if (shuffled := self.shuffled) is self:
            return False
        if shuffled.doubt:
            return True
        claim = shuffled.pair.claim(first, second, shuffled.sure)
        is_new = shuffled.sure != self.sure or shuffled.pair.rests_on_order(claim)
        return is_new and shuffled.may_hold(claim) is not False

    def _decided(self, claim: Claim) -> Verdict:
        sides, exact = (claim.first, claim.second), list[Claim]()
        doubt = ""
        if not all(side.location.is_exact for side in sides):
            doubt = "the bytes that an access covers are not known"
        elif self.code.rows("races.signals", self.entry):
            doubt = "an atomic flag or a lock may order them"
        if doubt:
            return _APART if self.may_hold(claim) is False else Verdict(UNDECIDED, doubt)

        def again(pins: Pins) -> Term:
            barriers = self._barriers("races.may_order")
            exact.append(Pair(self.world, pins).claim(sides[0].site, sides[1].site, barriers))
            return exact[-1].holds

        def is_otherwise_valid() -> Term:
            last = tuple(size - 1 for size in self.pair.runs[0].size)
            return all_of(self.pair.in_bounds_at(last, side.site) for side in sides)

        world, decider = self.world, self.decider
        run, doubt = search(world, decider, claim.holds, again, claim.core, is_otherwise_valid)
        if not run:
            return Verdict(UNDECIDED, doubt) if doubt else _APART
        if rests_on(claim.overlaps) & FROM_DATA and not for_any_data(claim, run.pins, self.decider):
            return Verdict(UNDECIDED, "an index comes from data, which may keep them apart")
        subgroups_matter = any(term.symbol == SUBGROUP_SIZE for term in walk([claim.holds]))
        witness = witness_of(exact[-1], run.model, subgroups_matter)
        is_odd = any(not 0 <= number < _LIKELY for number in witness.uniforms.values())
        if is_odd and any(self._may_stray(side, run.pins) for side in sides):
            return Verdict(
                UNDECIDED, "they meet only for uniforms that take an index out of bounds"
            )
        return Verdict(RACE, "two invocations meet with no barrier between them", witness)

    def _may_stray(self, side: Side, pins: Pins) -> bool:
        """With these uniforms, some invocation may take this access out of bounds."""
        strays = self.world.with_laws([side.is_reached & ~side.location.is_inside])
        pinned = [
            term.equals(pins[key])
            for term in walk(strays)
            if term.symbol and term.symbol.kind is Kind.UNIFORM
            if (key := (term.symbol, tuple(arg.low for arg in term.args))) in pins
        ]
        return self.decider.ask([*strays, *pinned]).can_hold is not False


def _cause(error: Exception) -> str:
    return str(error) if isinstance(error, Unmodelled) else OVER_BUDGET


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """The first race, or else the first that is undecided, or else the last."""
    found = Verdict(FREE, "no invocation runs both")
    for verdict in verdicts:
        if verdict.verdict == RACE:
            return verdict
        found = found if found.verdict == UNDECIDED else verdict
    return found
