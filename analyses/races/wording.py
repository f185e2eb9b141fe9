"""A race in words."""

from ..solver.witness import is_workgroup_id
from ..source_map import SourceMap
from .kernels import Kernel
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
            f"{self.given()}; {self.cure()}"
        )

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
        if self._first.calls != self._second.calls and party.calls:
            parts.append(f"called at {self.line(self._parting(party))}")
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
