"""A module's types, constants and decorations: finding them, and declaring more."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ...ir_export.spirv.binary.grammar import Op, values
from ...ir_export.spirv.binary.module import Instruction, Module
from ...ir_export.spirv.export.declarations import DECORATING

DECORATION = values("Decoration")
_CAPABILITY = values("Capability")
_FAST = values("FPFastMathMode")
_STORAGE = values("StorageClass")
_HANDLES = frozenset(
    {
        *(Op.TypeImage, Op.TypeSampler, Op.TypeSampledImage, Op.TypeAccelerationStructureKHR),
        Op.TypeUntypedPointerKHR,
    }
)
_AGGREGATES = frozenset({Op.TypeVector, Op.TypeMatrix, Op.TypeArray, Op.TypeStruct})
_SHARED = frozenset(
    {
        *(Op.TypeBool, Op.TypeInt, Op.TypeFloat, Op.TypeVector, Op.TypePointer, Op.TypeFunction),
        *(Op.Constant, Op.ConstantTrue, Op.ConstantFalse, Op.ConstantComposite, Op.Undef),
    }
)
# Without its capability, a small type can only be loaded, stored and converted.
_ARITHMETIC: dict[tuple[int, ...], int] = {
    (Op.TypeInt, 8): _CAPABILITY.Int8,
    (Op.TypeInt, 16): _CAPABILITY.Int16,
    (Op.TypeFloat, 16): _CAPABILITY.Float16,
}

# A phi may choose among pointers into this storage if the module has one of these.
_CHOICE_OF_POINTERS = {
    _STORAGE.PhysicalStorageBuffer: [_CAPABILITY.PhysicalStorageBufferAddresses],
    _STORAGE.StorageBuffer: [
        _CAPABILITY.VariablePointers,
        _CAPABILITY.VariablePointersStorageBuffer,
    ],
    _STORAGE.Workgroup: [_CAPABILITY.VariablePointers],
}


class Shape(NamedTuple):
    """A scalar or vector type, in the terms of the relation `type`."""

    scalar: str
    width: int
    components: int

    def unsigned(self) -> "Shape":
        return self._replace(scalar="uint") if self.scalar == "int" else self

    def __str__(self) -> str:
        scalar = self.scalar if self.scalar == "bool" else f"{self.scalar}{self.width}"
        return f"`{scalar}`" if self.components == 1 else f"`{scalar}x{self.components}`"


class Declared:
    """Takes and gives the module's own ids. What is new goes to the end of its globals."""

    def __init__(self, code: Module) -> None:
        self._code = code
        self.definitions = {i.result: i for i in code.globals if i.result}
        self.decorations: dict[int, list[Instruction]] = defaultdict(list)
        self._names = {i.args[0]: i for i in code.globals if i.op == Op.Name}
        self._capabilities = {i.args[0] for i in code.globals if i.op == Op.Capability}
        self._shared: dict[tuple[int, ...], int] = {}
        self._leaves: dict[int, list[int]] = {}
        self._fits_phi: dict[int, bool] = {}
        for instruction in code.globals:
            if instruction.op in DECORATING:
                self.decorations[instruction.args[0]].append(instruction)
            elif instruction.op in _SHARED and instruction.result not in self.decorations:
                key = (instruction.op, instruction.type, *instruction.args)
                self._shared.setdefault(key, instruction.result)

    def new_id(self) -> int:
        self._code.bound += 1
        return self._code.bound - 1

    def declare(self, op: int, type_: int, args: list[int]) -> int:
        """The id of this global instruction, which is added unless it is there."""
        key = (op, type_, *args)
        if key not in self._shared:
            id_ = self._shared[key] = self.new_id()
            self.definitions[id_] = Instruction(op, type_, id_, args)
            self._code.globals.append(self.definitions[id_])
        return self._shared[key]

    # ---- Types

    def bool_type(self) -> int:
        return self.declare(Op.TypeBool, 0, [])

    def uint_type(self) -> int:
        return self.declare(Op.TypeInt, 0, [32, 0])

    def vector_type(self, scalar: int, length: int) -> int:
        return self.declare(Op.TypeVector, 0, [scalar, length]) if length > 1 else scalar

    def numeric_type(self, shape: Shape) -> int:
        if shape.scalar == "bool":
            scalar = self.bool_type()
        elif shape.scalar == "float":
            scalar = self.declare(Op.TypeFloat, 0, [shape.width])
        else:
            scalar = self.declare(Op.TypeInt, 0, [shape.width, int(shape.scalar == "int")])
        return self.vector_type(scalar, shape.components)

    def shape(self, type_: int) -> Shape | None:
        declaration = self.definitions[type_]
        match declaration.op, declaration.args:
            case Op.TypeBool, _:
                return Shape("bool", 1, 1)
            case Op.TypeInt, [8 | 16 | 32 | 64 as width, is_signed]:
                return Shape("int" if is_signed else "uint", width, 1)
            case Op.TypeFloat, [16 | 32 | 64 as width]:
                return Shape("float", width, 1)
            case Op.TypeVector, [element, length] if scalar := self.shape(element):
                return scalar._replace(components=length)
        return None

    def local_pointer_type(self, pointee: int) -> int:
        return self.declare(Op.TypePointer, 0, [_STORAGE.Function, pointee])

    def kind(self, id_: int) -> int:
        """The opcode that declares a global, and 0 for any other id."""
        found = self.definitions.get(id_)
        return found.op if found else 0

    def parts(self, type_: int) -> list[int]:
        """The types of the direct parts, if their number is known."""
        declaration = self.definitions[type_]
        op, args = declaration.op, declaration.args
        if op in (Op.TypeVector, Op.TypeMatrix):
            return args[:1] * args[1]
        if op == Op.TypeArray and (length := self.literal(args[1])):
            return args[:1] * length[0]
        return args if op == Op.TypeStruct else []

    def leaves(self, type_: int) -> list[int]:
        """The types of the components."""
        if type_ not in self._leaves:
            found = [leaf for part in self.parts(type_) for leaf in self.leaves(part)]
            self._leaves[type_] = found or [type_]
        return self._leaves[type_]

    def path(self, whole: int, component: int, wanted: int) -> list[int] | None:
        """The indices of the part of type `wanted` that starts at `component`, if there is one."""
        indices = []
        while component or whole != wanted:
            for index, part in enumerate(self.parts(whole)):
                if component < len(self.leaves(part)):
                    indices.append(index)
                    whole = part
                    break
                component -= len(self.leaves(part))
            else:
                return None
        return indices

    def fits_phi(self, type_: int) -> bool:
        """By SPIR-V's rules of form, which hang on the module's capabilities."""
        if type_ not in self._fits_phi:
            self._fits_phi[type_] = not self.is_storage_only(type_) and all(
                self._may_choose(part.args[0])
                if part.op == Op.TypePointer
                else part.op not in _HANDLES
                for part in self._types_within(type_)
            )
        return self._fits_phi[type_]

    def _may_choose(self, storage: int) -> bool:
        return not self._capabilities.isdisjoint(_CHOICE_OF_POINTERS.get(storage, ()))

    def _types_within(self, type_: int) -> Iterator[Instruction]:
        """Each once, however many parts have it."""
        pending, seen = [type_], {type_}
        while pending:
            yield (declaration := self.definitions[pending.pop()])
            if declaration.op in _AGGREGATES:
                parts = declaration.args[: None if declaration.op == Op.TypeStruct else 1]
                pending += set(parts) - seen
                seen.update(parts)

    def is_storage_only(self, type_: int) -> bool:
        for declaration in self._types_within(type_):
            needed = _ARITHMETIC.get((declaration.op, *declaration.args[:1]))
            if needed and needed not in self._capabilities:
                return True
        return False

    # ---- Constants

    def undef(self, type_: int) -> int:
        return self.declare(Op.Undef, type_, [])

    def uint(self, number: int) -> int:
        return self.constant(self.uint_type(), [number])

    def constant(self, type_: int, bits: Sequence[int]) -> int:
        """`bits` has one number for each component."""
        return self._constant(type_, iter(bits))

    def _constant(self, type_: int, components: Iterator[int]) -> int:
        if parts := self.parts(type_):
            args = [self._constant(part, components) for part in parts]
            return self.declare(Op.ConstantComposite, type_, args)
        declaration, bits = self.definitions[type_], next(components)
        if declaration.op == Op.TypeBool:
            return self.declare(Op.ConstantTrue if bits else Op.ConstantFalse, type_, [])
        width = declaration.args[0]
        bits &= (1 << width) - 1
        if declaration.op == Op.TypeInt and declaration.args[1] and bits >> width - 1:
            bits -= 1 << width  # A short signed number is extended to its word.
        words = [bits >> shift & 0xFFFFFFFF for shift in range(0, width, 32)]
        return self.declare(Op.Constant, type_, words)

    def literal(self, id_: int) -> list[int] | None:
        """The bits of each component, zero-extended, if `id_` is a literal."""
        found = self.definitions.get(id_)
        if found is None:
            return None
        if found.op == Op.Constant:
            bits = sum(word << 32 * at for at, word in enumerate(found.args))
            return [bits & (1 << self.definitions[found.type].args[0]) - 1]
        if found.op in (Op.ConstantTrue, Op.ConstantFalse):
            return [int(found.op == Op.ConstantTrue)]
        if found.op == Op.ConstantNull:
            return [0] * len(self.leaves(found.type))
        if found.op == Op.ConstantComposite:
            parts = [self.literal(part) for part in found.args]
            return None if None in parts else [bits for part in parts for bits in part or ()]
        return None

    # ---- Decorations

    def has(self, id_: int, decoration: int) -> bool:
        return any(found.args[1] == decoration for found in self.decorations.get(id_, ()))

    def assume_any_floats(self, id_: int) -> None:
        """Take back a promise that no operand is infinite or NaN, or a zero whose sign matters."""
        for found in self.decorations.get(id_, ()):
            if found.args[1] == DECORATION.FPFastMathMode:
                found.args[2] &= ~(_FAST.NotNaN | _FAST.NotInf | _FAST.NSZ | _FAST.Fast)

    def describe_like(self, new: int, old: int) -> None:
        """Give a copy the name and decorations of its original."""
        if name := self._names.get(old):
            self._names[new] = Instruction(Op.Name, 0, 0, [new, *name.args[1:]], name.layout)
            self._code.globals.append(self._names[new])
        if old in self.decorations:
            self.decorate_like(new, old)

    def decorate_like(self, new: int, old: int, only: Collection[int] | None = None) -> None:
        for found in self.decorations.get(old, ()):
            if (only is None or found.args[1] in only) and not self.has(new, found.args[1]):
                copy = Instruction(found.op, 0, 0, [new, *found.args[1:]], found.layout)
                self.decorations[new].append(copy)
                self._code.globals.append(copy)
