"""Asks z3 whether terms can hold together. Its work is counted, not timed, so answers repeat."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from .term import FALSE, TRUE, Kind, Term, all_equal, walk
from .views import View

#: In z3's `rlimit`, of which a few million take a second.
MOST_FOR_A_QUESTION = 1_500_000
#: Each question that runs out halves what the next may take, this many times.
_MOST_HALVINGS = 3
#: What Python spends, in the same unit: on a question, on each of its terms, and on a new term.
_COST_OF_ASKING, _COST_OF_A_LOOK, _COST_OF_A_TERM = 4000, 20, 200
#: Ops whose circuits grow with the square of their width, and whose operands are often small.
_NARROWED = frozenset({"imul", "udiv", "umod"})

Model = dict[Term, int]


class Answer(NamedTuple):
    #: None if z3 ran out of its budget.
    can_hold: bool | None
    model: Model


class Decider:
    """Each has its own z3 context, so that other modules' questions do not bear on its answers."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self._failures = 0
        self._context: Any = None
        self._bits: dict[Term, Any] = {}
        self._seen: set[Term] = set()
        self._answers: dict[Hashable, Answer] = {}
        self._count = 0

    def ask(self, conditions: Iterable[Term], most: int = MOST_FOR_A_QUESTION) -> Answer:
        asked = tuple(dict.fromkeys(one for one in conditions if one is not TRUE))
        if FALSE in asked or not asked:
            return Answer(not asked, {})
        terms = list(walk(asked))
        self.budget -= _COST_OF_ASKING + _COST_OF_A_LOOK * len(terms)
        if (asked, most) not in self._answers:
            symbols = [term for term in terms if term.symbol]
            claims = self._claims([*asked, *_congruences(symbols)], symbols)
            self._answers[asked, most] = self._check(claims, symbols, most, "sat")
        return self._answers[asked, most]

    def ask_in(self, view: View, conditions: Sequence[Term]) -> Answer:
        """The model is one for the symbols of the conditions as they are given."""
        can_hold, model = self.ask(view(conditions))
        symbols = (term for term in walk(conditions) if term.symbol) if can_hold else ()
        images = ((term, view.images[term]) for term in symbols)
        return Answer(can_hold, {term: model.get(image, image.low) for term, image in images})

    def always_met(self, given: Sequence[Term], met: Term) -> bool:
        """Whenever `given` holds, `met` does for some values of the symbols that only it has."""
        import z3

        outer = [term for term in walk(given) if term.symbol]
        inner = [term for term in walk([met], set(outer)) if term.symbol]
        body = z3.Not(z3.And(self._claims([met], inner)))
        never = z3.ForAll([self._variable(term) for term in inner], body) if inner else body
        claims = [*self._claims(given, outer), never]
        return self._check(claims, [], MOST_FOR_A_QUESTION, "smt").can_hold is False

    def _check(self, claims: list[Any], symbols: list[Term], most: int, last: str) -> Answer:
        import z3

        if self.budget <= 0:
            return Answer(None, {})
        steps = ("propagate-values", "solve-eqs", "simplify", "bit-blast") if last == "sat" else ()
        solver = z3.Then("simplify", *steps, last, ctx=self._context).solver()
        # A few hard questions must leave something for the easy ones after them.
        most >>= min(self._failures, _MOST_HALVINGS)
        solver.set("rlimit", min(most, self.budget // 4 + 1))
        solver.set("ctrl_c", False)  # Or an interruption would pass for an answer.
        solver.add(claims)
        outcome = solver.check()
        count = solver.statistics().get_key_value("rlimit count")
        self.budget -= count - self._count
        self._count = count
        if outcome != z3.sat:
            self._failures += outcome != z3.unsat
            return Answer(False if outcome == z3.unsat else None, {})
        model = solver.model()
        return Answer(True, {s: model.eval(self._variable(s), True).as_long() for s in symbols})

    def _claims(self, conditions: Sequence[Term], symbols: list[Term]) -> list[Any]:
        """That the conditions hold, and that the symbols keep to their intervals."""
        import z3

        if not self._context:
            # If a limit interrupts its making, its destructor still asks for `owner`.
            self._context = type("Context", (z3.Context,), {"owner": False})()
        if self.budget <= 0:
            return [z3.BoolVal(True, self._context)]
        for term in walk(conditions, self._seen):
            self._bits[term] = self._translate(term)
            self.budget -= _COST_OF_A_TERM
        claims = [self._bits[condition] == 1 for condition in conditions]
        for term in symbols:
            if term.low:
                claims.append(z3.UGE(self._bits[term], term.low))
            if term.high & term.high + 1:
                claims.append(z3.ULE(self._bits[term], term.high))
        return claims

    def _translate(self, term: Term) -> Any:
        import z3

        from .operations import result

        if term.is_constant:
            return z3.BitVecVal(term.low, term.width, self._context)
        needed = term.high.bit_length()
        if term.symbol:
            bits = z3.BitVec(f"s{len(self._bits)}", needed, self._context)
            return result("uconvert", [bits], term.width)
        operands = [self._bits[arg] for arg in term.args]
        if term.op in _NARROWED:
            needed = max(needed, *(arg.high.bit_length() for arg in term.args))
            narrow = [result("uconvert", [operand], needed) for operand in operands]
            return result("uconvert", [result(term.op, narrow, needed)], term.width)
        return result(term.op, operands, term.width)

    def _variable(self, term: Term) -> Any:
        bits = self._bits[term]
        return bits.arg(0) if bits.num_args() else bits


def _congruences(symbols: list[Term]) -> list[Term]:
    """A function gives equal results for equal arguments."""
    uses: dict[Hashable, list[Term]] = defaultdict(list)
    for term in symbols:
        if term.args and term.symbol and term.symbol.kind is not Kind.DERIVED:
            uses[term.symbol, term.width, len(term.args)].append(term)
    pairs = (pair for terms in uses.values() for pair in combinations(terms, 2))
    laws = (all_equal(a.args, b.args).implies(a.equals(b)) for a, b in pairs)
    return [law for law in laws if law is not TRUE]
