"""Loops: which iterations run, and what a phi of the header holds on each.

An iteration is a symbol. What is said of it is true of every iteration that runs, but may be true
of others too. So a proof covers all runs, and a witness has to be run again with pins.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ..terms.lowering import resized
from ..terms.term import (
    FALSE,
    TRUE,
    Kind,
    Symbol,
    Term,
    all_of,
    apply,
    choose,
    constant,
    select,
    walk,
)
from ..terms.term import symbol as plain_symbol
from .paths import Paths
from .scopes import Role, Scope

#: Iterations that are worked out one by one: in any loop, where a phi depends on nothing but phis
#: and invariants, and for a witness.
_FEW, _MANY, _MOST_RUN = 8, 64, 2048
_LAST = (1 << 32) - 1

Scalar = tuple[int, int]


class Recurrence(NamedTuple):
    #: What each iteration adds, if that is always the same.
    step: Term | None
    #: The phis that decide its next value, if nothing else that varies does.
    state: tuple[Scalar, ...] | None


class Loops(Paths):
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
            for earlier in self._before_wrapping(loop, outer) if iteration.high > _MANY else ():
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

        if iteration.high <= (_FEW if self.pins is None else _MANY):
            return all_of(passed(constant(number)) for number in range(iteration.high))
        if self.pins is not None:
            name = Symbol(Kind.UNKNOWN, ("earlier", outer.calls, loop), self.who)
            return passed(plain_symbol(name, 32, outer.iterations, high=iteration.high - 1))
        wraps = self._before_wrapping(loop, outer)
        return all_of(map(passed, [constant(0), iteration - 1, *wraps]))

    def _before_wrapping(self, loop: int, outer: Scope) -> list[Term]:
        """For each counter of the exit tests, the iterations on which it is about to wrap."""
        found = []
        for phi, component in self._phis_in(self.goes_round(self._probe(loop, outer)), loop):
            step = self._recurrence(phi, component, loop, outer).step
            if (
                step
                and step.width == 32
                and step.high
                and (step.is_constant or step.high < 1 << 31)
            ):
                start = self._first(phi, component, loop, outer)
                if step.low >> 31:
                    step, start = step.like(0) - step, ~start
                found += [apply("udiv", start.like(top) - start, step) for top in (-1, _LAST >> 1)]
        return found

    def _bound(self, loop: int, outer: Scope) -> int:
        """No later iteration runs."""

        def stops(number: int) -> bool:
            return self.goes_round(self.numbered(loop, outer, number)) is FALSE

        def make() -> int:
            low, most = -1, min((self.code.row("solver.trips", loop) or (0, _LAST))[1], _LAST)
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
        for number in range(_MANY + 1 if self.pins is None else _MOST_RUN):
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

    # ---- Phis

    def merged(self, phi: int, component: int, ways: list[tuple[Term, int]], scope: Scope) -> Term:
        inputs = {row[1]: row[2] for row in self.code.rows("solver.phi_takes", phi)}
        if not ways or any(source not in inputs for _, source in ways):
            return self.opaque(phi, component, scope)
        return choose([(way, self.value(inputs[one], component, scope)) for way, one in ways])

    def carried(self, phi: int, component: int, scope: Scope) -> Term:
        """What a phi of the header holds in `scope`."""
        loop, outer, iteration = scope.loops[-1], scope.outer, scope.iterations[-1]
        first = self._first(phi, component, loop, outer)
        if scope.role is Role.PROBE:
            return plain_symbol(Symbol(Kind.UNKNOWN, ("phi", loop, phi, component)), first.width)
        if iteration.high == 0:
            return first
        step, state = self._recurrence(phi, component, loop, outer)
        if step:
            return first + step * resized(iteration, step.width)
        most = _MOST_RUN if self.pins is not None else _MANY if state else self._few(scope)
        if iteration.is_constant and iteration.low <= most:
            return self._run_to(phi, component, scope)
        cycle = self._cycle(state, loop, outer) if state else None
        if cycle:
            start, end = cycle
            turn = apply("umod", iteration - start, constant(end - start)) + start
            iteration = select(iteration.below(start), iteration, turn)
        elif not iteration.is_constant and self._bound(loop, outer) <= min(most, _MANY):
            end = self._bound(loop, outer) + 1
        else:
            return self._unknown_phi(phi, component, scope, first)
        scopes = [(iteration.equals(n), self.numbered(loop, outer, n)) for n in range(end)]
        return choose([(test, self.value(phi, component, each)) for test, each in scopes])

    def _few(self, scope: Scope) -> int:
        """Iterations to work out of a phi that may depend on anything: all of a short loop."""
        key = "bound", scope.loops[-1]
        if scope.role is Role.MAIN:
            self._bound(scope.loops[-1], scope.outer)
        return _FEW if scope.outer.known(key, _LAST) <= _FEW else 0

    def _unknown_phi(self, phi: int, component: int, scope: Scope, first: Term) -> Term:
        held = self.opaque(phi, component, scope)

        def law() -> Term:
            after = self._next(phi, component, self.previous(scope))
            is_so = held.equals(select(scope.iterations[-1].equals(0), first, after))
            return self.reaches(scope.loops[-1], scope).implies(is_so)

        if scope.role is Role.MAIN:
            self.world.laws[held][scope] = lambda: scope.once(("law", held), law)
        return held

    def _run_to(self, phi: int, component: int, scope: Scope) -> Term:
        # In order, since the stack is too short to go back from the last.
        loop, number = scope.loops[-1], scope.iterations[-1].low
        done = scope.outer.once(("run", phi, component), lambda: [0])
        while done[0] < number - 1:
            done[0] += 1
            self.value(phi, component, self.numbered(loop, scope.outer, done[0]))
        return self._next(phi, component, self.previous(scope))

    def _cycle(self, state: tuple[Scalar, ...], loop: int, outer: Scope) -> tuple[int, int] | None:
        """Two iterations on which these phis are the same."""

        def make() -> tuple[int, int] | None:
            seen: dict[tuple[Term, ...], int] = {}
            for number in range(_MANY + 1):
                scope = self.numbered(loop, outer, number)
                held = tuple(self.value(*scalar, scope) for scalar in state)
                if seen.setdefault(held, number) != number:
                    return seen[held], number
                if self.goes_round(scope) is FALSE:
                    break
            return None

        return outer.once(("cycle", state), make)

    def _first(self, phi: int, component: int, loop: int, outer: Scope) -> Term:
        sources = self.code.predecessors(loop)
        ways = [(TRUE, sources[0])] if len(sources) == 1 else self.ways_into(loop, outer)
        return self.merged(phi, component, ways, outer)

    def _next(self, phi: int, component: int, scope: Scope) -> Term:
        sources = self.code.predecessors(scope.loops[-1], back=True)
        ways = [(TRUE, sources[0])] if len(sources) == 1 else self.ways_round(scope)
        return self.merged(phi, component, ways, scope)

    def _probe(self, loop: int, outer: Scope) -> Scope:
        iteration = plain_symbol(Symbol(Kind.UNKNOWN, ("phi", loop, 0, 0)), 32)
        return outer.within(loop, iteration, FALSE, Role.PROBE)

    def _varying(self, term: Term, loop: int) -> list[Scalar]:
        """The phis in a term of a probe, and (0, 0) if it depends on the iteration otherwise."""
        names = (one.symbol.name for one in walk([term], closed=()) if one.symbol)
        return [name[2:] for name in names if isinstance(name, tuple) and name[:2] == ("phi", loop)]

    def _phis_in(self, term: Term, loop: int) -> list[Scalar]:
        return [scalar for scalar in self._varying(term, loop) if scalar[0]]

    def _recurrence(self, phi: int, component: int, loop: int, outer: Scope) -> Recurrence:
        probe = self._probe(loop, outer)

        def added(term: Term) -> Term | None:
            if term is self.value(phi, component, probe):
                return term.like(0)
            if term.op == "select" and (amount := added(term.args[1])):
                return amount if amount is added(term.args[2]) else None
            for at in {"iadd": (0, 1), "isub": (0,)}.get(term.op, ()):
                other = term.args[1 - at]
                if not self._varying(other, loop) and (amount := added(term.args[at])):
                    return apply(term.op, amount, other)
            return None

        def make() -> Recurrence:
            if step := added(self._next(phi, component, probe)):
                return Recurrence(step, None)
            state = [(phi, component)]
            for scalar in state:  # Grows on the way.
                more = self._varying(self._next(*scalar, probe), loop)
                if (0, 0) in more or len(state) > _FEW:
                    return Recurrence(None, None)
                state += [one for one in more if one not in state]
            return Recurrence(None, tuple(state))

        return outer.once(("recurrence", phi, component), make)
