"""The conditions under which an invocation gets to a block."""

from ..code import between
from ..terms.term import FALSE, TRUE, Term, all_of, any_of
from .scopes import Scope, Scopes


class Paths(Scopes):
    def reaches(self, point: int, scope: Scope) -> Term:
        """The invocation runs `point`, on the iterations of `scope`."""
        block = self.code.block_of(point)
        scope = self.settle(scope, block)
        return self.enters(block, scope) & self._survives(block, point, scope)

    def enters(self, block: int, scope: Scope) -> Term:
        """It gets to the start of `block`. For a loop, `scope` may be the one around it."""

        def make() -> Term:
            if scope.loops:
                top, before = (
                    scope.loops[-1],
                    self.enters(scope.loops[-1], scope.outer) & scope.runs,
                )
            else:
                top = self.code.row("function", scope.function)[2]
                before = self.reaches(scope.call, scope.caller) if scope.caller else TRUE
            return FALSE if before is FALSE else before & self._path(top, block, scope)

        return scope.once(("enters", block), make)

    def ways_into(self, block: int, scope: Scope) -> list[tuple[Term, int]]:
        """Each block from which control may go forward to `block`, and when it does."""
        return self._ways(self.code.anchor(block), self.code.predecessors(block), block, scope)

    def ways_round(self, scope: Scope) -> list[tuple[Term, int]]:
        """The same for the back edges of its loop."""
        loop = scope.loops[-1]
        return self._ways(loop, self.code.predecessors(loop, back=True), loop, scope)

    def ways_out(self, scope: Scope) -> list[tuple[Term, int]]:
        """The same for the returns of its function."""
        entry = self.code.row("function", scope.function)[2]
        return self._ways(entry, self.code.returns(scope.function), 0, scope)

    def goes_round(self, scope: Scope) -> Term:
        """An iteration that runs is followed by another."""
        return any_of(condition for condition, _ in self.ways_round(scope))

    def _ways(
        self, top: int, sources: list[int], target: int, scope: Scope
    ) -> list[tuple[Term, int]]:
        def way(source: int) -> Term:
            path = self._path(top, source, scope)
            return FALSE if path is FALSE else path & self._takes(source, target, scope)

        def make() -> list[tuple[Term, int]]:
            ways = [(way(source), source) for source in sources]
            return [one for one in ways if one[0] is not FALSE]

        return scope.once(("ways", top, target), make)

    def _path(self, top: int, block: int, scope: Scope) -> Term:
        """From `top`, which dominates it, control gets to `block`."""
        if not self.code.is_reachable(block):
            return FALSE
        steps = []
        while block > top:
            steps.append(block)
            block = self.code.anchor(block)
        # From the top down, so that nothing is worked out for code that does not run.
        return all_of(self._from_anchor(step, scope) for step in reversed(steps))

    def _from_anchor(self, block: int, scope: Scope) -> Term:
        def make() -> Term:
            self.world.step()
            may_end = between(self.code.ending_calls, anchor, block)
            if not may_end and self.code.follows_anchor(block):
                return TRUE
            return any_of(condition for condition, _ in self.ways_into(block, scope))

        anchor = self.code.anchor(block)
        scope = self.around(block, scope)
        return scope.once(("from", block), make)

    def around(self, block: int, scope: Scope) -> Scope:
        """The scope from which `block` is entered."""
        if not self.code.loop_end(block):
            return self.settle(scope, block)
        loops = self.code.nest(block)[:-1]
        return self.settle(scope, loops[-1] if loops else 0)

    def _takes(self, source: int, target: int, scope: Scope) -> Term:
        scope = self.settle(scope, source)
        survives = self._survives(source, self.code.end(source), scope)
        if branch := self.code.row("branch", source):
            _, condition, if_true, if_false = branch
            holds = TRUE if if_true == if_false else ~self.value(condition, 0, scope).equals(0)
            return survives & (holds if target == if_true else ~holds)
        if switch := self.code.row("switch", source):
            selector, cases = self.value(switch[1], 0, scope), self.code.rows("switch_case", source)
            if target == switch[2]:
                return survives & ~any_of(selector.equals(c[1]) for c in cases if c[2] != target)
            return survives & any_of(selector.equals(c[1]) for c in cases if c[2] == target)
        return survives

    def _survives(self, block: int, point: int, scope: Scope) -> Term:
        """The calls in `block` before `point` return."""
        calls = between(self.code.ending_calls, block, point)
        return all_of(
            any_of(way for way, _ in self.ways_out(self.enter(call, scope))) for call in calls
        )
