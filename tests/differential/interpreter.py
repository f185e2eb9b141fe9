"""A second opinion on random shaders, for when lavapipe sees a difference.

Lavapipe 22.3 spoils a value that is computed in a loop and used after it, if other lanes go on
looping, and a right rewrite may bring that about. This knows only what random shaders need, and
raises an exception for anything else.
"""

from array import array
from functools import cache, reduce
from operator import getitem

from differential import arithmetic
from differential.arena import INVOCATIONS, REGION_WORDS
from shaderfacts.ir_export.spirv import read_module
from shaderfacts.ir_export.spirv.binary.grammar import (
    GLSL,
    OPCODES,
    Op,
    enumerant_name,
    extended_names,
)
from shaderfacts.ir_export.spirv.export.code import export_code

# As in runner.c.
REGION_OF_BINDING, PIXELS, SPECIALIZED = (0, 0, 0, 1, 2, 3), 4, (3, 1, -7)
GARBAGE = 0x42A5A5A5
MOST_BLOCKS = 100_000
IGNORED = ("Line", "NoLine", "LoopMerge", "SelectionMerge", "MemoryBarrier", "Phi", "Nop")


class Discarded(Exception):
    pass


class Program:
    """Memory is lists of words, and a pointer is such a list and a position in it."""

    def __init__(self, data, lanes):
        self.module = read_module(data)
        context = export_code(self.module, 0)
        self.declared, self.definitions = context.declarations, context.definitions
        self.order = context.ids
        self.functions = {function.head.result: function for function in self.module.functions}
        self.entry = next(i.args[1] for i in self.module.globals if i.op == Op.EntryPoint)
        self.lanes, self.is_fragment = lanes, "fragment" in context.stages
        self.parts, self.size = cache(self.parts), cache(self.size)

    def decoration(self, id_, name):
        return self.declared.decorations.get(id_, {}).get(name, [None])[0]

    def pointee(self, pointer):
        return self.declared.pointers[self.definitions[pointer].type].pointee

    def parts(self, type_):
        """The type and offset of each part."""
        op, args = self.definitions[type_].op, self.definitions[type_].args
        if op == Op.TypeStruct:
            members, found, end = self.declared.member_decorations.get(type_, {}), [], 0
            for position, member in enumerate(args):
                offset = members.get(position, {}).get("Offset", [4 * end])[0] // 4
                found.append((member, offset))
                end = offset + self.size(member)
            return found
        if op not in (Op.TypeVector, Op.TypeMatrix, Op.TypeArray, Op.TypeRuntimeArray):
            return []
        stride = (self.decoration(type_, "ArrayStride") or 4 * self.size(args[0])) // 4
        length = self.declared.types[type_].length or INVOCATIONS
        return [(args[0], position * stride) for position in range(length)]

    def size(self, type_):
        return max((offset + self.size(part) for part, offset in self.parts(type_)), default=1)

    def load(self, type_, words, at):
        parts = self.parts(type_)
        return tuple(self.load(t, words, at + offset) for t, offset in parts) or words[at]

    def store(self, type_, words, at, value):
        if not (parts := self.parts(type_)):
            words[at] = value
        for position, (part, offset) in enumerate(parts):
            self.store(part, words, at + offset, value[position])

    def run(self, arena):
        memory, shared = array("I", arena).tolist(), {}
        for word in range(4 * INVOCATIONS if self.is_fragment else 0):
            memory[PIXELS * REGION_WORDS + word] = 0
        lanes = [Invocation(self, lane, memory, shared).run() for lane in range(self.lanes)]
        waiting, last = {}, 0
        replies = dict.fromkeys(range(self.lanes))
        while replies:
            for lane, reply in replies.items():
                try:
                    waiting[lane] = lanes[lane].send(reply)
                except StopIteration:
                    waiting.pop(lane, None)
            # Lanes that are behind the others go first.
            places = {place for place, _, _ in waiting.values()}
            last = min(places, key=lambda place: (place <= last, place), default=0)
            met = {lane: found[1:] for lane, found in waiting.items() if found[0] == last}
            replies = {lane: across_lanes(lane, met) for lane in met}
        return array("I", memory).tobytes()


def across_lanes(lane, met):
    instruction, values = met[lane][0], {other: value for other, (_, value) in met.items()}
    if instruction.op == Op.GroupNonUniformIAdd:
        is_scan = enumerant_name("GroupOperation", instruction.args[1]) == "InclusiveScan"
        return sum(v for other, v in values.items() if other <= lane or not is_scan) % 2**32
    if step := {Op.DPdxFine: 1, Op.DPdyFine: 2}.get(instruction.op):
        return arithmetic.SCALAR_OPERATIONS["FSub"](values[lane | step], values[lane & ~step])
    return None


class Invocation:
    def __init__(self, program, lane, memory, shared):
        self.program, self.lane, self.memory, self.shared = program, lane, memory, shared
        self.values, self.blocks_left, self.pixel = {}, MOST_BLOCKS, None

    def run(self):
        for instruction in self.program.module.globals:
            if instruction.type:
                self.execute(instruction)
        try:
            yield from self.call(self.program.entry, [])
        except Discarded:
            return
        if self.pixel:
            start = PIXELS * REGION_WORDS + 4 * self.lane
            self.memory[start : start + 4] = self.pixel

    def call(self, callee, arguments):
        function, values = self.program.functions[callee], self.values
        parameters = [p.result for p in function.parameters if p.op == Op.FunctionParameter]
        values.update(zip(parameters, arguments, strict=True))
        blocks = {block.label.result: block for block in function.blocks}
        before, label = 0, function.blocks[0].label.result
        while (left := self.blocks_left - 1) > 0:
            self.blocks_left, (*body, last) = left, blocks[label].body
            phis = [i for i in body if i.op == Op.Phi]
            values.update({i.result: values[i.args[2 * i.args[1::2].index(before)]] for i in phis})
            for i in body:
                if i.op == Op.FunctionCall:
                    values[i.result] = yield from self.call(i.args[0], self.of(i.args[1:]))
                elif i.op in (Op.DPdxFine, Op.DPdyFine, Op.GroupNonUniformIAdd):
                    values[i.result] = yield self.program.order[i.result], i, values[i.args[-1]]
                elif i.op == Op.ControlBarrier:
                    yield self.program.order[label], i, None
                else:
                    self.execute(i)
            before, args = label, last.args
            match OPCODES[last.op].name:
                case "Branch":
                    label = args[0]
                case "BranchConditional":
                    label = args[1] if values[args[0]] else args[2]
                case "Switch":
                    cases = dict(zip(args[2::2], args[3::2], strict=True))
                    label = cases.get(values[args[0]], args[1])
                case "Return" | "ReturnValue":
                    return values[args[0]] if args else None
                case "Kill" | "TerminateInvocation":
                    raise Discarded
                case _:
                    raise ValueError(f"{last.name} is reached")
        raise TimeoutError("it does not end")

    def of(self, ids):
        return [self.values[id_] for id_ in ids]

    def execute(self, instruction):
        name, args = OPCODES[instruction.op].name, instruction.args
        if name == "SpecConstantOp":
            name, args = OPCODES[args[0]].name, args[1:]
        elif name == "ExtInst" and self.program.module.instruction_sets[args[0]] == GLSL:
            name, args = extended_names(GLSL)[args[1]], args[2:]
        if name not in (*IGNORED, "ExtInst"):
            self.values[instruction.result] = self.result(instruction, name, args)

    def result(self, instruction, name, args):
        program, values, type_ = self.program, self.values, instruction.type
        if function := arithmetic.SCALAR_OPERATIONS.get(name):
            return arithmetic.each_component(function, self.of(args))
        if function := arithmetic.WHOLE_OPERATIONS.get(name):
            return function(*self.of(args))
        if function := arithmetic.ATOMIC_UPDATES.get(name):
            words, at = values[args[0]]
            old, words[at] = words[at], function(words[at], *self.of(args[3:]))
            return old
        match name:
            case "Constant":
                return args[0]
            case "ConstantTrue" | "ConstantFalse":
                return int(name == "ConstantTrue")
            case "SpecConstant" | "SpecConstantFalse":
                return SPECIALIZED[program.decoration(instruction.result, "SpecId")] % 2**32
            case "Undef" | "ConstantNull":
                return program.load(type_, [GARBAGE * (name == "Undef")] * program.size(type_), 0)
            case "ConstantComposite" | "SpecConstantComposite" | "CompositeConstruct":
                if program.definitions[type_].op != Op.TypeVector:
                    return tuple(self.of(args))
                return sum((v if isinstance(v, tuple) else (v,) for v in self.of(args)), ())
            case "CompositeExtract":
                return reduce(getitem, args[1:], values[args[0]])
            case "CompositeInsert":
                return arithmetic.inserted(*self.of(args[:2]), args[2:])
            case "VectorShuffle":
                both = dict(enumerate(values[args[0]] + values[args[1]]))
                return tuple(both.get(position, GARBAGE) for position in args[2:])
            case "Variable":
                return self.variable(instruction)
            case "AccessChain" | "InBoundsAccessChain":
                (words, at), part = values[args[0]], program.pointee(args[0])
                for index in self.of(args[1:]):
                    part, offset = program.parts(part)[index]
                    at += offset
                return words, at
            case "Load":
                return program.load(type_, *values[args[0]])
            case "Store" | "CopyMemory":
                held, source = program.pointee(args[0]), values[args[1]]
                value = source if name == "Store" else program.load(held, *source)
                return program.store(held, *values[args[0]], value)
            case "DemoteToHelperInvocation":
                raise Discarded  # No random shader has both this and a derivative.
        raise NotImplementedError(name)

    def variable(self, instruction):
        program, id_ = self.program, instruction.result
        if (binding := program.decoration(id_, "Binding")) is not None:
            return self.memory, REGION_OF_BINDING[binding] * REGION_WORDS
        words = [GARBAGE] * program.size(program.pointee(id_))
        match enumerant_name("StorageClass", instruction.args[0]):
            case "PushConstant":
                words = [(self.memory, 0)]
            case "Workgroup":
                words = self.shared.setdefault(id_, words)
            case "Output":
                self.pixel = words
            case "Input" if len(words) == 1:
                words = [self.lane]
            case "Input":
                words[:2] = (arithmetic.real_bits(n + 0.5) for n in (self.lane & 1, self.lane >> 1))
        for initial in self.of(instruction.args[1:]):
            program.store(program.pointee(id_), words, 0, initial)
        return words, 0
