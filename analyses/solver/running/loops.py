"""What a phi of a loop's header holds on each iteration."""

from typing import NamedTuple

from ..terms.lowering import resized
from ..terms.term import (
    FALSE,
    TRUE,
    Kind,
    Symbol,
    Term,
    apply,
    choose,
    constant,
    select,
    walk,
)
from ..terms.term import symbol as plain_symbol
from .iterations import FEW, LAST, MANY, MOST_RUN, Iterations
from .scopes import Role, Scope

Scalar = tuple[int, int]


class Recurrence(NamedTuple):
    #: What each iteration adds, if that is always the same.
    step: Term | None
    #: The phis that decide its next value, if nothing else that varies does.
    state: tuple[Scalar, ...] | None


class Loops(Iterations):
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
        most = MOST_RUN if self.pins is not None else MANY if state else self._few(scope)
        if iteration.is_constant and iteration.low <= most:
            return self._run_to(phi, component, scope)
        cycle = self._cycle(state, loop, outer) if state else None
        if cycle:
            start, end = cycle
            turn = apply("umod", iteration - start, constant(end - start)) + start
            iteration = select(iteration.below(start), iteration, turn)
        elif not iteration.is_constant and self._bound(loop, outer) <= min(most, MANY):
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
        return FEW if scope.outer.known(key, LAST) <= FEW else 0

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
            for number in range(MANY + 1):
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
                if (0, 0) in more or len(state) > FEW:
                    return Recurrence(None, None)
                state += [one for one in more if one not in state]
            return Recurrence(None, tuple(state))

        return outer.once(("recurrence", phi, component), make)

    def _before_wrapping(self, loop: int, outer: Scope) -> list[Term]:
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
                found += [apply("udiv", start.like(top) - start, step) for top in (-1, LAST >> 1)]
        return found
