"""Terms and comparisons as SQL expressions."""

from collections.abc import Mapping

from ...functors import Signature
from ...schema import Primitive, Value
from ...syntax.tree import Call, Comparison, Constant, Term, Variable
from .records import NIL

# On overflow SQLite goes on in floating point, so one test covers a whole tree of these.
_OVERFLOWING = ("+", "-", "*", "negate")
# After a single operation, that float is out of this range, which is quicker to test than its type.
_IN_RANGE = f"BETWEEN {1 - 2**63} AND {2**63 - 1}"

_INTEGER_TEMPLATES = {
    "band": "({0} & {1})",
    "bor": "({0} | {1})",
    "bxor": "(({0} | {1}) - ({0} & {1}))",
    "bnot": "(~{0})",
    "bshl": "({0} << ({1} & 63))",
    "bshru": "(({0} >> ({1} & 63)) & ~(-1 << (64 - ({1} & 63))))",
    "land": "({0} AND {1})",
    "lor": "({0} OR {1})",
    "lxor": "((NOT {0}) <> (NOT {1}))",
    "lnot": "(NOT {0})",
    **dict.fromkeys(("as", "ord", "to_number", "to_unsigned"), "{0}"),
}
_TEMPLATES: dict[Primitive, dict[str, str]] = {
    "number": {
        **_INTEGER_TEMPLATES,
        "%": "({0} % {1})",
        "bshr": "({0} >> ({1} & 63))",
        "to_string": "CAST({0} AS TEXT)",
        "to_float": "CAST({0} AS REAL)",
    },
    "unsigned": {**_INTEGER_TEMPLATES, "bshr": _INTEGER_TEMPLATES["bshru"]},
    "float": {},
    "record": {},
    "symbol": {"strlen": "length(CAST({0} AS BLOB))", "to_string": "{0}"},
}


class Expressions:
    """Writes expressions, and notes the Python functions that they call."""

    def __init__(self) -> None:
        self.functions: dict[Signature, str] = {}

    def call(self, signature: Signature, *arguments: str) -> str:
        """A call of a Python function."""
        name = self.functions.setdefault(signature, f"f{len(self.functions)}")
        return f"{name}({', '.join(arguments)})"

    def function(
        self, name: str, operand: Primitive, result: Primitive | None, *arguments: str
    ) -> str:
        """The same, for operands of one type."""
        return self.call(Signature(name, (operand,) * len(arguments), result), *arguments)

    def constant(self, value: Value) -> str:
        if isinstance(value, str):
            return "'" + value.replace("'", "''") + "'"
        if isinstance(value, float) and not (value.is_integer() and abs(value) < 2**53):
            # SQLite does not always round a decimal to the nearest double.
            return self.function("to_float", "symbol", "float", f"'{value!r}'")
        return f"({value})" if str(value).startswith("-") else str(value)

    def term(self, term: Term, values: Mapping[str, str]) -> str:
        """`values` has the SQL for each variable."""
        if isinstance(term, Variable):
            return values[term.name]
        if isinstance(term, Constant):
            return self.constant(NIL if term.primitive == "record" else term.value)
        assert isinstance(term, Call)
        if _may_overflow(term):
            fast, exact = self._arithmetic(term, values)
            if not any(isinstance(a, Call) and _may_overflow(a) for a in term.arguments):
                return f"CASE WHEN {fast} {_IN_RANGE} THEN {fast} ELSE {exact} END"
            return f"CASE typeof({fast}) WHEN 'integer' THEN {fast} ELSE {exact} END"
        return self._call(term, [self.term(argument, values) for argument in term.arguments])

    def _arithmetic(self, term: Term, values: Mapping[str, str]) -> tuple[str, str]:
        """`term` in SQLite's own arithmetic, and in Python's, which wraps."""
        if not (isinstance(term, Call) and _may_overflow(term)):
            sql = self.term(term, values)
            return sql, sql
        fast, exact = zip(*(self._arithmetic(a, values) for a in term.arguments), strict=True)
        native = f"(0 - {fast[0]})" if len(fast) == 1 else f"({fast[0]} {term.functor} {fast[1]})"
        return native, self.function(term.functor, "number", "number", *exact)

    def _call(self, call: Call, arguments: list[str]) -> str:
        name, (operand, *_) = call.functor, call.operands or ("record",)
        template = _TEMPLATES[operand].get(name)
        if template and not (name == "as" and call.primitive == "float"):
            return template.format(*arguments)
        if operand == "symbol" and name in ("cat", "+"):
            return f"({' || '.join(arguments)})"
        if operand in ("number", "symbol") and name in ("min", "max"):
            return f"{name}({', '.join(arguments)})"
        if operand == "number" and name == "/":
            a, b = arguments
            if b.isdigit():
                return f"({a} / {b})"
            negated = self.function("negate", "number", "number", a)
            return f"CASE {b} WHEN -1 THEN {negated} ELSE {a} / {b} END"
        return self.call(Signature(name, call.operands, call.primitive), *arguments)

    def comparison(self, comparison: Comparison, values: Mapping[str, str]) -> str:
        """A test that SQLite will not use to choose an index: the join order has done that."""
        operator, primitive = comparison.operator, comparison.left.primitive
        left, right = self.term(comparison.left, values), self.term(comparison.right, values)
        if operator in ("contains", "!contains"):
            return f"instr({right}, {left}) {'>' if operator == 'contains' else '='} 0"
        is_native = primitive != "float" and (primitive != "unsigned" or operator in ("=", "!="))
        if operator in ("match", "!match") or not is_native:
            return self.function(operator, primitive, None, left, right)
        return f"+{left} {operator} +{right}"


def _may_overflow(call: Call) -> bool:
    return call.functor in _OVERFLOWING and call.primitive in ("number", "unsigned")
