"""Collects instructions, and numbers the registers, places and tables that they name."""

import struct
from array import array
from collections.abc import Iterable, Sequence

from ...functors import DECODE
from ...schema import Primitive, Value
from ..interning import Shape
from ._kernel import OPCODES
from .bytecode import Bytecode
from .callbacks import Callback, Functor

_NUMBERS = {name: number for number, name in enumerate(OPCODES.split())}


class Label:
    """A place in the code."""

    place = -1


class Temporary(int):
    """A register that lasts for one join. These come after all the others."""


Register = int
Operand = Register | Label


def kind(primitive: Primitive) -> int:
    return ord("n" if primitive == "record" else primitive[0])


class Assembler:
    def __init__(self) -> None:
        self._code: list[Operand] = []
        self._registers = array("q")
        self._constants: dict[int, Register] = {}
        self._temporaries = self._most_temporaries = 0
        self._relations: list[bytes] = []
        self._indexes: dict[bytes, int] = {}
        self._searched: set[int] = set()
        self._symbols: dict[str, int] = {}
        self._shapes: dict[Shape, int] = {}
        self._callbacks: list[Callback] = []
        self._functions = 0
        self._functors: dict[Callback, int] = {}

    def emit(self, opcode: str, *operands: Operand) -> None:
        self._code += (_NUMBERS[opcode], *operands)

    def mark(self, label: Label | None = None) -> Label:
        """Put `label`, or a new one, at the next instruction."""
        label = label or Label()
        label.place = len(self._code)
        return label

    def lasting(self, word: int = 0) -> Register:
        """A register that starts out as `word`, and lasts for the run."""
        self._registers.append(word)
        return len(self._registers) - 1

    def constant(self, value: Value, primitive: Primitive = "number") -> Register:
        if primitive == "symbol":
            word = self._symbols.setdefault(str(value), len(self._symbols))
        elif primitive == "record":
            word = 0  # `nil` is the only such constant.
        elif primitive == "float":
            (word,) = struct.unpack("q", struct.pack("d", DECODE["float"](value)))
        else:
            word = int(value)
        if word not in self._constants:
            self._constants[word] = self.lasting(word)
        return self._constants[word]

    def temporary(self, count: int = 1) -> Register:
        """The first of so many adjacent registers."""
        self._temporaries += count
        self._most_temporaries = max(self._most_temporaries, self._temporaries)
        return Temporary(self._temporaries - count)

    def free_temporaries(self) -> None:
        self._temporaries = 0

    def relation(self, primitives: Iterable[Primitive]) -> int:
        self._relations.append(bytes(map(kind, primitives)))
        return len(self._relations) - 1

    def shape(self, constructor: str, fields: tuple[Primitive, ...]) -> int:
        """The relation of the values that the constructor has made."""
        if (constructor, fields) not in self._shapes:
            self._shapes[constructor, fields] = self.relation(fields)
        return self._shapes[constructor, fields]

    def index(
        self, relation: int, keys: Sequence[int], ranged: int | None, gone: int | None
    ) -> int:
        optional = (-1 if number is None else number for number in (ranged, gone))
        layout = array("i", (relation, *optional, *keys)).tobytes()
        self._searched.add(number := self._indexes.setdefault(layout, len(self._indexes)))
        return number

    def take_searched(self) -> set[int]:
        """The indexes that were asked for since the last call."""
        searched, self._searched = self._searched, set()
        return searched

    def callback(self, callback: Callback) -> int:
        """The number of its first function. Ranges and aggregators are not shared."""
        first = self._functions
        if isinstance(callback, Functor) and self._functors.setdefault(callback, first) != first:
            return self._functors[callback]
        self._callbacks.append(callback)
        self._functions += callback.count_of_functions
        return first

    def link(self) -> Bytecode:
        base = len(self._registers)
        code = (
            x.place if isinstance(x, Label) else x + base * isinstance(x, Temporary)
            for x in self._code
        )
        return Bytecode(
            array("i", code).tobytes(),
            self._registers.tobytes() + bytes(8 * self._most_temporaries),
            tuple(self._relations),
            tuple(self._indexes),
            self._symbols,
            tuple(self._callbacks),
            self._shapes,
        )
