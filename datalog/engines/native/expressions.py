"""Terms and comparisons as instructions."""

from collections.abc import Mapping, Sequence

from ...functors import Signature
from ...schema import Primitive
from ...syntax.tree import Call, Comparison, Constant, Term, Variable, is_constructor
from .assembler import Assembler, Label, Register, kind
from .callbacks import Functor

Scope = Mapping[str, Register]

_INTEGER = {
    "+": "ADD",
    "-": "SUBTRACT",
    "*": "MULTIPLY",
    "band": "AND",
    "bor": "OR",
    "bxor": "XOR",
    "bshl": "SHIFT_LEFT",
    "bshru": "U_SHIFT_RIGHT",
    "=": "EQUAL",
    "!=": "UNEQUAL",
}
_SIGNED = {
    "/": "DIVIDE",
    "%": "REMAINDER",
    "bshr": "SHIFT_RIGHT",
    "min": "MIN",
    "max": "MAX",
    "<": "LESS",
    "<=": "AT_MOST",
}
OPCODES: dict[Primitive, dict[str, str]] = {
    "number": _INTEGER | _SIGNED,
    "unsigned": _INTEGER | {name: f"U_{opcode}" for name, opcode in _SIGNED.items()},
    "float": {
        name: f"F_{(_INTEGER | _SIGNED)[name]}"
        for name in ("+", "-", "*", "/", "min", "max", "=", "!=", "<", "<=")
    },
    "record": {"=": "EQUAL", "!=": "UNEQUAL"},
    "symbol": {"=": "EQUAL", "!=": "UNEQUAL", "<": "TEXT_LESS", "<=": "TEXT_AT_MOST"},
}
_LOGICAL = {"land": "AND", "lor": "OR", "lxor": "XOR"}
_CONVERSIONS = ("to_number", "to_unsigned", "to_float", "to_string")


class Expressions:
    """Each method goes to `fail` where a functor has no value, or a test does not hold."""

    def __init__(self, assembler: Assembler) -> None:
        self._out = assembler

    def term(self, term: Term, scope: Scope, fail: Label) -> Register:
        if isinstance(term, Variable):
            return scope[term.name]
        if isinstance(term, Constant):
            return self._out.constant(term.value, term.primitive)
        assert isinstance(term, Call)
        operands = [self.term(argument, scope, fail) for argument in term.arguments]
        if is_constructor(term):
            return self._compute("PACK", self._out.shape(term.functor, term.operands), *operands)
        result = self._in_kernel(term, operands, fail) if operands else None
        if result is None:
            function = self._out.callback(
                Functor(Signature(term.functor, term.operands, term.primitive))
            )
            result = self.call(function, operands, term.operands, term.primitive, fail)
        return result

    def test(self, comparison: Comparison, scope: Scope, fail: Label) -> None:
        operator, primitive = comparison.operator, comparison.left.primitive
        sides = [self.term(side, scope, fail) for side in (comparison.left, comparison.right)]
        if operator.startswith(">"):
            operator, sides = operator.replace(">", "<"), sides[::-1]
        if operator in OPCODES[primitive]:
            self._out.emit(OPCODES[primitive][operator], fail, *sides)
        else:
            function = self._out.callback(Functor(Signature(operator, (primitive,) * 2)))
            self.call(function, sides, [primitive] * 2, "number", fail)

    def call(
        self,
        function: int,
        operands: Sequence[Register],
        primitives: Sequence[Primitive],
        result: Primitive,
        fail: Label,
    ) -> Register:
        target = self._out.temporary()
        pairs = (x for pair in zip(operands, map(kind, primitives), strict=True) for x in pair)
        self._out.emit("CALL", fail, target, kind(result), function, len(operands), *pairs)
        return target

    def _in_kernel(self, call: Call, operands: list[Register], fail: Label) -> Register | None:
        name, source, target = call.functor, call.arguments[0].primitive, call.primitive
        first, constant = operands[0], self._out.constant
        if opcode := OPCODES[source].get(name):
            may_fail = [fail] if name in ("/", "%") and source != "float" else []
            for operand in operands[1:]:
                first = self._compute(opcode, first, operand, fail=may_fail)
            return first
        if name in _CONVERSIONS:
            if source == target or {source, target} == {"number", "unsigned"}:
                return first
            is_widening = (source, target) == ("number", "float")
            return self._compute("TO_FLOAT", first) if is_widening else None
        if source == "symbol":
            return None
        if name in ("as", "ord"):
            return self._compute("AS_FLOAT", first) if target == "float" else first
        if name == "negate" and source == "float":
            return self._compute("F_MULTIPLY", first, constant(-1.0, "float"))
        if name in ("negate", "bnot"):
            return self._compute("SUBTRACT", constant(-(name == "bnot")), first)
        if name in (*_LOGICAL, "lnot"):
            truths = [self._compute("U_MIN", operand, constant(1)) for operand in operands]
            return self._compute(_LOGICAL.get(name, "XOR"), *[*truths, constant(1)][:2])
        return None

    def _compute(self, opcode: str, *operands: Register, fail: Sequence[Label] = ()) -> Register:
        result = self._out.temporary()
        self._out.emit(opcode, *fail, result, *operands)
        return result
