"""One run of a program, on all its lanes at once."""

from collections import Counter, defaultdict
from functools import partial
from random import Random
from typing import NamedTuple

from differential.interpreter.arithmetic import UNDEFINED_RESULT, scalar_operations
from differential.interpreter.memory import GARBAGE, Bytes, Private, Undefined
from differential.interpreter.operations import each_component, or_undefined
from differential.interpreter.subgroups import subgroup_operation
from shaderfacts.ir_export.spirv.binary.grammar import Op, enumerant_name

IGNORED = {"Line", "NoLine", "LoopMerge", "SelectionMerge", "Phi", "Nop"}
OWN = ("Function", "Private", "Input", "Output")
ATOMIC_NAMES = {"And": "BitwiseAnd", "Or": "BitwiseOr", "Xor": "BitwiseXor", "FAddEXT": "FAdd"}


class DivergentBarrier(Undefined):
    """Only some lanes of a workgroup reach a barrier of its scope."""


class Resources(NamedTuple):
    bound: object  # From a descriptor's set and binding to a pointer.
    pushed: Bytes = None
    addressed: Bytes = None  # What buffer addresses lead into.


class Watcher:
    """Is told of all that happens. `lanes` are the numbers of those that do it together."""

    def block(self, label, lanes, origins):
        """`origins` has the block that each lane comes from, or None."""

    def value(self, id_, lanes, values):
        pass

    def shared_access(self, instruction, mode, shape, lanes, pointers):
        """`mode` is `read` or `write`."""

    def barrier(self, instruction, lanes, execution, memory, semantics):
        """The scopes are named. A memory barrier has no `execution`."""


class Run:
    def __init__(self, program, lanes, resources, watcher=None, most_steps=200_000, seed=0):
        """`seed` decides the order in which lanes do an atomic together."""
        self.program, self.lanes, self.resources = program, lanes, resources
        self.watcher, self.steps_left, self.random = watcher or Watcher(), most_steps, Random(seed)
        self.values = defaultdict(lambda: [None] * len(lanes))
        self.values.update((id_, [value] * len(lanes)) for id_, value in program.constants.items())
        self.shared = {}  # By workgroup, and by variable unless it is a block.
        self.helpers = set()
        self.workgroup_sizes = Counter(lane.workgroup for lane in lanes)

    def finish(self):
        """Run to the end, and return the lanes that were neither discarded nor demoted."""
        everyone = list(range(len(self.lanes)))
        for variable in self.program.variables:
            self.values[variable.result] = self.variable(variable, everyone)
        return sorted(self.call(self.program.entry, everyone).keys() - self.helpers)

    def get(self, id_, lanes):
        column = self.values[id_]
        return column if len(lanes) == len(column) else [column[lane] for lane in lanes]

    def set(self, id_, lanes, values):
        self.watcher.value(id_, lanes, values)
        if len(lanes) == len(self.lanes):
            self.values[id_] = list(values)
        else:
            column = self.values[id_]
            for lane, value in zip(lanes, values, strict=True):
                column[lane] = value

    def call(self, function, lanes):
        """The result of each lane that returns. The lanes that are furthest behind go first."""
        blocks, results = self.program.blocks(function), {}
        entry = self.program.functions[function].blocks[0].label.result
        waiting = {entry: dict.fromkeys(lanes)}  # For each lane, the block that it comes from.
        while waiting:
            label = min(waiting, key=lambda label: blocks[label][0])
            origins, (*body, last) = waiting.pop(label), blocks[label][1]
            self.steps_left -= len(body) + 1
            if self.steps_left < 0:
                raise TimeoutError("it does not end")
            lanes = sorted(origins)
            self.watcher.block(label, lanes, origins)
            self.take_phis([i for i in body if i.op == Op.Phi], lanes, origins)
            for instruction in body:
                lanes = lanes and self.execute(instruction, lanes)
            if last.op == Op.Return:
                results.update(dict.fromkeys(lanes))
            elif last.op == Op.ReturnValue:
                results.update(zip(lanes, self.get(last.args[0], lanes), strict=True))
            elif lanes and last.op not in (Op.Kill, Op.TerminateInvocation):
                for lane, target in zip(lanes, self.targets(last, lanes), strict=True):
                    waiting.setdefault(target, {})[lane] = label
        return results

    def take_phis(self, phis, lanes, origins):
        taken = []
        for phi in phis:
            columns = dict(zip(phi.args[1::2], map(self.values.get, phi.args[::2]), strict=True))
            taken.append([columns[origins[lane]][lane] for lane in lanes])
        for phi, values in zip(phis, taken, strict=True):
            self.set(phi.result, lanes, values)

    def targets(self, last, lanes):
        args = last.args
        if last.op == Op.Branch:
            return args * len(lanes)
        if last.op == Op.Unreachable or None in (choices := self.get(args[0], lanes)):
            raise Undefined(f"{last} is reached, and has no defined target")
        if last.op == Op.BranchConditional:
            return [args[1] if choice else args[2] for choice in choices]
        width, cases = self.program.shape_of(args[0]).width, {}
        for at in last.layout.ids[2:]:
            bits = args[at - 2] | args[at - 1] << 32 if width == 64 else args[at - 1]
            cases[bits % 2**width] = args[at]
        return [cases.get(choice, args[1]) for choice in choices]

    def execute(self, instruction, lanes):
        """Returns the lanes that go on."""
        name, args = self.program.name_and_args(instruction)
        if name == "FunctionCall":
            parameters = self.program.functions[args[0]].parameters
            parameters = [p.result for p in parameters if p.op == Op.FunctionParameter]
            for parameter, argument in zip(parameters, args[1:], strict=True):
                self.set(parameter, lanes, self.get(argument, lanes))
            results = self.call(args[0], lanes)
            lanes = sorted(results)
            self.set(instruction.result, lanes, [results[lane] for lane in lanes])
        elif name not in IGNORED:
            values = self.results(instruction, name, args, lanes)
            if instruction.result:
                self.set(instruction.result, lanes, values)
        return lanes

    def results(self, instruction, name, args, lanes):
        program = self.program
        match name:
            case "Load":
                return self.load(instruction, args[0], lanes)
            case "Store":
                return self.store(instruction, args[0], lanes, self.get(args[1], lanes))
            case "AccessChain" | "InBoundsAccessChain":
                return self.follow(instruction, lanes)
            case "CopyMemory":
                values = self.load(instruction, args[1], lanes)
                return self.store(instruction, args[0], lanes, values)
            case "Variable":
                return self.variable(instruction, lanes)
            case "Undef":
                return [program.shape(instruction.type).filled(None)] * len(lanes)
            case "ConvertUToPtr":
                return [(self.resources.addressed, at) for at in self.get(args[0], lanes)]
            case "ArrayLength":
                array, offset = program.pointee(args[0]).members[args[1]]
                pointers = self.get(args[0], lanes)
                return [(len(m.data) - at - offset) // array.stride for m, at in pointers]
            case "ControlBarrier" | "MemoryBarrier":
                return self.barrier(instruction, lanes)
            case "DemoteToHelperInvocation":
                return self.helpers.update(lanes)
            case "IsHelperInvocationEXT":
                return [int(lane in self.helpers) for lane in lanes]
            case "DPdxFine" | "DPdyFine":
                return self.derivative(args[0], 1 if name == "DPdxFine" else 2, lanes)
        if name.startswith("Atomic"):
            return self.atomic(instruction, name.removeprefix("Atomic"), lanes)
        if name.startswith("GroupNonUniform"):
            return self.across_subgroups(instruction, name, lanes)
        if not instruction.type:
            raise NotImplementedError(name)
        function, operands = program.pure(instruction)
        return self.apply(function, instruction.type, [self.get(id_, lanes) for id_ in operands])

    def apply(self, function, type_, columns):
        try:
            return list(map(function, *columns))
        except UNDEFINED_RESULT:
            undefined = self.program.shape(type_).filled(None)
            return list(map(partial(or_undefined, function, undefined), *columns))

    def variable(self, instruction, lanes):
        program, id_ = self.program, instruction.result
        shape, storage, marks = program.pointee(id_), program.storage(id_), program.decorations[id_]
        if "Binding" in marks:
            return [self.resources.bound(marks["DescriptorSet"], marks["Binding"])] * len(lanes)
        if storage == "PushConstant":
            return [(self.resources.pushed, 0)] * len(lanes)
        if storage == "Workgroup":
            memories = [self.shared_memory(self.lanes[lane].workgroup, id_) for lane in lanes]
        else:
            memories = [Private() for _ in lanes]
        for lane, memory in zip(lanes, memories, strict=True):
            if storage == "Input":
                key = program.builtin(id_) or marks["Location"]
                shape.store(memory, 0, self.lanes[lane].inputs[key])
            for initial in instruction.args[1:]:
                shape.store(memory, 0, self.values[initial][lane])
        return [(memory, 0) for memory in memories]

    def shared_memory(self, workgroup, variable):
        """All blocks start at one address."""
        program = self.program
        key = workgroup, 0 if program.is_shared_block(variable) else variable
        memory = self.shared.setdefault(key, Bytes(b""))
        memory.data = memory.data.ljust(program.pointee(variable).size, bytes([GARBAGE & 255]))
        return memory

    def follow(self, chain, lanes):
        """An index out of range gives no pointer."""
        _, offset, indexed = self.program.path(chain)
        pointers = [p and (p[0], p[1] + offset) for p in self.get(chain.args[0], lanes)]
        for index, shape in indexed:
            stride, length = shape.stride, shape.length or 2**64
            pointers = [
                (p[0], p[1] + at * stride) if p and at is not None and at < length else None
                for p, at in zip(pointers, self.get(index, lanes), strict=True)
            ]
        return pointers

    def access(self, instruction, mode, pointer, lanes):
        shape, pointers = self.program.pointee(pointer), self.get(pointer, lanes)
        if None in pointers:
            raise Undefined(f"{instruction} is out of bounds")
        if self.program.storage(pointer) == "Workgroup":
            self.watcher.shared_access(instruction, mode, shape, lanes, pointers)
        return shape, pointers

    def load(self, instruction, pointer, lanes):
        shape, pointers = self.access(instruction, "read", pointer, lanes)
        values = [shape.load(memory, at) for memory, at in pointers]
        if shape.kind == "Pointer" and self.program.storage(pointer) not in OWN:
            return [(self.resources.addressed, address) for address in values]
        return values

    def store(self, instruction, pointer, lanes, values):
        shape, pointers = self.access(instruction, "write", pointer, lanes)
        idle = () if self.program.storage(pointer) in OWN else self.helpers
        for lane, (memory, at), value in zip(lanes, pointers, values, strict=True):
            if lane not in idle:
                shape.store(memory, at, value)

    def atomic(self, instruction, name, lanes):
        args = instruction.args
        if name == "Load":
            return self.load(instruction, args[0], lanes)
        if name == "Store":
            return self.store(instruction, args[0], lanes, self.get(args[3], lanes))
        shape, pointers = self.access(instruction, "write", args[0], lanes)
        update = {
            "Exchange": lambda _, new: new,
            "CompareExchange": lambda old, _, new, expected: new if old == expected else old,
        }.get(name) or scalar_operations(shape.width, shape.width)[ATOMIC_NAMES.get(name, name)]
        olds = {}
        for lane, pointer in self.random.sample([*zip(lanes, pointers, strict=True)], len(lanes)):
            if lane not in self.helpers:
                olds[lane] = shape.load(*pointer)
                operands = (self.values[id_][lane] for id_ in args[3:])
                shape.store(*pointer, or_undefined(update, None, olds[lane], *operands))
        return [olds.get(lane) for lane in lanes]

    def barrier(self, instruction, lanes):
        *scopes, semantics = (self.program.constants[id_] for id_ in instruction.args)
        *_, execution, memory = None, *(enumerant_name("Scope", scope) for scope in scopes)
        if execution == "Workgroup":
            present = Counter(self.lanes[lane].workgroup for lane in lanes)
            if any(count < self.workgroup_sizes[group] for group, count in present.items()):
                raise DivergentBarrier(instruction)
        self.watcher.barrier(instruction, lanes, execution, memory, semantics)

    def derivative(self, operand, step, lanes):
        shape, known = self.program.shape_of(operand), self.get(operand, lanes)
        subtract = scalar_operations(shape.width, shape.width)["FSub"]
        known = dict(zip(lanes, known, strict=True))
        ends = [known.get(n | step) for n in lanes], [known.get(n & ~step) for n in lanes]
        function = each_component(subtract, shape, [shape.kind] * 2)
        return self.apply(function, self.program.definitions[operand].type, ends)

    def across_subgroups(self, instruction, name, lanes):
        shape = self.program.shape(instruction.type)
        function, operands = subgroup_operation(name, instruction.args, shape)
        met, active = defaultdict(dict), [self.lanes[lane] for lane in lanes]
        for number, lane in zip(lanes, active, strict=True):
            met[lane.subgroup][lane.position] = tuple(self.values[id_][number] for id_ in operands)
        rows = ((lane.inputs["SubgroupSize"], lane.position, met[lane.subgroup]) for lane in active)
        return self.apply(function, instruction.type, [*zip(*rows, strict=True)])
