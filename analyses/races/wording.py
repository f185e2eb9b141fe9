"""A race in words."""

from collections.abc import Iterator

from ..solver.witness import LIKELY_SUBGROUP_SIZE, is_workgroup_id
from ..source_map import SourceMap
from .kernels import Kernel
from .verdicts import Step
from .witnesses import Party, Witness

_MOST_INPUTS = 4


class Wording:
    def __init__(self, kernel: Kernel, source: SourceMap, witness: Witness) -> None:
        self._kernel, self._source, self._witness = kernel, source, witness
        self._first, self._second = witness.parties

    def message(self) -> str:
        first, second = self._first, self._second
        here = self._source.place(first.access).key == self._source.place(second.access).key
        there = "here" if here else f"at {self.line(second.access)}"
        return (
            f"{self.who(first)} writes {self._witness.element} here{self.when(first)} while"
            f" {self.who(second)} {self.verb(second)} it {there}{self.when(second)}"
            f"{self.given()}; {self.cure()}{self._other_size()}"
        )

    def _other_size(self) -> str:
        if self._witness.subgroup_size in (0, LIKELY_SUBGROUP_SIZE):
            return ""
        return "; or, if the pipeline requires another subgroup size, give it as --subgroup-size"

    def notes(self) -> list[tuple[int, str]]:
        """The other access, and the calls in other files at which the two ways part."""
        second, place = self._second, self._source.place
        notes = [(second.access, f"{self.who(second)} {self.verb(second)} it here")]
        for party in self._witness.parties:
            if place(call := self._parting(party)).file != place(party.access).file:
                notes.append((call, f"{self.who(party)} gets there by this call"))
        return notes

    def argument(self) -> list[Step]:
        """Why it is a race, step by step."""
        witness, steps = self._witness, []
        for party in witness.parties:
            tests = self._tests(party)
            past = (
                f", past the test{'s' * (len(tests) > 1)} at {self.lines(tests)}" if tests else ""
            )
            where = f"{witness.element} at {self.line(party.access)}{self.when(party)}"
            text = f"{self.who(party)} {self.verb(party)} {where}{past}"
            steps.append(Step(text, (party.access, *tests)))
        if witness.since:
            text = f"both last passed the same run of the barrier at {self.line(witness.since)}"
            steps.append(Step(f"{text}, so none orders them", (witness.since,)))
        else:
            steps.append(Step("neither has passed a barrier of the workgroup, so none orders them"))
        steps += self._idle_barriers()
        needs = [f"`{name}` is {number}" for name, number in witness.uniforms.items() if name]
        needs += [f"subgroups have {witness.subgroup_size} lanes"] * bool(witness.subgroup_size)
        if witness.data or witness.needs_more:
            needs.append("the data passes those tests")
        text = f"this holds when {' and '.join(needs)}" if needs else "this holds for any input"
        return [*steps, Step(text), Step(self.cure())]

    def _tests(self, party: Party) -> list[int]:
        """The branches that decide whether it gets to its access, but for those of loops."""
        code, tests = self._kernel.code, []
        for point in (*party.calls, party.access):
            block = code.block_of(point)
            while anchor := code.anchor(block):
                is_choice = code.row("selection", anchor) and not code.follows_anchor(block)
                tests += [code.end(anchor)] if is_choice else []
                block = anchor
        return sorted(tests)

    def _idle_barriers(self) -> Iterator[Step]:
        """Those that stand between the two, and yet do not order them."""
        code = self._kernel.code
        early, late = sorted(self._parting(party) for party in self._witness.parties)
        for barrier, execution, _ in sorted(code.facts["barrier"]):
            if early < barrier < late and barrier != self._witness.since:
                if execution == "none":
                    why = "makes nobody wait"
                elif barrier in self._kernel.sure.workgroup:
                    why = "does not run between these two"
                elif code.rows("races.orders", barrier):
                    why = "orders only within a subgroup"
                else:
                    why = "does not order shared memory"
                yield Step(f"the barrier at {self.line(barrier)} {why}", (barrier,))

    def lines(self, points: list[int]) -> str:
        return " and ".join(dict.fromkeys(map(self.line, points)))

    def who(self, party: Party) -> str:
        size = self._kernel.pair.runs[0].size
        used = 3 if size[2] > 1 else 2 if size[1] > 1 else 1
        return f"invocation {party.local_id[:used] if used > 1 else party.number}"

    @staticmethod
    def verb(party: Party) -> str:
        return "writes" if party.writes else "reads"

    def when(self, party: Party) -> str:
        numbers = ", ".join(str(iteration) for _, iteration in party.iterations)
        parts = [f"iteration{'s' * (len(party.iterations) > 1)} {numbers}"] if numbers else []
        if (call := self._parting(party)) != party.access:
            parts.append(f"called at {self.line(call)}")
        return f" ({'; '.join(parts)})" if parts else ""

    def given(self) -> str:
        witness = self._witness
        needs = [
            f"`{name}` is {number}"
            for name, number in witness.uniforms.items()
            if name and (number or not is_workgroup_id(name))
        ]
        needs = needs if len(needs) <= _MOST_INPUTS else [*needs[:_MOST_INPUTS], "so on"]
        if witness.subgroup_size:
            needs.append(f"subgroups have {witness.subgroup_size} lanes")
        text = f", when {' and '.join(needs)}" if needs else ""
        return text + (", for some data" if witness.data or witness.needs_more else "")

    def cure(self) -> str:
        first, second = self._first, self._second
        early, late = sorted(self._parting(party) for party in (first, second))
        nest, block_of = self._kernel.code.nest, self._kernel.code.block_of
        calls = [call for call in first.calls if call in second.calls and call not in (early, late)]
        inner = set(nest(block_of(early))) & set(nest(block_of(late)))
        common = inner.union(*(nest(block_of(call)) for call in calls))
        for (loop, mine), (_, theirs) in zip(first.iterations, second.iterations, strict=False):
            if loop in common and mine != theirs:
                if not self._is_uniform(loop):
                    return "give each invocation elements of its own"
                return f"put a barrier() at the end of the loop at {self.line(loop)}"
        if early == late:
            return "no barrier can part them: let one invocation do this, or use an atomic"
        outside = "" if all(map(self._is_uniform, (early, late))) else ", outside any branch"
        if self._source.place(early).key == self._source.place(late).key:
            return f"split the statement, with a barrier() after the read{outside}"
        return f"put a barrier() between {self.line(early)} and {self.line(late)}{outside}"

    def line(self, point: int) -> str:
        place, own = self._source.place(point), self._source.place(self._first.access)
        if place.line is None:
            return f"`{place.instruction}`"
        return f"line {place.line}" if place.file == own.file else f"{place.file}:{place.line}"

    def _parting(self, party: Party) -> int:
        """Of its calls and its access, the first at which the two differ."""
        paths = [(*one.calls, one.access) for one in (self._first, self._second)]
        same = next((n for n, (a, b) in enumerate(zip(*paths, strict=False)) if a != b), -1)
        return (*party.calls, party.access)[same]

    def _is_uniform(self, point: int) -> bool:
        code = self._kernel.code
        return self._kernel.pair.runs[0].same_across(code.block_of(point)) == "workgroup"
