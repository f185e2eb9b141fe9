"""The term for a component of a value, through copies, loads, phis and calls."""

from ..code import Instruction
from ..terms.lowering import DIVISIONS, lowering, resized
from ..terms.term import TRUE, Kind, Symbol, Term, all_of, any_of, apply, choose, constant, select
from .inputs import Inputs
from .scopes import Scope

#: Operations that are followed back from one value, so that Python's stack is enough.
_DEEPEST = 600
#: Components of operands that an operation which is not modelled may be a function of.
_MOST_ARGUMENTS = 40


class Invocation(Inputs):
    _depth = 0

    def value(self, value: int, component: int, scope: Scope) -> Term:
        code = self.code
        if known := code.component("solver.known", value, component):
            return constant(known[0], self.width(value, component))
        source = code.component("solver.source", value, component)
        if source and not code.row("solver.sixteen_bits", value):
            return self.value(source[0], source[1], scope)
        instruction = code.instruction(value)
        scope = self.settle(scope, instruction.block)

        def make() -> Term:
            self.world.step()
            if self._depth > _DEEPEST:
                return self.opaque(value, component, scope)
            self._depth += 1
            try:
                if source:
                    made: Term | None = self.value(source[0], source[1], scope)
                else:
                    made = self._computed(instruction, component, scope)
            finally:
                self._depth -= 1
            if made and code.row("solver.sixteen_bits", value) and made.width == 32:
                bias = 32768 * (code.type_of(value).scalar == "int")
                fits = (made + bias).below(32768 + bias)
                return self._if_defined(fits, made, value, component, scope)
            return made or self.opaque(value, component, scope)

        return scope.once((value, component), make)

    def opaque(self, value: int, component: int, scope: Scope, kind: Kind = Kind.UNKNOWN) -> Term:
        across = self.same_across(value, component)
        args = (*scope.iterations, self.subgroup) if across == "subgroup" else scope.iterations
        of = Symbol(kind, (scope.calls, value, component), 0 if across else self.who)
        made = self.symbol(of, self.width(value, component), args)
        self.world.origins[made] = value, scope
        return made

    def same_across(self, id_: int, component: int = 0) -> str:
        """The scope in which a value is uniform, or a block runs as one, if there is one."""
        found = self.code.component("solver.same_across", id_, component) if self.size else ()
        return str(found[0]) if found else ""

    def _computed(self, instruction: Instruction, component: int, scope: Scope) -> Term | None:
        code, value = self.code, instruction.id
        match instruction.class_:
            case "phi" if code.loop_end(instruction.block):
                return self.carried(value, component, scope)
            case "phi":
                ways = self.ways_into(instruction.block, scope)
                return self.merged(value, component, ways, scope)
            case "implied":
                return self._implied(instruction, component, scope)
            case "parameter" if scope.caller:
                given = code.component("argument", scope.call, value)
                return self.value(given[0], component, scope.caller) if given else None
            case "call" if code.row("call", value):
                return self._returned(component, self.enter(value, scope))
            case "subgroup":
                return self._across_lanes(value, component, scope)
        if load := code.row("load", value):
            is_whole = code.type_of(value).is_flat or code.type_of(value).kind == "opaque"
            return self.loaded(value, load[1], component, scope) if is_whole else None
        if code.row("image_operation", value)[1:] in (("sample",), ("fetch",), ("read",)):
            return self.opaque(value, component, scope, Kind.DATA)
        if instruction.class_ in ("pure", "may_trap"):
            return self._operation(instruction, component, scope)
        return None

    def _implied(self, instruction: Instruction, component: int, scope: Scope) -> Term | None:
        cell = self.code.row("solver.implied", instruction.id)[3]
        if not self.code.type(instruction.type).is_flat:
            return None
        if instruction.op == "entry":
            return self.at_entry(cell, component, scope)
        for _, point, _ in self.code.rows("solver.changes", instruction.id, 2):
            if self.code.row("call", point):
                return self.after_call(point, cell, component, scope)
        return None

    def _returned(self, component: int, inner: Scope) -> Term | None:
        ways = [(way, self.code.operands(self.code.end(at))) for way, at in self.ways_out(inner)]
        if not ways or not all(given for _, given in ways):
            return None
        return choose([(way, self.value(given[0], component, inner)) for way, given in ways])

    def _across_lanes(self, value: int, component: int, scope: Scope) -> Term | None:
        if not self.size or self.code.row("subgroup_operation", value)[1:2] != ("elect",):
            return None
        if self.same_across(self.code.block_of(value)):
            return self.lane.equals(0)
        of = Symbol(Kind.UNKNOWN, ("elected", scope.calls, value))
        return self.lane.equals(self.symbol(of, 32, (*scope.iterations, self.subgroup), high=127))

    def _operation(self, instruction: Instruction, component: int, scope: Scope) -> Term | None:
        code, value, op = self.code, instruction.id, instruction.op
        operands, width = code.operands(value), self.width(value, component)
        types = [code.type_of(operand) for operand in operands]
        if not operands or not all(type_.is_flat for type_ in (code.type_of(value), *types)):
            return None

        def whole(at: int) -> list[Term]:
            return [self.value(operands[at], each, scope) for each in range(types[at].components)]

        if op == "bitcast" and types[0].width == width:
            op = "copy"
        if lower := lowering(op):
            at = [component if type_.components > 1 else 0 for type_ in types]
            args = [self.value(*pair, scope) for pair in zip(operands, at, strict=True)]
            made, is_defined = lower(args, width)
            if op in DIVISIONS and self.pins is not None:
                is_defined &= ~args[1].equals(0)
            return self._if_defined(is_defined, made, value, component, scope)
        if op in ("all", "any"):
            return (all_of if op == "all" else any_of)(whole(0))
        if op == "bitcast" and types[0].width > width:
            wide = self.value(operands[0], component * width // types[0].width, scope)
            return resized(apply("ushr", wide, wide.like(component * width % wide.width)), width)
        if op == "vector_extract_dynamic":
            index = self.value(operands[1], 0, scope)
            return choose([(index.equals(at), part) for at, part in enumerate(whole(0))])
        if op == "umul_extended" and code.type_of(value).components == 2:
            high_or_low = lowering("umul_high" if component else "imul")
            return high_or_low and high_or_low([*whole(0), *whole(1)], width).value
        if sum(type_.components for type_ in types) > _MOST_ARGUMENTS:
            return None
        name = op, instruction.type, code.row("modifiers", value)[1:], component
        args = [part for at in range(len(operands)) for part in whole(at)]
        # Some of NIR's pure operations depend on the lane.
        owner = 0 if self.same_across(value, component) == "workgroup" else self.who
        return self.symbol(Symbol(Kind.DERIVED, name, owner), width, tuple(args))

    def _if_defined(
        self, condition: Term, made: Term, value: int, component: int, scope: Scope
    ) -> Term:
        if condition is TRUE:
            return made
        of = Symbol(Kind.UNKNOWN, ("undefined", scope.calls, value, component), self.who)
        anything = self.symbol(of, made.width, scope.iterations)
        self.world.wishes[anything] = condition
        return select(condition, made, anything)
