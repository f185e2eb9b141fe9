"""What a module declares ahead of its functions: decorations, types and constants."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from ...facts import MOST_PARTS
from ...value_types import (
    FLOAT_FORMATS,
    NO_MARKS,
    Type,
    finite_float,
    repeated_type,
    scalar_type,
    struct_type,
)
from ..binary.grammar import OPCODES, UNDERSTOOD, Op, enumerant_name
from ..binary.module import Instruction

DECORATING = frozenset({Op.Decorate, Op.DecorateId, Op.DecorateString})
NAMES = frozenset({Op.Name, Op.MemberName})
_MARKS = {
    "Volatile": "volatile",
    "Coherent": "coherent",
    "Restrict": "restrict",
    "RestrictPointer": "holds_restrict",
    "Aliased": "aliased",
    "NonWritable": "read_only",
    "RelaxedPrecision": "relaxed_precision",
    "NoContraction": "no_contraction",
    "NonUniform": "non_uniform",
    "Flat": "flat",
    "Invariant": "invariant",
    "LinkageAttributes": "exported",
    "FPRoundingMode": "pinned",
}
_WORST_MARKS = frozenset({"volatile", "aliased", "pinned"})

Decorated = dict[str, list[int]]  # A decoration's name, or its number if unknown, and operands.


class Pointer(NamedTuple):
    storage_class: str  # "" if the grammar lacks it.
    pointee: int  # 0 if untyped.


class Scalar(NamedTuple):
    type: Type
    bits: int

    def __str__(self) -> str:
        if self.type.scalar == "float":
            number = finite_float(self.bits, self.type.width)
            return hex(self.bits) if number is None else f"{number:.9g}"
        is_negative = self.type.scalar == "int" and self.bits >> self.type.width - 1
        return str(self.bits - (1 << self.type.width) if is_negative else self.bits)


def marks_of(decorations: Decorated | None) -> frozenset[str]:
    return _marks_named(*decorations) if decorations else NO_MARKS


@lru_cache(maxsize=256)
def _marks_named(*names: str) -> frozenset[str]:
    marks = frozenset(_MARKS[name] for name in names if name in _MARKS)
    return marks | _WORST_MARKS if any(name.isdigit() for name in names) else marks


class Declarations:
    """Keyed by the module's own ids. `fact_id` gives the id that a type has in facts."""

    def __init__(self, fact_id: Callable[[int], int]) -> None:
        self._fact_id = fact_id
        self.decorations: dict[int, Decorated] = defaultdict(dict)
        self.member_decorations: dict[int, dict[int, Decorated]] = defaultdict(dict)
        self.pinned: set[int] = set()
        self.types: dict[int, Type] = {}
        self.pointers: dict[int, Pointer] = {}
        self.literals: dict[int, list[Scalar]] = {}
        #: The constants, of any size, whose bits are all zero.
        self.zeros: set[int] = set()
        #: Of specialisation constants, once a layer has asked for them.
        self.defaults: dict[int, list[int | None]] = {}
        self.buffer_blocks: set[Type] = set()
        self.blocks: set[Type] = set()
        self.texel_buffers: set[int] = set()
        self.capabilities: set[int] = set()
        #: Entry points and their execution modes.
        self.modes: list[Instruction] = []
        #: Global variables, and the other globals that name one.
        self.addressed: dict[int, Instruction] = {}

    def note(self, instructions: list[Instruction]) -> None:
        """Take in the globals that have no result, ahead of the types that they bear on."""
        for instruction in instructions:
            op, args = instruction.op, instruction.args
            if op not in UNDERSTOOD:
                # It may be a decoration, and those name their target first.
                for target in args[:1]:
                    self.decorations[target][str(op)] = []
                self.pinned.update(instruction.ids())
            elif op in _ANNOTATIONS:
                self._annotate(instruction)
            elif op == Op.Capability:
                self.capabilities.add(args[0])
            elif op in (Op.EntryPoint, Op.ExecutionMode):
                self.modes.append(instruction)
            elif op == Op.TypeForwardPointer:
                self.types[args[0]] = Type(self._fact_id(args[0]), "pointer", components=1, words=2)

    def _annotate(self, instruction: Instruction) -> None:
        op, args = instruction.op, instruction.args
        if op in DECORATING:
            self.decorations[args[0]][_decoration(args[1])] = args[2:]
            if op == Op.DecorateId:
                self.pinned.update(instruction.ids())
        elif op in (Op.MemberDecorate, Op.MemberDecorateString):
            members = self.member_decorations[args[0]]
            members.setdefault(args[1], {})[_decoration(args[2])] = args[3:]
        elif op == Op.GroupDecorate:
            self.pinned.update(args[1:])
            for target in args[1:]:
                self.decorations[target].update(self.decorations[args[0]])
        elif op == Op.GroupMemberDecorate:
            for target, member in zip(args[1::2], args[2::2], strict=True):
                members = self.member_decorations[target]
                members.setdefault(member, {}).update(self.decorations[args[0]])

    def type_of(self, type_id: int) -> Type:
        """A type that an unknown opcode declares is opaque."""
        return self.types.get(type_id) or Type(self._fact_id(type_id), "opaque", components=1)

    def declare_type(self, instruction: Instruction) -> Type:
        made = self.types[instruction.result] = self._make_type(instruction)
        return made

    def _make_type(self, instruction: Instruction) -> Type:
        args, id_ = instruction.args, self._fact_id(instruction.result)
        match OPCODES[instruction.op].name:
            case "TypePointer" | "TypeUntypedPointerKHR":
                storage_class = enumerant_name("StorageClass", args[0])
                pointee = args[1] if instruction.op == Op.TypePointer else 0
                self.pointers[instruction.result] = Pointer(storage_class, pointee)
                words = 2 if storage_class == "PhysicalStorageBuffer" else 0
                return Type(id_, "pointer", components=1, words=words)
            case "TypeBool":
                return scalar_type(id_, "bool", 1)
            case "TypeInt" if args[0] in (8, 16, 32, 64):
                return scalar_type(id_, "int" if args[1] else "uint", args[0])
            case "TypeFloat" if len(args) == 1 and args[0] in FLOAT_FORMATS:
                return scalar_type(id_, "float", args[0])
            case "TypeInt" | "TypeFloat":
                return scalar_type(id_, "", args[0])
            case "TypeVector" | "TypeMatrix" as name:
                return repeated_type(id_, name[4:].lower(), self.type_of(args[0]), args[1])
            case "TypeArray":
                length = self.literals.get(args[1])
                element = self.type_of(args[0])
                return repeated_type(id_, "array", element, length[0].bits if length else 0)
            case "TypeRuntimeArray":
                return repeated_type(id_, "array", self.type_of(args[0]), 0)
            case name if name.startswith("TypeCooperative"):
                return repeated_type(id_, "array", self.type_of(args[0]), 0)
            case "TypeStruct":
                return self._make_struct(instruction, id_)
            case "TypeImage" if enumerant_name("Dim", args[1]) == "Buffer":
                self.texel_buffers.add(instruction.result)
        return Type(id_, "opaque", components=1)

    def _make_struct(self, instruction: Instruction, id_: int) -> Type:
        members = self.member_decorations.get(instruction.result, {})
        marks = [marks_of(members.get(position)) for position in range(len(instruction.args))]
        made = struct_type(id_, [self.type_of(member) for member in instruction.args], marks)
        decorations = self.decorations.get(instruction.result, {})
        if "BufferBlock" in decorations:
            self.buffer_blocks.add(made)
        if "Block" in decorations:
            self.blocks.add(made)
        return made

    def declare_constant(self, instruction: Instruction) -> list[Scalar] | None:
        """Its components, if it is a literal that is small enough to take apart."""
        type_, op, args = self.type_of(instruction.type), instruction.op, instruction.args
        scalars: list[Scalar] = []
        if op == Op.Constant and type_.kind == "scalar" and type_.scalar:
            bits = args[0] | args[1] << 32 if type_.width > 32 else args[0]
            scalars = [Scalar(type_, bits & (1 << type_.width) - 1)]
        elif op in (Op.ConstantTrue, Op.ConstantFalse):
            scalars = [Scalar(type_, int(op == Op.ConstantTrue))]
        elif op == Op.ConstantComposite and type_.is_flat:
            scalars = [scalar for part in args for scalar in self.literals.get(part, ())]
        elif op == Op.ConstantNull and type_.is_flat:
            scalars = [Scalar(leaf, 0) for leaf in leaves(type_) if leaf.scalar]
        if op == Op.ConstantComposite:
            is_zero = self.zeros.issuperset(args)
        else:
            is_zero = op == Op.ConstantNull or (len(scalars) == 1 and not scalars[0].bits)
        if is_zero:
            self.zeros.add(instruction.result)
        if not scalars or len(scalars) != type_.components:
            return None
        self.literals[instruction.result] = scalars
        return scalars


def leaves(type_: Type) -> list[Type]:
    """The types of the components of a flat type."""
    found: list[Type] = []
    pending = [type_]
    while pending and len(found) <= MOST_PARTS:
        current = pending.pop()
        if current.parts:
            pending += [current.part(position)[0] for position in reversed(range(current.length))]
        else:
            found.append(current)
    return found


@lru_cache(maxsize=256)
def _decoration(number: int) -> str:
    return enumerant_name("Decoration", number) or str(number)


_ANNOTATIONS = frozenset(op for op, opcode in OPCODES.items() if opcode.group == "Annotation")
