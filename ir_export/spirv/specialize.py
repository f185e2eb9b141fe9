"""Turns chosen specialisation constants, and all that follows from them alone, into plain ones."""

import math
import re
import struct
from collections.abc import Iterable, Iterator, Mapping

from ..facts import BadInput
from ..value_types import FLOAT_FORMATS, Type
from .binary.assembly import aligned
from .binary.grammar import Op, values
from .binary.layout import decode_string
from .binary.module import Instruction, Module
from .binary.reader import read_module
from .constant_operations import COMPUTED, SETTABLE, Components, Evaluator, as_signed
from .export.code import export_globals
from .export.context import Context

_DECORATION = values("Decoration")
_ONLY_ON_OPERATIONS = (
    *(_DECORATION.NoSignedWrap, _DECORATION.NoUnsignedWrap),
    *(_DECORATION.NoContraction, _DECORATION.FPRoundingMode),
)
_INTEGER = re.compile(r"([-+]?)(?:0x([0-9a-f]{1,32})|([0-9]{1,32}))u?", re.IGNORECASE)
_FLOAT = re.compile(r"([-+]?(?:inf|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?))f?", re.I)
_TRUTH = {"true": 1, "false": 0}
_PLAIN = (Op.ConstantComposite, Op.Constant, Op.ConstantTrue, Op.ConstantFalse, Op.ConstantNull)


class Unfit(BadInput):
    """A value that its constant cannot have."""


def is_value(text: str) -> bool:
    """Whether a constant of some type could have it."""
    return text.lower() in _TRUTH or bool(_INTEGER.fullmatch(text) or _FLOAT.fullmatch(text))


class Specializer:
    """For one module, and the `assembly` that it was made from, whose names count too."""

    def __init__(self, data: bytes, assembly: str | None = None) -> None:
        self._data, self._module = data, read_module(data)
        self._context = context = Context(self._module, 0)
        export_globals(context, self._module.globals)
        decorations = context.declarations.decorations
        #: The constants that a host can set, with their ids.
        self._ids = {
            i.result: decorations[i.result]["SpecId"][0]
            for i in self._module.globals
            if i.op in SETTABLE and "SpecId" in decorations.get(i.result, ())
        }
        #: The constants that each name, or id, stands for.
        self.names: dict[str, list[int]] = {}
        for constant, id_ in self._ids.items():
            self.names.setdefault(str(id_), []).append(constant)
        for constant, name in _names(self._module, assembly):
            if constant in self._ids and not name.isdigit():
                self.names.setdefault(name, []).append(constant)

    def ids(self, name: str) -> set[int]:
        return {self._ids[constant] for constant in self.names.get(name, ())}

    def specialized(self, choices: Iterable[tuple[str, str]]) -> bytes:
        """A name that the module lacks is passed over. Of two values for one id, the last holds."""
        chosen: dict[int, int] = {}
        for name, text in choices:
            for id_ in self.ids(name):
                chosen |= self._bits(id_, name, text)
        if not chosen:
            return self._data
        fixed = self._fix(chosen)
        self._check_sizes(fixed)
        ids = {self._ids[constant] for constant in chosen}
        self._module.globals = [i for i in self._module.globals if not _is_outdated(i, ids, fixed)]
        return self._module.to_bytes()

    def _bits(self, id_: int, name: str, text: str) -> dict[int, int]:
        """A host gives bytes for an id, so all its constants get the bits of the one named."""
        types = {c: self._context.type_of(c) for c, own in self._ids.items() if own == id_}
        named = [types[constant] for constant in self.names[name] if constant in types]
        fitting = [(type_, bits) for type_ in named if (bits := _parse(text, type_)) is not None]
        if not fitting:
            raise Unfit(f"cannot specialise `{name}` to {text}: it takes {_range(named[0])}")
        first, bits = fitting[0]
        found = {}
        for constant, type_ in types.items():
            if type_.scalar == "bool":
                found[constant] = int(bits != 0)
            elif type_.width == first.width or first.scalar == "bool":
                found[constant] = bits
            elif (own := _parse(text, type_)) is not None:
                found[constant] = own
            else:
                cause = f"another constant with the id {id_} takes {_range(type_)}"
                raise Unfit(f"cannot specialise `{name}` to {text}: {cause}")
        return found

    def _fix(self, chosen: Mapping[int, int]) -> dict[int, list[int]]:
        """Return the components of each value that is now plain."""
        context, globals_ = self._context, []
        set_: dict[int, Components] = {constant: [bits] for constant, bits in chosen.items()}
        evaluator = Evaluator(context.type_of, context.declarations.literals, set_)
        fixed: dict[int, list[int]] = {}
        for instruction in self._module.globals:
            if instruction.result in chosen or instruction.op in COMPUTED:
                value = evaluator.compute(instruction)
                known = [bits for bits in value if bits is not None]
                if self._has_plain_parts(instruction):
                    instruction.become(Op.ConstantComposite, instruction.args)
                elif value and value == known and self._is_simple(instruction):
                    globals_ += self._make_plain(instruction, known)
                if instruction.op in _PLAIN and value == known:
                    fixed[instruction.result] = known
            globals_.append(instruction)
        self._module.globals = globals_
        return fixed

    def _has_plain_parts(self, instruction: Instruction) -> bool:
        parts = map(self._context.definitions.__getitem__, instruction.args)
        return instruction.op == Op.SpecConstantComposite and all(i.op in _PLAIN for i in parts)

    def _is_simple(self, instruction: Instruction) -> bool:
        type_ = self._context.type_of(instruction.result)
        return type_.kind in ("scalar", "vector") and bool(type_.scalar)

    def _make_plain(self, instruction: Instruction, components: list[int]) -> list[Instruction]:
        """Return the new constants that are a vector's parts."""
        type_ = self._context.type_of(instruction.result)
        if type_.kind == "scalar":
            instruction.become(*_constant(type_, components[0]))
            return []
        scalar, parts = self._context.definitions[instruction.type].args[0], []
        for id_, bits in enumerate(components, self._module.bound):
            op, args = _constant(type_, bits)
            parts.append(Instruction(op, scalar, id_, args))
        self._module.bound += len(parts)
        instruction.become(Op.ConstantComposite, [part.result for part in parts])
        return parts

    def _check_sizes(self, fixed: Mapping[int, list[int]]) -> None:
        size = [_DECORATION.BuiltIn, values("BuiltIn").WorkgroupSize]
        for instruction in self._module.globals:
            op, args = instruction.op, instruction.args
            if op == Op.TypeArray:
                what, constants = "an array's length", args[1:]
            elif op == Op.ExecutionModeId and args[1] == values("ExecutionMode").LocalSizeId:
                what, constants = "a side of the workgroup", args[2:]
            elif op == Op.Decorate and args[1:] == size and args[0] in self._context.definitions:
                what = "a side of the workgroup"
                constants = self._context.definitions[args[0]].ids()
            else:
                continue
            for constant in constants:
                type_ = self._context.type_of(constant)
                for bits in fixed.get(constant, ()):
                    number = as_signed(bits, type_.width) if type_.scalar == "int" else bits
                    if number < 1:
                        raise Unfit(f"with these specialisation constants {what} is {number}")


def _names(module: Module, assembly: str | None) -> Iterator[tuple[int, str]]:
    yield from ((i.args[0], decode_string(i.args[1:])) for i in module.globals if i.op == Op.Name)
    if assembly:
        yield from ((i.result, one.result_name) for i, one in aligned(module, assembly))


def _parse(text: str, type_: Type) -> int | None:
    if type_.scalar == "bool":
        return (_TRUTH | {"1": 1, "0": 0}).get(text.lower())
    if type_.scalar == "float" and (match := _FLOAT.fullmatch(text)):
        if math.isinf(number := float(match[1])) and "inf" not in text.lower():
            return None
        try:
            return int.from_bytes(struct.pack(FLOAT_FORMATS[type_.width], number), "little")
        except OverflowError:
            return None
    if type_.scalar in ("int", "uint") and (match := _INTEGER.fullmatch(text)):
        sign, hexadecimal, decimal = match.groups()
        whole = int(sign + hexadecimal, 16) if hexadecimal else int(sign + decimal)
        # As in GLSL, a hexadecimal number may set the sign bit.
        is_bits = hexadecimal and 0 <= whole < 1 << type_.width
        return whole & (1 << type_.width) - 1 if is_bits or whole in _integers(type_) else None
    return None


def _integers(type_: Type) -> range:
    lowest = -(1 << type_.width - 1) if type_.scalar == "int" else 0
    return range(lowest, lowest + (1 << type_.width))


def _range(type_: Type) -> str:
    if type_.scalar in ("int", "uint"):
        return f"a whole number from {_integers(type_).start} to {_integers(type_).stop - 1}"
    if type_.scalar == "float":
        return f"a float of {type_.width} bits"
    return "true or false" if type_.scalar == "bool" else "a type that is not supported"


def _constant(type_: Type, bits: int) -> tuple[int, list[int]]:
    if type_.scalar == "bool":
        return Op.ConstantTrue if bits else Op.ConstantFalse, []
    if type_.scalar == "int":
        bits = as_signed(bits, type_.width)  # A narrow one fills its word with its sign.
    return Op.Constant, [bits >> shift & 0xFFFFFFFF for shift in range(0, type_.width, 32)]


def _is_outdated(instruction: Instruction, ids: set[int], fixed: Mapping[int, object]) -> bool:
    if instruction.op != Op.Decorate:
        return False
    target, decoration, *rest = instruction.args
    if decoration == _DECORATION.SpecId:
        return rest[0] in ids
    return decoration in _ONLY_ON_OPERATIONS and target in fixed
