"""What the kernel leaves to Python: functors on text, and those that few rules use.

A function that returns None sends the interpreter on to the next match.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from ... import functors
from ...functors import DECODE, Function
from ...schema import Primitive, Value


class Functor(NamedTuple):
    signature: functors.Signature
    count_of_functions: int = 1

    def functions(self, own: functors.Functors) -> list[Function]:
        apply = own.implementation(self.signature)
        if self.signature.result is None:
            return [lambda *sides: apply(*sides) or None]
        if self.signature.result == "float":
            return [lambda *operands: _plain(apply(*operands), "float")]
        return [apply]


class Range(NamedTuple):
    """One function starts it, and the next gives its values."""

    primitive: Primitive
    count_of_functions: int = 2

    def functions(self, _own: functors.Functors) -> list[Function]:
        values: Iterator[Value] = iter(())

        def start(*bounds: Value) -> None:
            nonlocal values
            values = functors.value_range(self.primitive, *bounds)

        return [start, lambda: _plain(next(values, None), self.primitive)]


class Aggregator(NamedTuple):
    """One function starts it, the next takes each value, and the last gives the result."""

    function: str
    operand: Primitive
    result: Primitive
    count_of_functions: int = 3

    def functions(self, _own: functors.Functors) -> list[Function]:
        values: list[Value] = []
        fold = partial(functors.aggregate, self.function, self.operand, values)
        return [values.clear, values.append, lambda: _plain(fold(), self.result)]


Callback = Functor | Range | Aggregator


def _plain(stored: Value | None, primitive: Primitive) -> Any:
    return DECODE[primitive](stored) if stored is not None and primitive in DECODE else stored
