"""Has z3 look for inputs on which an expression differs from the value that it is to replace."""

import struct
from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import Any, NamedTuple, Protocol

import z3

from ....ir_export.value_types import FLOAT_FORMATS
from ..code import Code, Type
from ..terms.numbers import signed
from ..terms.operations import Bits
from .floats import Controls, as_float
from .values import Leaf, Operand, Values

#: For one question, in z3's `rlimit`.
_BUDGET = 8_000_000
#: Operations that are followed back, first and at most; and branches that are heeded.
_NEAR, _FAR, _MOST_GUARDS = 3, 6, 8
#: Small numbers that are tried first.
_SAMPLES = 48
#: Questions, as text, that have no counterexample (True) or are past the budget (False).
_settled: dict[str, bool] = {}


class Tree(Protocol):
    """An op of the facts; or `use` or `constant`, with an id or the bits for `datum`."""

    @property
    def op(self) -> str: ...
    @property
    def shape(self) -> tuple[str, int, int]: ...
    @property
    def operands(self) -> Sequence["Tree"]: ...
    @property
    def datum(self) -> int: ...


class Difference(NamedTuple):
    component: int
    #: Each is a value, one of its components or None for a scalar, and a number as text.
    inputs: list[tuple[int, int | None, str]]
    old: str
    new: str


class Verdict(NamedTuple):
    """With neither, the two are proved equal. With both, the difference may not be real."""

    difference: Difference | None = None
    doubt: str = ""


def compare(code: Code, value: int, tree: Tree) -> Verdict:
    doubtful = Verdict()
    for controls in _controls(code):
        for component in range(code.type_of(value).components):
            question = partial(_Question, code, controls, value, component, tree)
            # Most rules hold whatever their operands are, and that is quickly proved.
            if question(is_thorough=False).ask() == Verdict():
                continue
            if not (verdict := question(is_thorough=True).ask()).doubt and verdict.difference:
                return verdict
            doubtful = verdict if verdict.doubt else doubtful
    return doubtful


def _controls(code: Code) -> list[Controls]:
    def widths(entry: int, mode: str) -> frozenset[int]:
        return frozenset(row[3] for row in code.rows("execution_mode", entry) if row[1] == mode)

    each = (
        Controls(widths(entry, "DenormFlushToZero"), widths(entry, "RoundingModeRTZ"))
        for entry, *_ in code.facts["entry_point"]
    )
    return list(dict.fromkeys(each)) or [Controls()]


def _uses(tree: Tree) -> Iterator[Tree]:
    yield from [tree] if tree.op == "use" else (use for one in tree.operands for use in _uses(one))


class _Question:
    def __init__(
        self,
        code: Code,
        controls: Controls,
        value: int,
        component: int,
        tree: Tree,
        *,
        is_thorough: bool,
    ) -> None:
        self._code, self._component, self._is_thorough = code, component, is_thorough
        self._type = code.scalar_in(code.type_of(value).id, component)
        is_precise = code.is_marked(value, "no_contraction")
        values = self._values = Values(code, controls, self._looks_into, is_precise)
        self._used = {
            values.origin(use.datum, at)[0] for use in _uses(tree) for at in range(use.shape[2])
        }
        self._needs: list[Bits] = []
        self._old, is_defined = values.defined_term(value, component)
        self._new = self._term(tree, component)
        # What only the guards bring in has no part in the difference.
        self._leaves, self._unmodelled = values.leaves.copy(), values.unmodelled.copy()
        read = as_float if self._type.scalar == "float" else lambda bits: bits
        differs = z3.Not(z3.And(read(self._old) == read(self._new), *self._needs))
        context = [*values.guards(value, _MOST_GUARDS), *values.bounds()] if is_thorough else []
        self._claim = z3.And(differs, is_defined, *values.known, *context)

    def _looks_into(self, value: int, depth: int) -> bool:
        return depth < _FAR if self._is_thorough else depth < _NEAR and value not in self._used

    def _term(self, tree: Tree, component: int) -> Bits:
        values, width = self._values, tree.shape[1]
        if tree.op == "use":
            return values.term(tree.datum, component, 1)
        if tree.op == "constant":
            return z3.BitVecVal(tree.datum, width, values.context)
        if tree.op == "construct":
            return self._term(tree.operands[0], 0)
        operands = [Operand(partial(self._term, one), one.shape[2]) for one in tree.operands]
        made = values.applied(tree.op, operands, width, component)
        self._needs.append(made.is_safe)
        return made.term

    def ask(self) -> Verdict:
        if z3.is_false(z3.simplify(self._claim)):
            return Verdict()
        stated = z3.Solver(ctx=self._values.context)
        stated.add(self._claim)
        if (text := stated.sexpr()) not in _settled:
            if (model := self._sampled()) is not None:
                return self._refuted(model)
            # In a context of its own, the search does not depend on earlier questions.
            solver = z3.Solver(ctx=z3.Context())
            solver.add(self._claim.translate(solver.ctx))
            solver.set("rlimit", _BUDGET)
            if (outcome := solver.check()) == z3.sat:
                return self._refuted(solver.model().translate(self._values.context))
            _settled[text] = outcome == z3.unsat
        return Verdict() if _settled[text] else Verdict(doubt="the solver's budget ran out")

    def _sampled(self) -> Any:
        """A model with plain numbers. z3 takes seconds to find any in a division of floats."""
        random, leaves = Random(0), self._values.leaves
        for attempt in range(_SAMPLES if self._type.scalar == "float" or self._is_thorough else 0):
            model = z3.Model(self._values.context)
            for leaf in leaves:
                type_ = self._code.scalar_in(self._code.type_of(leaf.value).id, leaf.component)
                number = random.randint(-attempt, attempt) if len(leaves) > 1 else _zigzag(attempt)
                bits = z3.BitVecVal(_bits(number, type_), leaf.term.size(), leaf.term.ctx)
                model.update_value(leaf.term, bits)
            if z3.is_true(model.eval(self._claim, model_completion=True)):
                return model
        return None

    def _refuted(self, model: Any) -> Verdict:
        def number(term: Bits, type_: Type) -> str:
            if type_.scalar == "float" and z3.is_true(
                model.eval(z3.fpIsNaN(as_float(term), term.ctx), model_completion=True)
            ):
                return "nan"
            return _spelled(model.eval(term, model_completion=True).as_long(), type_)

        def given(leaf: Leaf) -> tuple[int, int | None, str]:
            whole = self._code.type_of(leaf.value)
            text = number(leaf.term, self._code.scalar_in(whole.id, leaf.component))
            return leaf.value, leaf.component if whole.components > 1 else None, text

        if self._unmodelled:
            return Verdict(doubt=f"`{self._unmodelled[0]}` is not modelled")
        traps = any(z3.is_false(model.eval(need, model_completion=True)) for need in self._needs)
        new = "undefined behaviour" if traps else number(self._new, self._type)
        inputs = list(map(given, self._leaves))
        difference = Difference(self._component, inputs, number(self._old, self._type), new)
        is_real = all(self._values.is_input(leaf.value) for leaf in self._leaves)
        return Verdict(difference, "" if is_real else "it is not known whether that can happen")


def _zigzag(count: int) -> int:
    """0, -1, 1, -2 and so on."""
    return count >> 1 ^ -(count & 1)


def _bits(number: int, type_: Type) -> int:
    if type_.scalar != "float":
        return number
    return int.from_bytes(struct.pack(FLOAT_FORMATS[type_.width], number), "little")


def _spelled(bits: int, type_: Type) -> str:
    if type_.scalar == "float":
        (number,) = struct.unpack(
            FLOAT_FORMATS[type_.width], bits.to_bytes(type_.width // 8, "little")
        )
        # So many digits tell two floats of that width apart.
        return repr(float(f"{number:.{ {16: 5, 32: 9, 64: 17}[type_.width] }g}"))
    if type_.scalar == "bool":
        return "true" if bits else "false"
    return str(signed(bits, type_.width) if type_.scalar == "int" else bits)
