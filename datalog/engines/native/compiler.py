"""A plan to the kernel's instructions: its strata in order, each semi-naive."""

from collections.abc import Callable, Sequence
from itertools import chain, zip_longest

from ...plan.steps import Join, Plan, Step, Stratum, scans
from ...schema import ALL, GONE
from ...syntax.tree import Rule
from .assembler import Assembler, Label
from .bytecode import Bytecode
from .expressions import Expressions
from .joins import JoinWriter


def compile_bytecode(plan: Plan, number: Callable[[Rule, Sequence[Step]], int]) -> Bytecode:
    """`number` gives each join its number."""
    compiler = _Compiler(plan, number)
    for position, stratum in enumerate(plan.strata):
        compiler.stratum(position, stratum)
    compiler.out.emit("HALT")
    compiler.clear_up(plan)
    return compiler.out.link()


def _relations_in(stratum: Stratum) -> set[str]:
    joins = (*stratum.once, *stratum.repeated)
    orders = (steps for join in joins for steps in join.orders)
    names = {scan.atom.relation for steps in orders for scan in scans(steps)}
    names.update(stratum.relations, *(join.requires for join in joins))
    return names | {name.replace(ALL, GONE) for name in names}


class _Compiler:
    def __init__(self, plan: Plan, number: Callable[[Rule, Sequence[Step]], int]) -> None:
        self.out = Assembler()
        self._number = number
        #: For each stratum: where clearing up starts and ends, and the indexes that it searches.
        self._ends: list[tuple[Label, Label, set[int]]] = []
        self._relations = {
            name: (self.out.relation(c.primitive for c in table.relation.columns), table.relation)
            for name, table in plan.tables.items()
        }
        for branch in chain.from_iterable(plan.program.types.composites.values()):
            self.out.shape(branch.constructor, branch.primitives)

    def stratum(self, position: int, stratum: Stratum) -> None:
        self.out.emit("STRATUM", position)
        for facts in stratum.facts:
            self._facts(facts)
        for join in stratum.once:
            self._join(join)
        if stratum.repeated:
            again, done = self.out.mark(), Label()
            self.out.emit("ROUND", done)
            for join in stratum.repeated:
                self._join(join)
            self.out.emit("JUMP", again)
            self.out.mark(done)
        self.out.emit("JUMP", away := Label())
        self._ends.append((away, self.out.mark(), self.out.take_searched()))

    def clear_up(self, plan: Plan) -> None:
        """After each stratum, free what no later one needs. That is known only at the end."""
        needed, searched = set(plan.wanted), set[int]()
        for stratum, (away, back, indexes) in zip(plan.strata[::-1], self._ends[::-1], strict=True):
            self.out.mark(away)
            for index in sorted(indexes - searched):
                self.out.emit("DROP", index)
            for name in sorted((names := _relations_in(stratum)) - needed):
                self.out.emit("RETIRE", self._relations[name][0])
            self.out.emit("JUMP", back)
            needed |= names
            searched |= indexes

    def _begin(
        self, rule: Rule, steps: Sequence[Step], requires: Sequence[str], past: Label
    ) -> None:
        head, *needed = (self._relations[name][0] for name in (rule.head.relation, *requires))
        self.out.emit("BEGIN", past, self._number(rule, steps), head, len(needed), *needed)

    def _facts(self, facts: Sequence[Rule]) -> None:
        expressions, past = Expressions(self.out), Label()
        self._begin(facts[0], (), (), past)
        for fact in facts:
            after = Label()
            values = [expressions.term(term, {}, after) for term in fact.head.arguments]
            self.out.emit("EMIT", after, *values)
            self.out.mark(after)
        self.out.emit("END")
        self.out.mark(past)

    def _join(self, join: Join) -> None:
        out = self.out
        seen = {atom: out.lasting() for atom in join.recursive}
        for steps, delta in zip_longest(join.orders, join.recursive):
            out.free_temporaries()
            end, past, low = Label(), Label(), out.temporary()
            if delta:
                out.emit("DELTA", past, self._relations[delta.relation][0], low, seen[delta])
                # Until every other atom has seen a row, there is nothing to join with.
                for other in (atom for atom in join.recursive if atom is not delta):
                    out.emit("UNEQUAL", past, seen[other], out.constant(0))
            self._begin(join.rule, steps, join.requires, past)
            JoinWriter(out, self._relations, seen, delta, low).write(steps, join.rule.head, end)
            out.mark(end)
            out.emit("END")
            out.mark(past)
