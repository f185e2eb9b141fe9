"""z3 terms for values, as far back as a proof looks. What lies behind that is free."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import z3

from ..code import Code
from ..terms import operations
from ..terms.operations import Bits
from . import floats

#: Where these are not defined, neither is what the shader does. Elsewhere only the result is not.
_TRAPPING = ("udiv", "umod", "sdiv", "f2s", "f2u")
_REMAINDERS = ("srem", "smod")
_OF_THE_APPLICATION = ("input", "uniform", "buffer", "workgroup")

#: The terms of an operand's components, each made when it is asked for.
Components = Callable[[int], Bits]


class Operand(NamedTuple):
    component: Components
    count_: int


class Result(NamedTuple):
    term: Bits
    is_defined: Bits
    #: The shader's behaviour is defined, whether or not the result is.
    is_safe: Bits


class Leaf(NamedTuple):
    value: int
    component: int
    term: Bits


@lru_cache(maxsize=1)
def _context_of(code: Code) -> Any:
    """To make one takes longer than most proofs."""
    return z3.Context()


class Values:
    def __init__(
        self,
        code: Code,
        controls: floats.Controls,
        looks_into: Callable[[int, int], bool],
        is_precise: bool,
    ) -> None:
        """`looks_into` is given a value, and how many operations lie above it."""
        self._is_precise = is_precise
        self._code, self._controls, self._looks_into = code, controls, looks_into
        self.context = _context_of(code)
        self._terms: dict[tuple[int, int], Bits] = {}
        self._functions: dict[object, Any] = {}
        self.leaves: list[Leaf] = []
        #: What holds since the shader has come this far.
        self.known: list[Bits] = []
        #: Ops that are taken for arbitrary functions of their operands.
        self.unmodelled: list[str] = []

    def term(self, value: int, component: int, depth: int = 0) -> Bits:
        value, component = self.origin(value, component)
        if self._is_undefined(value):
            return self._leaf(value, component)
        if (value, component) not in self._terms:
            self._terms[value, component] = self._term(value, component, depth)
        return self._terms[value, component]

    def origin(self, value: int, component: int) -> tuple[int, int]:
        code = self._code
        value, component = code.component("copy_source", value, component) or (value, component)
        return value, component

    def _term(self, value: int, component: int, depth: int) -> Bits:
        code = self._code
        if known := code.component("constant", value, component):
            return z3.BitVecVal(known[0], self._width(value, component), self.context)
        if self._is_operation(value, depth) and self._looks_into(value, depth):
            made = self.computed(value, component, depth)
            self.known.append(made.is_safe)
            return made.term
        first = (code.row("equal_value", value) or (value, value))[1]
        if (first, ~component) not in self._terms:
            self._terms[first, ~component] = self._leaf(value, component)
        return self._terms[first, ~component]

    def _leaf(self, value: int, component: int) -> Bits:
        term = z3.BitVec(f"v{len(self.leaves)}", self._width(value, component), self.context)
        self.leaves.append(Leaf(value, component, term))
        return term

    def _width(self, value: int, component: int) -> int:
        return self._code.scalar_in(self._code.instruction(value).type, component).width or 64

    def _is_undefined(self, value: int) -> bool:
        """It may be another number at each use."""
        code = self._code
        return code.instruction(value).class_ == "undef" or bool(code.row("undefined_value", value))

    def _is_operation(self, value: int, depth: int) -> bool:
        code = self._code
        types = map(code.type_of, (value, *code.operands(value)))
        return (
            code.instruction(value).class_ in ("pure", "may_trap")
            and bool(code.operands(value))
            and all(type_.width and type_.is_flat for type_ in types)
            and not (depth and self._is_loose(value))
        )

    def _is_loose(self, value: int) -> bool:
        """A driver has more leave in computing it than in the value that is replaced."""
        code = self._code
        may_fuse = code.type_of(value).scalar == "float" and floats.rounds(
            code.instruction(value).op
        )
        return (
            code.is_marked(value, "relaxed_precision")
            or "FPFastMathMode" in str(code.row("modifiers", value))
            or (self._is_precise and may_fuse and not code.is_marked(value, "no_contraction"))
        )

    def computed(self, value: int, component: int, depth: int) -> Result:
        code = self._code

        def operand(source: int) -> Operand:
            return Operand(
                lambda at: self.term(source, at, depth + 1), code.type_of(source).components
            )

        operands, type_ = list(map(operand, code.operands(value))), code.type_of(value)
        op = code.instruction(value).op
        if not self.knows(op):  # Its literals and its type may bear on it.
            op = f"{op} {type_.id} {code.row('modifiers', value)[1:]}"
        return self.applied(op, operands, type_.width, component)

    def defined_term(self, value: int, component: int) -> tuple[Bits, Bits]:
        """With the condition under which its last operation defines it."""
        source, at = self.origin(value, component)
        if self._is_operation(source, 0) and not self._code.component("constant", source, at):
            return self.computed(source, at, 0)[:2]
        return self.term(source, at), z3.BoolVal(True, self.context)

    @staticmethod
    def knows(op: str) -> bool:
        return operations.knows(op) or floats.knows(op)

    def applied(self, op: str, operands: Sequence[Operand], width: int, component: int) -> Result:
        always = z3.BoolVal(True, self.context)
        if op == "bitcast":
            return Result(_regrouped(operands[0], width, component), always, always)
        if not self.knows(op):
            self.unmodelled.append(op.partition(" ")[0])
            every = [one.component(at) for one in operands for at in range(one.count_)]
            return Result(self._arbitrary((op, component), every, width), always, always)
        terms = [one.component(component if one.count_ > 1 else 0) for one in operands]
        if floats.knows(op):
            made = floats.result(op, terms, width, self._controls)
            is_defined = floats.is_defined(op, terms, width)
        else:
            made, is_defined = operations.result(op, terms, width), operations.is_defined(op, terms)
        if z3.is_true(z3.simplify(is_defined)):
            return Result(made, always, always)
        is_safe = is_defined if op in _TRAPPING else always
        if op in _REMAINDERS:  # Whether negative operands are allowed is up to the device.
            is_safe = operations.is_defined("sdiv", terms)
            is_defined = z3.Or(is_defined, z3.And(is_safe, z3.Bool("maintenance8", self.context)))
        return Result(
            z3.If(is_defined, made, self._arbitrary(op, terms, width)), is_defined, is_safe
        )

    def _arbitrary(self, name: object, terms: list[Bits], width: int) -> Bits:
        key = name, width, *(term.size() for term in terms)
        if key not in self._functions:
            sorts = *(term.sort() for term in terms), z3.BitVecSort(width, self.context)
            self._functions[key] = z3.Function(f"f{len(self._functions)}", *sorts)
        return self._functions[key](*terms)

    def guards(self, value: int, most: int) -> Iterator[Bits]:
        """The conditions of the nearest branches that lead to `value`."""
        code, block = self._code, self._code.instruction(value).block
        while most and (parent := (code.row("dominator_tree", block) or (0, 0))[1]):
            branch = code.row("branch", parent)
            if branch and branch[2] != branch[3] and code.predecessors(block) == [parent]:
                yield self.term(branch[1], 0, 1) == int(block == branch[2])
                most -= 1
            block = parent

    def bounds(self) -> Iterator[Bits]:
        """What the rules have proved of the values so far."""
        for (value, component), term in self._terms.items():
            if bounds := self._code.component("value_range", value, component):
                low, high, least, greatest = bounds
                yield z3.And(term >= low, term <= high, z3.UGE(term, least), z3.ULE(term, greatest))
            if bits := self._code.component("known_bits", value, component):
                yield term & (bits[0] | bits[1]) == bits[1]

    def is_input(self, value: int) -> bool:
        """Whether it is known that the value may be anything."""
        code, made = self._code, self._code.instruction(value)
        if load := code.row("load", value):
            variable = code.row("variable", code.row("deref", load[1])[1])
            return not variable or variable[2] in _OF_THE_APPLICATION
        return made.class_ == "specialization" or made.op.startswith(("image_", "atomic_"))


def _regrouped(operand: Operand, width: int, component: int) -> Bits:
    """Lower components hold lower bits."""
    if (first := operand.component(min(component, operand.count_ - 1))).size() == width:
        return first
    parts = [operand.component(at) for at in reversed(range(operand.count_))]
    whole = z3.Concat(parts) if len(parts) > 1 else parts[0]
    return z3.Extract((component + 1) * width - 1, component * width, whole)
