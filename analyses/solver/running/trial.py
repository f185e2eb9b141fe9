"""One invocation on made-up inputs. It works floats out, where the solver has no model of them."""

import math
from collections.abc import Hashable
from random import Random

from ....ir_export.value_types import FLOAT_FORMATS
from ..code import Instruction
from ..terms import floats
from ..terms.numbers import signed
from ..terms.term import Kind, Symbol, Term, constant, symbol
from .invocation import Invocation
from .loops import Recurrence
from .scopes import Pins, Scope, World

#: Each trial draws its floats from one of these spans.
SPANS = (
    *((0, 1), (0, 0), (-1, 1), (1, 1), (0, 16), (0, 1), (0, 1 / 16), (-16, 16)),
    *((0.5, 0.5), (0, 1024), (-1, 0), (0.75, 1), (-1 << 20, 1 << 20)),
)
#: Integers are drawn below this, since they may bound loops.
_MOST_COUNTED = 17
#: Sizes of images, which the trials take in turn.
_SIZES = (256, 1, 16)


class Sketch(Invocation):
    """For a search that trials follow up. Of a long loop, it knows only the counters."""

    def _recurrence(self, phi: int, component: int, loop: int, outer: Scope) -> Recurrence:
        return super()._recurrence(phi, component, loop, outer)._replace(state=None)


class Trial(Invocation):
    """What has no pin is drawn at random, and the same trial draws the same."""

    def __init__(self, world: World, pins: Pins, number: int) -> None:
        super().__init__(world, 1, pins)
        self._random, self._span = Random(number), SPANS[number % len(SPANS)]
        self._size = _SIZES[number % len(_SIZES)]
        self._drawn: dict[Hashable, int] = {}

    def symbol(
        self,
        of: Symbol,
        width: int = 32,
        args: tuple[Term, ...] = (),
        low: int = 0,
        high: int | None = None,
        label: tuple[str, str] | None = None,
    ) -> Term:
        made = super().symbol(of, width, args, low, high, label)
        if made.is_constant or not label or not all(arg.is_constant for arg in args):
            return made
        bits = min(max(self._draw(made, label[1], width), made.low), made.high)
        self.consulted[symbol(of, width, args, low, high)] = bits
        return constant(bits, width)

    def opaque(self, value: int, component: int, scope: Scope, kind: Kind = Kind.UNKNOWN) -> Term:
        code, width = self.code, self.width(value, component)
        operation = (code.row("image_operation", value) or (0, ""))[1]
        instruction = code.instruction(value)
        place: Hashable
        if operation in ("query_size", "query_levels", "query_samples"):
            return constant(self._size if operation == "query_size" else 1, width)
        if kind is Kind.DATA or operation == "gather":
            # Lookups at one place give one texel, whatever the image.
            given = [row[2] for row in code.rows("image_operand", value) if row[1] == "coordinate"]
            parts = ((one, at) for one in given for at in range(code.type_of(one).components))
            place = tuple(self.value(one, at, scope) for one, at in parts)
        elif instruction.class_ == "derivative":
            place = instruction.op
        elif instruction.op == "atomic_iadd":
            place = value, scope.calls, scope.iterations
        else:
            return super().opaque(value, component, scope, kind)
        scalar = code.scalar_in(instruction.type, component).scalar
        return constant(self._draw((place, component, scalar, width), scalar, width), width)

    def _draw(self, key: Hashable, scalar: str, width: int) -> int:
        if key not in self._drawn:
            low, high = self._span
            number = low + (high - low) * self._random.randint(0, 256) / 256
            is_float = scalar == "float" and width in FLOAT_FORMATS
            self._drawn[key] = (
                floats.to_bits(number if width > 16 else math.fmod(number, 65504), width)
                if is_float
                else round(abs(number)) % _MOST_COUNTED
            )
        return self._drawn[key]

    def _operation(self, instruction: Instruction, component: int, scope: Scope) -> Term | None:
        code, op = self.code, instruction.op
        if code.row("image_operation", instruction.id):
            return None
        if op not in floats.BY_COMPONENT and op not in floats.BY_VECTOR:
            return super()._operation(instruction, component, scope)
        sizes = [(given, code.type_of(given).components) for given in code.operands(instruction.id)]

        def number(given: int, at: int) -> float:
            term = self.value(given, at, scope)
            if not term.is_constant:
                raise ValueError
            if op in ("s2f", "u2f"):
                return signed(term.low, term.width) if op == "s2f" else term.low
            return floats.from_bits(term.low, term.width)

        try:
            if op in floats.BY_COMPONENT:
                result = floats.BY_COMPONENT[op](*(number(a, component % n) for a, n in sizes))
            else:
                wholes = ([number(given, at) for at in range(size)] for given, size in sizes)
                result = floats.BY_VECTOR[op](component, *wholes)
            return _as_term(result, op, self.width(instruction.id, component))
        except (ArithmeticError, LookupError, ValueError):
            return None


def _as_term(number: float, op: str, width: int) -> Term | None:
    if op not in ("f2s", "f2u"):
        return constant(floats.to_bits(number, width), width) if math.isfinite(number) else None
    least = -(1 << width - 1) if op == "f2s" else 0
    return constant(int(number), width) if least <= int(number) < least + (1 << width) else None
