"""Where a deref leads, and what a followed variable holds across calls."""

from typing import NamedTuple

from ..code import between
from ..terms.lowering import resized
from ..terms.term import TRUE, Term, choose, constant
from .loops import Loops
from .scopes import Scope


class Step(NamedTuple):
    deref: int
    #: The type that it picks a part of.
    whole: int
    #: The member or the index.
    part: Term


class Address(NamedTuple):
    #: A variable, or a pointer that is not followed.
    root: int
    steps: tuple[Step, ...]


class Variables(Loops):
    def address(self, deref: int, scope: Scope) -> Address:
        code = self.code
        if row := code.row("deref_member", deref):
            index = constant(row[2])
        elif row := code.row("deref_index", deref):
            index = resized(self.value(row[2], 0, scope), 32, "sconvert")
        elif scope.caller and (given := self._given(deref, scope.call)):
            return self.address(given, scope.caller)
        else:
            return Address(deref, ())
        root, steps = self.address(row[1], scope)
        return Address(root, (*steps, Step(deref, code.deref_type(row[1]), index)))

    def picked(self, load: int, deref: int, component: int, scope: Scope) -> Term | None:
        """What a load with a computed index gives, from a variable that is followed."""
        root, places = self._components(deref, scope)
        if not self.code.rows("solver.followed_cell", root, 1) or not places:
            return None
        found = [(test, self.held(root, at + component, load, scope)) for test, at in places]
        known = [(test, value) for test, value in found if value]
        return choose(known) if len(known) == len(found) else None

    def at_entry(self, cell: int, component: int, scope: Scope) -> Term | None:
        """What `cell` holds when the function of `scope` is called."""
        root, at = self._start_of(cell)
        if not scope.caller or self.code.row("variable", root)[1:2] == (scope.function,):
            return None
        if given := self._given(root, scope.call):
            return self.picked(scope.call, given, at + component, scope.caller)
        return self.held(root, at + component, scope.call, scope.caller)

    def after_call(self, call: int, cell: int, component: int, scope: Scope) -> Term | None:
        root, at = self._start_of(cell)
        at += component
        if self.code.row("variable", root)[1:2] != (0,):
            lent = []
            for _, parameter, _ in self.code.rows("argument", call):
                given = self._given(parameter, call)
                start, first = self._start_of(given)
                size = self.code.type(self.code.deref_type(given)).components
                if start == root and first <= at < first + size:
                    lent.append((parameter, at - first))
            if len(lent) != 1:
                return None
            ((root, at),) = lent
        inner = self.enter(call, scope)
        ends = [(way, self.code.end(block)) for way, block in self.ways_out(inner)]
        return _all_known([(way, self.held(root, at, end, inner)) for way, end in ends])

    def held(self, root: int, component: int, point: int, scope: Scope) -> Term | None:
        """What a component of a variable holds just before `point`."""
        for cell, _, type_ in self.code.rows("solver.followed_cell", root, 1):
            first, whole = self._start_of(cell)[1], self.code.type(type_)
            if whole.is_flat and first <= component < first + whole.components:
                return self._before(cell, component - first, point, scope)
        return None

    def _before(self, cell: int, component: int, point: int, scope: Scope) -> Term | None:
        self.world.step()
        code, block = self.code, self.code.block_of(point)
        changes = {row[1]: row[2] for row in code.rows("solver.changes", cell)}
        points, scope = list(changes), self.settle(scope, block)
        if earlier := between(points, block, point):
            if code.row("call", earlier[-1]):
                return self.after_call(earlier[-1], cell, component, scope)
            return self.value(changes[earlier[-1]], component, scope)
        # Up the dominator tree, past all that leaves the cell alone.
        while not between(points, block, code.loop_end(block) + 1):
            if not (anchor := code.anchor(block)):
                return self.at_entry(cell, component, scope)
            if between(points, anchor, block):
                return self._joined(cell, component, block, self.around(block, scope))
            block = anchor
        phis = (
            row[0] for row in code.rows("solver.implied", block, 1) if row[2:4] == ("phi", cell)
        )
        return next((self.value(phi, component, scope) for phi in phis), None)

    def _joined(self, cell: int, component: int, block: int, scope: Scope) -> Term | None:
        def make() -> Term | None:
            ends = [(way, self.code.end(source)) for way, source in self.ways_into(block, scope)]
            return _all_known([(way, self._before(cell, component, at, scope)) for way, at in ends])

        return scope.once(("held", cell, component, block), make)

    def _given(self, parameter: int, call: int) -> int:
        """The deref that `call` passes for it, or 0."""
        values = (row[2] for row in self.code.rows("argument", call) if row[1] == parameter)
        return int((self.code.row("points_to", next(values, 0)) or (0, 0))[1])

    def _start_of(self, deref: int) -> tuple[int, int]:
        """Its root and its first component there, if it has no computed index."""
        at = 0
        while row := self.code.row("deref_member", deref):
            deref, at = row[1], at + row[3]
        return deref, at

    def _components(self, deref: int, scope: Scope) -> tuple[int, list[tuple[Term, int]]]:
        """Its root, and each component at which it may start there, with the condition."""
        deref, at = self._start_of(deref)
        if not (row := self.code.row("deref_index", deref)):
            return deref, [(TRUE, at)]
        root, starts = self._components(row[1], scope)
        whole = self.code.type(self.code.deref_type(row[1]))
        if not whole.is_flat or not self.code.rows("solver.followed_cell", root, 1):
            return root, []
        index, size = self.value(row[2], 0, scope), whole.components // whole.length
        return root, [
            (test & index.equals(position), start + position * size + at)
            for test, start in starts
            for position in range(index.low, min(index.high + 1, whole.length))
        ]


def _all_known(alternatives: list[tuple[Term, Term | None]]) -> Term | None:
    known = [(condition, value) for condition, value in alternatives if value]
    return choose(known) if known and len(known) == len(alternatives) else None
