"""When something unwritten takes the flows of `rules/checks/unwritten/`, and comes to matter."""

from collections.abc import Iterator
from typing import NamedTuple, cast

from ...ir_export.facts import LOCAL_BITS, LOCAL_MASK
from .history import START, History
from .running.invocation import Invocation
from .running.scopes import Role, Scope
from .terms.lowering import is_nan, resized
from .terms.term import FALSE, TRUE, Kind, Term, all_of, any_of, choose, constant, select, walk

FLOWS = "lint.asked_flow"
#: Iterations that are worked out one by one without pins, and that the stack holds at once.
_FEW, _STRIDE = 8, 16
#: Nodes that are followed on from a use. What gets further is taken to matter.
_MOST_ONWARD = 100


class _Flow(NamedTuple):
    node: int
    at: int
    source: int
    from_: int
    how: str
    via: int


class Unwritten:
    def __init__(self, invocation: Invocation, origin: int) -> None:
        self._run, self._code, self._origin = invocation, invocation.code, origin
        demotes = [row[0] for row in self._code.facts.get("effect", ()) if row[1] == "demote"]
        self._demotes = History(invocation, demotes) if demotes else None
        self._onward: dict[tuple[int, int, Scope], Term] = {}

    def is_used(self, user: int, node: int, at: int, scope: Scope) -> Term:
        """`user` runs in `scope`, finds `at` in `node` unwritten, and that makes a difference."""
        if (unwritten := self._lacks(node, at, scope)) is FALSE:
            return FALSE
        if (reaches := self._run.reaches(user, scope)) is FALSE:
            return FALSE
        uses = (flow for flow in self._flows_from(node, at) if flow.node == user)
        claim = reaches & unwritten & any_of(self._matters(use, scope, reaches) for use in uses)
        return claim & all_of(map(self._is_number, walk([claim])))

    def _is_number(self, term: Term) -> Term:
        """No author expects `x > 0` and `x <= 0` both to fail, so no float is taken to be NaN."""
        world, code = self._run.world, self._code
        if term in world.origins:
            scalar = code.type_of(world.origins[term][0]).scalar
        elif term.symbol and term.symbol.kind is Kind.DERIVED:
            scalar = code.type(cast("tuple[str, int]", term.symbol.name)[1]).scalar
        else:
            scalar = world.labels.get(term, ("", ""))[1]
        return ~is_nan(term) if scalar == "float" else TRUE

    # ---- Back to where nothing was written

    def _lacks(self, node: int, at: int, scope: Scope) -> Term:
        flows = [flow for flow in self._flows(node, 0) if flow.at == at and flow.how != "sink"]
        if not flows:
            return TRUE
        if flows[0].how == "source":
            is_output = self._code.row("variable", self._origin)[2:3] == ("output",)
            return TRUE if is_output or flows[0].via == self._origin else FALSE
        if (loop := self._writing_loop(node, at)) and loop not in scope.loops:
            first = self._first_round(loop, scope)
            return ~self._run.goes_round(first) & self._lacks(node, at, first)
        scope = self._run.settle(scope, self._block(node))
        return scope.once((FLOWS, self._origin, node, at), lambda: self._taken(flows, scope))

    def _taken(self, flows: list[_Flow], scope: Scope) -> Term:
        run, node = self._run, flows[0].node
        run.world.step()
        match flows[0].how:
            case "edge" if self._code.loop_end(self._block(node)):
                return self._carried(flows, scope)
            case "edge" if all(self._is_spent(flow, scope) for flow in flows):
                return FALSE
            case "edge":
                return self._merged(flows, run.ways_into(self._block(node), scope), scope)
            case "return":
                inner = run.enter(_point(node), scope)
                return self._merged(flows, run.ways_out(inner), inner)
            case "call":
                return self._merged(flows, [(TRUE, scope.call)], scope.caller or scope)
        copies = (flow for flow in flows if flow.how in ("move", "load", "if", "unless"))
        return any_of(
            self._lets_through(flow, scope) & self._lacks(flow.source, flow.from_, scope)
            for flow in copies
        )

    def _merged(self, flows: list[_Flow], ways: list[tuple[Term, int]], scope: Scope) -> Term:
        def by(via: int) -> Term:
            return any_of(self._lacks(f.source, f.from_, scope) for f in flows if f.via == via)

        return choose([(way, by(via)) for way, via in ways]) if ways else FALSE

    def _carried(self, flows: list[_Flow], scope: Scope) -> Term:
        run, loop, iteration = self._run, scope.loops[-1], scope.iterations[-1]

        def on(number: int) -> Term:
            return self._lacks(flows[0].node, flows[0].at, run.numbered(loop, scope.outer, number))

        def after_previous() -> Term:
            previous = run.previous(scope)
            return self._merged(flows, run.ways_round(previous), previous)

        if not iteration.high:
            return self._merged(flows, run.ways_into(loop, scope.outer), scope.outer)
        if iteration.is_constant and (run.pins is not None or iteration.low <= _FEW):
            on(max(iteration.low - _STRIDE, 0))
            return after_previous()
        if iteration.high <= _FEW:
            return choose([(iteration.equals(n), on(n)) for n in range(iteration.high + 1)])
        # The iterations between the first and the one before this are taken to change nothing.
        later = after_previous() if scope.role is Role.MAIN else on(1)
        return select(iteration.equals(0), on(0), later)

    def _writing_loop(self, node: int, at: int) -> int:
        """The loop at whose header `node` stands, if each round writes it."""
        flows = [flow for flow in self._flows(node, 0) if flow.at == at]
        if not flows or not self._code.loop_end(loop := self._block(node)):
            return 0
        return loop if all(flow.how == "edge" and flow.via < loop for flow in flows) else 0

    def _first_round(self, loop: int, scope: Scope) -> Scope:
        return self._run.around(loop, scope).within(loop, constant(0), TRUE)

    def _is_spent(self, flow: _Flow, scope: Scope) -> bool:
        """It leaves such a loop by a test that the first round passes."""
        loop, branch = (
            self._writing_loop(flow.source, flow.from_),
            self._code.row("branch", flow.via),
        )
        if (
            not loop
            or not branch
            or loop in scope.loops
            or self._code.nest(flow.via)[-1:] != (loop,)
        ):
            return False
        holds = self._run.value(branch[1], 0, self._first_round(loop, scope))
        return holds.is_constant and branch[2 if holds.low else 3] != self._block(flow.node)

    def _lets_through(self, flow: _Flow, scope: Scope) -> Term:
        if flow.how == "load":
            return self._start(flow.via, scope).equals(flow.from_ - flow.at)
        if flow.how not in ("if", "unless", "and", "or"):
            return TRUE
        at = flow.at if self._code.type_of(flow.via).components > 1 else 0
        holds = ~self._run.value(flow.via, at, scope).equals(0)
        return holds if flow.how in ("if", "and") else ~holds

    def _start(self, deref: int, scope: Scope) -> Term:
        """The slot at which `deref` starts."""
        code = self._code
        row = code.row("deref_member", deref) or code.row("deref_index", deref)
        if not row:
            return constant(0)
        start, whole = self._start(row[1], scope), code.type(code.deref_type(row[1]))
        if whole.kind == "array" and not whole.is_flat:
            return start
        if code.row("deref_member", deref):
            return start + int(row[3])
        index = resized(self._run.value(row[2], 0, scope), 32, "sconvert")
        return start + index * code.type(row[3]).components

    # ---- On to where it matters

    def _matters(self, flow: _Flow, scope: Scope, given: Term) -> Term:
        """What takes `flow` changes what the shader does, if `given` holds."""
        run, block = self._run, self._block(flow.node)
        if flow.how == "call":
            scope = self._within(scope, self._code.block_of(flow.via))
            passes, scope = run.reaches(flow.via, scope), run.enter(flow.via, scope)
        elif flow.how == "return":
            if not scope.caller or scope.call != _point(flow.node):
                return FALSE
            passes, scope = run.reaches(flow.via, scope), scope.caller
        elif flow.how == "edge" and flow.via >= block:
            return TRUE
        elif flow.how == "edge":
            ways = run.ways_into(block, run.around(block, scope))
            passes = any_of(way for way, source in ways if source == flow.via)
            scope = self._within(scope, block)
        elif flow.how == "sink":
            scope = self._within(scope, block)
            reaches = run.reaches(flow.node, scope)
            return (TRUE if reaches is given else reaches) & self._counts(flow.node, scope)
        else:
            scope = self._within(scope, block)
            # If both operands of `and` or `or` are in doubt, neither shields the other.
            is_shielded = flow.how not in ("and", "or") or not self._flows(flow.via, 3)
            passes = self._lets_through(flow, scope) if is_shielded else TRUE
        if passes is FALSE or len(self._onward) > _MOST_ONWARD:
            return passes
        key = flow.node, flow.at, scope
        if key not in self._onward:
            self._onward[key] = TRUE
            onward = self._flows_from(flow.node, flow.at)
            self._onward[key] = any_of(self._matters(each, scope, given) for each in onward)
        return passes & self._onward[key]

    def _counts(self, point: int, scope: Scope) -> Term:
        """The invocation has not become a helper, whose results are thrown away."""
        return self._demotes.latest(point, scope).get(START, FALSE) if self._demotes else TRUE

    def _within(self, scope: Scope, block: int) -> Scope:
        """A scope in which `block` may run after `scope`."""
        loops = self._code.nest(block)
        while scope.loops != loops[: len(scope.loops)]:
            scope = scope.outer
        for loop in loops[len(scope.loops) :]:
            scope = self._run.any_iteration(loop, scope)
        return scope

    # ---- The flows

    def _flows(self, node: int, column: int) -> list[_Flow]:
        def make() -> list[_Flow]:
            rows = self._code.rows(FLOWS, node, column)
            return list(dict.fromkeys(_Flow(row[0], *row[2:]) for row in rows))

        return self._run.start.once((FLOWS, node, column), make)

    def _flows_from(self, node: int, at: int) -> Iterator[_Flow]:
        """Sinks first, since one that is certain spares the rest."""
        flows = (flow for flow in self._flows(node, 3) if flow.from_ == at)
        return iter(sorted(flows, key=lambda flow: flow.how != "sink"))

    def _block(self, node: int) -> int:
        point = _point(node)
        if function := self._code.row("function", point):
            return int(function[2])
        return self._code.instruction(point).block or self._code.block_of(point)


def _point(node: int) -> int:
    return node & ~(LOCAL_MASK << LOCAL_BITS)
