"""Where an invocation is: in which calls, and on which iteration of each loop around it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import Enum, auto
from typing import Any, TypeVar

from ..code import Code, Unmodelled
from ..terms.term import TRUE, Kind, Symbol, Term, constant, symbol, walk
from ..terms.views import View

T = TypeVar("T")
#: Values for symbols, by the symbol and the values of its arguments.
Pins = Mapping[tuple[Symbol, tuple[int, ...]], int]


class Role(Enum):
    #: The iteration that a question is about, or the last. All that is known of it is stated.
    MAIN = auto()
    #: One that a statement about another mentions.
    SIDE = auto()
    #: The loop's phis are symbols here, so that the next values show how they change.
    PROBE = auto()


class Scope:
    """One run of a function, or one iteration of a loop within it."""

    def __init__(self, function: int, call: int = 0, caller: Scope | None = None) -> None:
        self.function, self.call, self.caller = function, call, caller
        self.calls: tuple[int, ...] = (*caller.calls, call) if caller else ()
        #: Of every loop around, those of callers too.
        self.iterations: tuple[Term, ...] = caller.iterations if caller else ()
        self.loops: tuple[int, ...] = ()
        self.outer = self
        self.role = Role.MAIN
        #: If its loop is reached, this holds just when the iteration runs.
        self.runs = TRUE
        self._memo: dict[Hashable, Any] = {}

    def within(self, loop: int, iteration: Term, runs: Term, role: Role = Role.SIDE) -> Scope:
        def make() -> Scope:
            inner = Scope(self.function, self.call, self.caller)
            inner.iterations, inner.loops = (*self.iterations, iteration), (*self.loops, loop)
            inner.outer, inner.role, inner.runs = self, role, runs
            return inner

        return self.once((loop, iteration, runs, role), make)

    def known(self, key: Hashable, otherwise: T) -> T:
        found: T = self._memo.get(key, otherwise)
        return found

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._memo:
            self._memo[key] = make()
        found: T = self._memo[key]
        return found


class World:
    """What the invocations of one workgroup share, and what is known of their symbols."""

    def __init__(self, code: Code, entry: int, most_steps: int, in_order: bool = True) -> None:
        self.code, self.entry, self.steps_left = code, entry, most_steps
        #: A workgroup that is one row fills its subgroups in order. Vulkan does not promise it.
        self.in_order = in_order
        #: What is true of a symbol in every run. Each is worked out when a question needs it.
        self.laws: dict[Term, dict[Hashable, Callable[[], Term]]] = defaultdict(dict)
        #: What a witness had better make true.
        self.wishes: dict[Term, Term] = {}
        #: How a message names a symbol, and the kind of scalar that it is.
        self.labels: dict[Term, tuple[str, str]] = {}
        #: The value that an unknown symbol stands for.
        self.origins: dict[Term, tuple[int, Scope]] = {}
        self.views: dict[Hashable, View] = {}

    def with_laws(self, conditions: Iterable[Term]) -> list[Term]:
        found, seen = list(conditions), set[Term]()
        for condition in found:  # Grows on the way.
            for term in walk([condition], seen):
                if term in self.laws:
                    found += [law() for law in list(self.laws[term].values())]
        return found

    @contextmanager
    def allowing(self, steps: int) -> Iterator[None]:
        """So that one attempt does not use up all the steps."""
        spared = max(self.steps_left - steps, 0)
        self.steps_left -= spared
        try:
            yield
        finally:
            self.steps_left += spared

    def step(self) -> None:
        self.steps_left -= 1
        if self.steps_left < 0:
            raise Unmodelled("the shader is too large for the solver's budget")


class Scopes(ABC):
    """With `pins`, those symbols are constants and loops are run: its terms are then exact."""

    def __init__(self, world: World, who: int, pins: Pins | None = None) -> None:
        self.world, self.code, self.who, self.pins = world, world.code, who, pins
        self.start = self._run(world.entry)
        #: The pinned symbols that were read, with their values.
        self.consulted: dict[Term, int] = {}

    @abstractmethod
    def value(self, value: int, component: int, scope: Scope) -> Term: ...

    @abstractmethod
    def opaque(self, value: int, component: int, scope: Scope, kind: Kind = Kind.UNKNOWN) -> Term:
        """A symbol for a value that is not followed."""

    @abstractmethod
    def last_iteration(self, loop: int, outer: Scope) -> Scope: ...

    @abstractmethod
    def any_iteration(self, loop: int, outer: Scope) -> Scope: ...

    def at(self, calls: tuple[int, ...], point: int) -> Scope:
        """At `point`, by way of `calls`, on any iteration of each loop."""
        scope = self.start
        for each in (*calls, point):
            for loop in self.code.nest(self.code.block_of(each)):
                scope = self.any_iteration(loop, scope)
            if each != point:
                scope = self.enter(each, scope)
        return scope

    def enter(self, call: int, scope: Scope) -> Scope:
        callee = self.code.row("call", call)[1]
        if call in scope.calls:
            raise Unmodelled("a function calls itself")
        return scope.once(("call", call), lambda: self._run(callee, call, scope))

    def settle(self, scope: Scope, block: int) -> Scope:
        """The scope in which `block` last ran, as seen from `scope`."""
        loops = self.code.nest(block)
        while scope.loops != loops[: len(scope.loops)]:
            scope = scope.outer
        for loop in loops[len(scope.loops) :]:
            scope = self.last_iteration(loop, scope)
        return scope

    def symbol(
        self,
        of: Symbol,
        width: int = 32,
        args: tuple[Term, ...] = (),
        low: int = 0,
        high: int | None = None,
        label: tuple[str, str] | None = None,
    ) -> Term:
        made = symbol(of, width, args, low, high)
        if label:
            self.world.labels.setdefault(made, label)
        if self.pins is None or not all(arg.is_constant for arg in args):
            return made
        pinned = self.pins.get((of, tuple(arg.low for arg in args)))
        if pinned is None and of.kind is Kind.ID:
            pinned = low
        if pinned is None or made.is_constant:
            return made
        self.consulted[made] = pinned
        return constant(pinned, width)

    def _run(self, function: int, call: int = 0, caller: Scope | None = None) -> Scope:
        if self.code.is_marked(function, "irregular"):
            raise Unmodelled("a function has a cycle that is no loop")
        return Scope(function, call, caller)
