"""A module, made ready to run: its types, its constants and the order of its blocks."""

from collections import defaultdict
from dataclasses import replace
from functools import cache

from differential.interpreter.memory import Shape
from differential.interpreter.operations import or_undefined, pure_operation
from shaderfacts.ir_export.spirv import read_module
from shaderfacts.ir_export.spirv.binary.grammar import (
    GLSL,
    OPCODES,
    Op,
    enumerant_name,
    extended_names,
)

CHAINS = (Op.AccessChain, Op.InBoundsAccessChain)


class Program:
    def __init__(self, data, specialized=None):
        """`specialized` has the bits of constants, by their `SpecId`."""
        self.module, self.specialized = read_module(data), specialized or {}
        self.definitions = {i.result: i for i in self.module.instructions() if i.result}
        self.functions = {function.head.result: function for function in self.module.functions}
        self.decorations = defaultdict(dict)  # By id, or by id and member.
        self.constants, self.variables, self.size = {}, [], (1, 1, 1)
        for method in (self.shape, self.pointee, self.pure, self.blocks):
            setattr(self, method.__name__, cache(method))
        for instruction in self.module.globals:
            self.declare(instruction)
        for instruction in self.module.globals:
            if instruction.op == Op.ExecutionModeId and self.mode(instruction) == "LocalSizeId":
                self.size = tuple(self.constants[id_] for id_ in instruction.args[2:])
        for id_, value in self.constants.items():
            if self.builtin(id_) == "WorkgroupSize":
                self.size = value

    @staticmethod
    def mode(instruction):
        return enumerant_name("ExecutionMode", instruction.args[1])

    def declare(self, instruction):
        name, args = OPCODES[instruction.op].name, instruction.args
        if name in ("Decorate", "MemberDecorate"):
            target, rest = (args[0], args[1:]) if name == "Decorate" else ((*args[:2],), args[2:])
            self.decorations[target][enumerant_name("Decoration", rest[0])] = [*rest, True][1]
        elif name == "MemoryModel":
            self.memory_model = enumerant_name("MemoryModel", args[1])
        elif name == "EntryPoint":
            self.entry, self.stage = args[1], enumerant_name("ExecutionModel", args[0])
        elif name == "ExecutionMode" and self.mode(instruction) == "LocalSize":
            self.size = tuple(args[2:])
        elif name == "Variable":
            self.variables.append(instruction)
        elif instruction.type and name != "ExtInst":
            self.constants[instruction.result] = self.constant(instruction, name, args)

    def constant(self, instruction, name, args):
        shape = self.shape(instruction.type)
        given = self.specialized.get(self.decorations[instruction.result].get("SpecId"))
        if given is not None:
            return given % 2**shape.width
        match name.removeprefix("Spec"):
            case "Constant":
                return sum(word << 32 * at for at, word in enumerate(args)) % 2**shape.width
            case "ConstantTrue" | "ConstantFalse":
                return int(name.endswith("True"))
            case "Undef" | "ConstantNull":
                return shape.filled(None if name == "Undef" else 0)
            case "ConstantComposite":
                return tuple(self.constants[part] for part in args)
        function, operands = pure_operation(self, instruction.type, OPCODES[args[0]].name, args[1:])
        return or_undefined(function, shape.filled(None), *map(self.constants.get, operands))

    def builtin(self, id_):
        return enumerant_name("BuiltIn", self.decorations[id_].get("BuiltIn"))

    def storage(self, pointer):
        type_ = self.definitions[self.definitions[pointer].type]
        return enumerant_name("StorageClass", type_.args[0])

    def is_shared_block(self, variable):
        held = self.definitions[self.definitions[variable].type].args[1]
        return self.storage(variable) == "Workgroup" and "Block" in self.decorations[held]

    def shape_of(self, value):
        return self.shape(self.definitions[value].type)

    def shape(self, type_, matrix_stride=0, row_major=False):
        kind, args = self.definitions[type_].name[6:], self.definitions[type_].args
        if kind in ("Bool", "Int", "Float"):
            scalar = "UInt" if kind == "Int" and not args[1] else kind
            return Shape("Scalar", args[0] if args else 1, scalar=scalar)
        if kind == "Struct":
            members, end = [], 0
            for position, member in enumerate(args):
                marks = self.decorations[type_, position]
                shape = self.shape(member, marks.get("MatrixStride", 0), "RowMajor" in marks)
                members.append((shape, marks.get("Offset", end)))
                end = members[-1][1] + shape.size
            return Shape(kind, members=tuple(members))
        if kind not in ("Vector", "Matrix", "Array", "RuntimeArray"):
            return Shape("Pointer" if kind == "Pointer" else "Opaque")
        element = self.shape(args[0], matrix_stride, row_major)
        stride = self.decorations[type_].get("ArrayStride", element.size)
        if kind == "Matrix" and row_major:
            element, stride = replace(element, stride=matrix_stride), element.stride
        elif kind == "Matrix":
            stride = matrix_stride or stride
        length = self.constants[args[1]] if kind == "Array" else sum(args[1:])
        return Shape(kind, element.width, element, length, stride)

    def pointee(self, pointer):
        """A matrix is laid out by the struct around it, so its type is not enough."""
        definition = self.definitions[pointer]
        if definition.op in CHAINS:
            return self.path(definition)[0]
        return self.shape(self.definitions[definition.type].args[1])

    def path(self, chain):
        """Where it leads, its members' offset, and each other index with what it indexes."""
        shape, offset, indexed = self.pointee(chain.args[0]), 0, []
        for index in chain.args[1:]:
            if shape.members:
                shape, at = shape.members[self.constants[index]]
                offset += at
            else:
                indexed.append((index, shape))
                shape = shape.element
        return shape, offset, indexed

    def name_and_args(self, instruction):
        args = instruction.args
        if instruction.op != Op.ExtInst:
            return OPCODES[instruction.op].name, args
        is_known = self.module.instruction_sets[args[0]] == GLSL
        return extended_names(GLSL)[args[1]] if is_known else "Nop", args[2:]

    def pure(self, instruction):
        return pure_operation(self, instruction.type, *self.name_and_args(instruction))

    def blocks(self, function):
        """By label: its rank and its body. Merges and continue targets rank after a construct."""
        bodies = {block.label.result: block.body for block in self.functions[function].blocks}
        seen, finished = set(), []

        def targets(body):
            merges = [i for i in body if i.op in (Op.LoopMerge, Op.SelectionMerge)]
            return iter([id_ for i in [*merges, body[-1]] for id_ in i.ids() if id_ in bodies])

        stack = [(None, iter([next(iter(bodies))]))]
        while stack:
            label = next((label for label in stack[-1][1] if label not in seen), None)
            if label is None:
                finished.append(stack.pop()[0])
            else:
                seen.add(label)
                stack.append((label, targets(bodies[label])))
        return {label: (-at, bodies[label]) for at, label in enumerate(finished[:-1])}
