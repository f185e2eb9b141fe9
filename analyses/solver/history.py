"""Which of some instructions, such as barriers, an invocation has run last."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from .code import between
from .running.invocation import Invocation
from .running.scopes import Scope
from .terms.term import FALSE, TRUE, Kind, Symbol, Term, all_equal, any_of


class Event(NamedTuple):
    """One run of an instruction."""

    point: int
    calls: tuple[int, ...]
    iterations: tuple[Term, ...]


#: Each event that may be the last, with the condition under which it is.
Latest = dict[Event, Term]

START = Event(0, (), ())
#: Within one iteration or call, that nothing has happened in it.
_NOTHING = Event(-1, (), ())


def same_event(first: Latest, second: Latest) -> Term:
    return any_of(
        mine & theirs & all_equal(one.iterations, other.iterations)
        for one, mine in first.items()
        for other, theirs in second.items()
        if one[:2] == other[:2]
    )


class History:
    def __init__(self, invocation: Invocation, points: Sequence[int]) -> None:
        self._run, self._code = invocation, invocation.code
        self._own = frozenset(points)
        self._points = self._code.with_callers(points)

    def latest(self, point: int, scope: Scope) -> Latest:
        """Before `point`, given that the invocation gets there."""
        scope = self._run.settle(scope, self._code.block_of(point))
        return _then(self._before(point, scope, scope), lambda: self._earlier(scope))

    def _earlier(self, scope: Scope) -> Latest:
        """Before this iteration or call began."""

        def make() -> Latest:
            if not scope.loops:
                return self.latest(scope.call, scope.caller) if scope.caller else {START: TRUE}
            entering = self._rounds(scope), lambda: self._entering(scope.loops[-1], scope.outer)
            return _then(_then(*entering), lambda: self._earlier(scope.outer))

        return scope.once((self, "earlier"), make)

    def _before(self, point: int, scope: Scope, level: Scope) -> Latest:
        """Since `level` began, which is `scope` or lies around it."""
        block = self._code.block_of(point)
        scope = self._run.settle(scope, block)
        found: Latest = {_NOTHING: TRUE}
        for each in reversed(between(self._points, block, point)):
            found = _then(found, partial(self._during, each, scope))
        if not self._code.loop_end(block):
            found = _then(found, partial(self._entering, block, scope))
        while scope is not level and _NOTHING in found:
            found = _then(found, partial(self._rounds, scope))
            loop, scope = scope.loops[-1], scope.outer
            found = _then(found, partial(self._entering, loop, scope))
        return found

    def _during(self, point: int, scope: Scope) -> Latest:
        if point in self._own:
            return {Event(point, scope.calls, scope.iterations): TRUE}
        inner = self._run.enter(point, scope)
        return self._joined(self._run.ways_out(inner), inner)

    def _entering(self, block: int, scope: Scope) -> Latest:
        """Since `scope` began, when control goes forward to `block`."""
        top = scope.loops[-1] if scope.loops else 0
        while anchor := self._code.anchor(block):
            if between(self._points, anchor, block):
                return scope.once(
                    (self, block), lambda: self._joined(self._run.ways_into(block, scope), scope)
                )
            if (block := anchor) == top:
                break
        return {_NOTHING: TRUE}

    def _joined(self, ways: list[tuple[Term, int]], scope: Scope) -> Latest:
        self._run.world.step()
        found = [(way, self._before(self._code.end(block), scope, scope)) for way, block in ways]
        if all(latest == found[0][1] for _, latest in found):
            return found[0][1] if found else {}
        return _either(found)

    def _round(self, scope: Scope) -> Latest:
        """Within an iteration that goes round."""
        return self._joined(self._run.ways_round(scope), scope)

    def _rounds(self, scope: Scope) -> Latest:
        """Within the iterations before this one."""
        run, loop, iteration = self._run, scope.loops[-1], scope.iterations[-1]
        if not iteration.high or not between(self._points, loop, self._code.loop_end(loop) + 1):
            return {_NOTHING: TRUE}
        if iteration.is_constant and (run.pins is not None or iteration.low <= 2):
            found: Latest = {_NOTHING: TRUE}
            for number in reversed(range(iteration.low)):
                found = _replaced(found, self._round(run.numbered(loop, scope.outer, number)))
                if _NOTHING not in found:
                    break
            return found
        later = _then(self._round(run.previous(scope)), lambda: self._older_rounds(scope))
        return _either([(iteration.equals(0), {_NOTHING: TRUE}), (~iteration.equals(0), later)])

    def _older_rounds(self, scope: Scope) -> Latest:
        """The iteration before this one had no event. Those from `quiet` on had none either."""
        run, loop, iteration = self._run, scope.loops[-1], scope.iterations[-1]
        of = Symbol(Kind.UNKNOWN, (self._own, scope.calls, loop), run.who)
        quiet = run.symbol(of, 32, scope.iterations, high=iteration.high - 1)
        found = self._round(scope.outer.within(loop, quiet - 1, FALSE))
        found = {event: condition for event, condition in found.items() if event != _NOTHING}
        first = self._round(scope.outer.within(loop, quiet, FALSE)).get(_NOTHING, FALSE)
        is_so = quiet.below(iteration) & first
        none = quiet.equals(0)
        return _either([(is_so & none, {_NOTHING: TRUE}), (is_so & ~none, found)])


def _then(found: Latest, earlier: Callable[[], Latest]) -> Latest:
    """Where nothing has happened, what came earlier."""
    return _replaced(found, earlier()) if _NOTHING in found else found


def _replaced(found: Latest, earlier: Latest) -> Latest:
    rest = {event: condition for event, condition in found.items() if event != _NOTHING}
    return _either([(TRUE, rest), (found[_NOTHING], earlier)])


def _either(cases: Iterable[tuple[Term, Latest]]) -> Latest:
    found: Latest = {}
    for case, latest in cases:
        for event, condition in latest.items():
            if (both := case & condition) is not FALSE:
                found[event] = found.get(event, FALSE) | both
    return found
