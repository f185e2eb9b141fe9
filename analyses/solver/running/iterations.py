"""Which iterations of a loop run.

An iteration is a symbol. What is said of it is true of every iteration that runs, but may be true
of others too. So a proof covers all runs, and a witness has to be run again with pins.
"""

from abc import abstractmethod
from collections.abc import Iterator

from ..terms.term import (
    FALSE,
    TRUE,
    Kind,
    Symbol,
    Term,
    all_of,
    constant,
    walk,
)
from ..terms.term import symbol as plain_symbol
from .paths import Paths
from .scopes import Role, Scope

#: Iterations that are worked out one by one: in any loop, where a phi depends on nothing but phis
#: and invariants, and for a witness.
FEW, MANY, MOST_RUN = 8, 64, 2048
LAST = (1 << 32) - 1


class Iterations(Paths):
    def any_iteration(self, loop: int, outer: Scope) -> Scope:
        def make() -> Scope:
            name = Symbol(Kind.CHOICE, ("iteration", outer.calls, loop), self.who)
            if self.pins is not None:
                iteration = constant(self.pins.get((name, ()), 0))
            else:
                iteration = self.symbol(name, high=self._bound(loop, outer))
            return outer.within(loop, iteration, self._runs(loop, outer, iteration), Role.MAIN)

        return outer.once(("any", loop), make)

    def last_iteration(self, loop: int, outer: Scope) -> Scope:
        def make() -> Scope:
            last = self._counted(loop, outer) or self._unknown_last(loop, outer)
            return outer.within(loop, last, TRUE, Role.MAIN)

        return outer.once(("last", loop), make)

    def numbered(self, loop: int, outer: Scope, number: int) -> Scope:
        # Whether it runs is not known, so no law is stated of what happens in it.
        return outer.within(loop, constant(number), FALSE)

    def previous(self, scope: Scope) -> Scope:
        iteration = scope.iterations[-1]
        if iteration.is_constant:
            return self.numbered(scope.loops[-1], scope.outer, iteration.low - 1)
        return scope.outer.within(scope.loops[-1], iteration - 1, scope.runs & ~iteration.equals(0))

    def before_wraps(self, point: int, scope: Scope) -> Iterator[Scope]:
        """At `point` again, on each earlier iteration after which a counter would wrap."""
        for depth, iteration in enumerate(scope.iterations):
            level = scope
            while len(level.iterations) > depth + 1 or not level.loops:
                level = level.outer if level.loops else level.caller or level
            loop, outer = level.loops[-1], level.outer
            for earlier in self._before_wrapping(loop, outer) if iteration.high > MANY else ():
                inner = outer.within(loop, earlier, earlier.below(iteration))
                yield self.first_at(scope.calls, point, inner)

    def first_at(self, calls: tuple[int, ...], point: int, scope: Scope) -> Scope:
        """At `point`, on the first iteration of each loop that it has yet to enter from `scope`."""
        for each in (*calls[len(scope.calls) :], point):
            for loop in self.code.nest(self.code.block_of(each))[len(scope.loops) :]:
                scope = scope.within(loop, constant(0), TRUE)
            scope = scope if each == point else self.enter(each, scope)
        return scope

    def _runs(self, loop: int, outer: Scope, iteration: Term) -> Term:
        """Each iteration before this one goes round: said of those that are likely to matter."""

        def passed(earlier: Term) -> Term:
            is_earlier = earlier.below(iteration)
            if is_earlier is FALSE:
                return TRUE
            return is_earlier.implies(self.goes_round(outer.within(loop, earlier, is_earlier)))

        if iteration.high <= (FEW if self.pins is None else MANY):
            return all_of(passed(constant(number)) for number in range(iteration.high))
        if self.pins is not None:
            name = Symbol(Kind.UNKNOWN, ("earlier", outer.calls, loop), self.who)
            return passed(plain_symbol(name, 32, outer.iterations, high=iteration.high - 1))
        wraps = self._before_wrapping(loop, outer)
        return all_of(map(passed, [constant(0), iteration - 1, *wraps]))

    @abstractmethod
    def _before_wrapping(self, loop: int, outer: Scope) -> list[Term]:
        """For each counter of the exit tests, the iterations on which it is about to wrap."""

    def _bound(self, loop: int, outer: Scope) -> int:
        """No later iteration runs."""

        def stops(number: int) -> bool:
            return self.goes_round(self.numbered(loop, outer, number)) is FALSE

        def make() -> int:
            low, most = -1, min((self.code.row("solver.trips", loop) or (0, LAST))[1], LAST)
            for high in (1, 8, 16, 64, 1 << 16):
                if stops(high := min(high, most)):
                    while high - low > 1:
                        middle = (low + high) // 2
                        low, high = (low, middle) if stops(middle) else (middle, high)
                    return high
                if (low := high) == most:
                    break
            return int(most)

        return outer.once(("bound", loop), make)

    def _counted(self, loop: int, outer: Scope) -> Term | None:
        """The last iteration, if it is a constant."""
        for number in range(MANY + 1 if self.pins is None else MOST_RUN):
            goes_round = self.goes_round(self.numbered(loop, outer, number))
            if goes_round is not TRUE:
                return constant(number) if goes_round is FALSE else None
        return None

    def _unknown_last(self, loop: int, outer: Scope) -> Term:
        name = "last", outer.calls, loop
        common = outer.within(loop, plain_symbol(Symbol(Kind.UNKNOWN, name), 32), FALSE)
        terms = walk([self.goes_round(common)], closed=())
        owner = self.who if any(term.symbol and term.symbol.owner for term in terms) else 0
        bound = self._bound(loop, outer)
        # What the count depends on is among the arguments, since each invocation has its own terms.
        inputs = () if owner else (self.goes_round(common),)
        of = Symbol(Kind.UNKNOWN, (name, *inputs), owner)
        last = self.symbol(of, 32, outer.iterations, high=bound)

        def law() -> Term:
            leaves = ~self.goes_round(self.last_iteration(loop, outer))
            runs = self._runs(loop, outer, last) if self.pins is None else TRUE
            return self.enters(loop, outer).implies(runs & leaves)

        self.world.laws[last][outer] = lambda: outer.once(("ends", loop), law)
        return last
