"""Bytes to a module, refusing what is not well formed."""

import sys
from array import array
from operator import attrgetter

from ...facts import MOST_BYTES, MOST_INSTRUCTIONS, BadInput
from .grammar import OPCODES, Op, values
from .layout import Layout, is_fixed, layout_of
from .markers import LINE_OPS, attach_markers, debug_name, debug_sets, set_name
from .module import MAGIC, TERMINATORS, Block, Function, Instruction, Module

_HEADER_WORDS = 5
_FRONT_WORDS = {op: opcode.has_type + opcode.has_result for op, opcode in OPCODES.items()}
# Names are too many to decode one by one, and nothing but their target is an id.
_NAME_LAYOUTS = {
    Op.Name: layout_of(Op.Name, [1, 0]),
    Op.MemberName: layout_of(Op.MemberName, [1, 0, 0]),
}
_SETS_WITH_LITERALS = ("OpenCL.DebugInfo.100", "DebugInfo", "OpenCL.std")
_OP, _TYPE = attrgetter("op"), attrgetter("type")

# What an instruction's first word tells: its opcode, its length, the words of its type and result,
# and its layout if that is complete and depends on nothing else.
_Form = tuple[int, int, int, Layout | None]
_forms: dict[int, _Form] = {}


def read_module(data: bytes) -> Module:
    words, byte_order = _words(data)
    module = Module(words[1], words[2], words[3], words[4], byte_order)
    instructions, definitions = _split(words, module)
    imports = Op.ExtInstImport
    module.instruction_sets = {
        id_: set_name(found) for id_, found in definitions.items() if found.op == imports
    }
    _check_ids(module, instructions, definitions)
    _nest(module, instructions)
    if debug_sets(module) or Op.Line in map(_OP, instructions):
        attach_markers(module)
    return module


def place_of(module: Module, instruction: Instruction) -> str:
    """Where an instruction of a module as it was read stands, for messages."""
    return _place(list(module.instructions()), instruction)


def _place(instructions: list[Instruction], wanted: Instruction) -> str:
    at = _HEADER_WORDS
    for instruction in instructions:
        if instruction is wanted:
            break
        at += 1 + _FRONT_WORDS.get(instruction.op, 0) + len(instruction.args)
    return f"{wanted.name} at byte {4 * at}"


def _words(data: bytes) -> tuple[list[int], str]:
    if not data:
        raise BadInput("the file is empty")
    if len(data) > MOST_BYTES:
        raise BadInput(f"{len(data)} bytes is past the limit of {MOST_BYTES}")
    orders = {MAGIC.to_bytes(4, "little"): "little", MAGIC.to_bytes(4, "big"): "big"}
    if data[:4] not in orders:
        raise BadInput(f"not SPIR-V: at byte 0 stands {data[:4].hex(' ')}, not the magic number")
    if len(data) < 4 * _HEADER_WORDS:
        raise BadInput(f"truncated: the header at byte 0 needs 20 bytes, and {len(data)} are left")
    if spare := len(data) % 4:
        raise BadInput(
            f"truncated: the word at byte {len(data) - spare} needs 4 bytes, and {spare} are left"
        )
    words = array("I", data)
    if orders[data[:4]] != sys.byteorder:
        words.byteswap()
    return words.tolist(), orders[data[:4]]


def _split(words: list[int], module: Module) -> tuple[list[Instruction], dict[int, Instruction]]:
    instructions: list[Instruction] = []
    definitions: dict[int, Instruction] = {}
    at, total, bound = _HEADER_WORDS, len(words), module.bound
    for _ in range(MOST_INSTRUCTIONS):
        if at == total:
            return instructions, definitions
        op, length, front, layout = _forms.get(words[at]) or _form(words[at])
        start, end = at + 1 + front, at + length
        if not start <= end <= total:
            raise BadInput(_bad_length(at, end, total))
        args = words[start:end]
        type_ = words[at + 1] if front == 2 else 0
        result = words[start - 1] if front else 0
        if layout:
            instruction = Instruction(op, type_, result, args, layout)
        else:
            instruction = Instruction(
                op, type_, result, args, _decode(words, at, args, definitions)
            )
            if not instruction.layout.complete:
                module.obscure.append(instruction)
        if front:
            if result in definitions or not 0 < result < bound or (front == 2 and not type_):
                problem = _bad_result(instruction, definitions, bound)
                raise BadInput(f"{instruction.name} at byte {4 * at} {problem}")
            definitions[result] = instruction
        instructions.append(instruction)
        at = end
    if at < total:
        place = f"the instruction at byte {4 * at}"
        raise BadInput(f"{place} is past the limit of {MOST_INSTRUCTIONS} instructions")
    return instructions, definitions


def _form(first_word: int) -> _Form:
    op = first_word & 0xFFFF
    return op, first_word >> 16, _FRONT_WORDS.get(op, 0), None


def _decode(
    words: list[int], at: int, args: list[int], definitions: dict[int, Instruction]
) -> Layout:
    """The layout of the instruction at word `at`. It is kept if its first word decides it."""
    op, length, front, _ = _form(words[at])
    if op in _NAME_LAYOUTS and len(args) > 1:
        layout, fixed = _NAME_LAYOUTS[op], True
    else:
        try:
            layout = layout_of(op, args, op == Op.Switch and _is_wide(args, definitions))
        except BadInput as error:
            raise BadInput(f"Op{OPCODES[op].name} at byte {4 * at} {error}") from None
        fixed = layout.complete and op != Op.Switch and is_fixed(op, len(args))
    if op in OPCODES:
        _forms[words[at]] = op, length, front, layout if fixed else None
    return layout


def _bad_length(at: int, end: int, total: int) -> str:
    place = f"the instruction at byte {4 * at}"
    if end == at:
        return f"{place} has a length of zero"
    if end > total:
        return f"truncated: {place} needs {4 * (end - at)} bytes, and {4 * (total - at)} are left"
    return f"{place} is too short for its result"


def _bad_result(instruction: Instruction, definitions: dict[int, Instruction], bound: int) -> str:
    if instruction.result in definitions:
        return f"defines %{instruction.result} a second time"
    if 0 < instruction.result < bound:
        return "has the type %0, which is undefined"
    return f"defines %{instruction.result}, outside the header's bound of {bound}"


def _is_wide(args: list[int], definitions: dict[int, Instruction]) -> bool:
    selector = definitions.get(args[0]) if args else None
    type_ = definitions.get(selector.type) if selector else None
    return type_ is not None and type_.op == Op.TypeInt and type_.args[0] > 32


def _check_ids(
    module: Module, instructions: list[Instruction], definitions: dict[int, Instruction]
) -> None:
    defined = {0, *definitions}
    for instruction in module.obscure:
        if instruction.op not in OPCODES:
            defined.update(instruction.args[:2])
    if any(name in _SETS_WITH_LITERALS for name in module.instruction_sets.values()):
        _hide_literals(module, instructions)
    used = {i.args[position] for i in instructions for position in i.layout.ids}
    if 0 not in used and used <= defined and defined.issuperset(map(_TYPE, instructions)):
        return
    for instruction in instructions:
        missing = [word for word in instruction.ids() if word not in defined or not word]
        if missing or instruction.type not in defined:
            place = _place(instructions, instruction)
            raise BadInput(f"{place} uses %{[instruction.type, *missing][-1]}, which is undefined")


def _hide_literals(module: Module, instructions: list[Instruction]) -> None:
    """The core grammar calls every operand of OpExtInst an id; in some sets some are not."""
    for instruction in instructions:
        is_extended = instruction.op == Op.ExtInst
        if is_extended and module.instruction_sets.get(instruction.args[0]) in _SETS_WITH_LITERALS:
            instruction.layout = instruction.layout._replace(ids=(0,), complete=False)
            module.obscure.append(instruction)


def _nest(module: Module, instructions: list[Instruction]) -> None:
    """Sort the instructions into globals, functions and blocks."""

    def refuse(instruction: Instruction, problem: str) -> BadInput:
        return BadInput(f"{_place(instructions, instruction)} {problem}")

    structural = {Op.Function, Op.FunctionParameter, Op.Label, Op.FunctionEnd, *TERMINATORS}
    function: Function | None = None
    block: Block | None = None
    current = module.globals
    for instruction in instructions:
        op = instruction.op
        if op not in structural:
            if function and not block and op in OPCODES and not debug_name(module, instruction):
                raise refuse(instruction, "stands outside any block")
            current.append(instruction)
        elif op in TERMINATORS:
            if block is None:
                raise refuse(instruction, "stands outside any block")
            current.append(instruction)
            block, current = None, []
        elif op == Op.Function:
            if function:
                raise refuse(function.head, "starts a function with no end")
            function = Function(instruction, current if module.functions else [])
            module.functions.append(function)
            current = function.parameters
        elif function is None:
            raise refuse(instruction, "stands outside any function")
        elif op == Op.FunctionParameter:
            if function.blocks:
                raise refuse(instruction, "follows the function's first block")
            current.append(instruction)
        else:
            if block:
                current = _after_unknown_terminator(block)
                if not block.body or block.body[-1].op in OPCODES:
                    raise refuse(block.label, "starts a block with no terminator")
            between = current if function.blocks else []
            if op == Op.Label:
                block = Block(instruction, before=between)
                function.blocks.append(block)
                current = block.body
            else:
                function.end = [*between, instruction]
                function, block, current = None, None, []
    if function:
        raise refuse(function.head, "starts a function with no end")
    if module.functions:
        module.trailer = current
    _check_complete(module, instructions)


def _after_unknown_terminator(block: Block) -> list[Instruction]:
    markers: list[Instruction] = []
    while block.body and block.body[-1].op in LINE_OPS:
        markers.insert(0, block.body.pop())
    return markers


def _check_complete(module: Module, instructions: list[Instruction]) -> None:
    """A file cut off between two early instructions has no undefined id to give it away."""
    if module.functions or module.obscure:
        return
    linkage = values("Capability").Linkage
    is_library = any(i.op == Op.Capability and i.args[0] == linkage for i in instructions)
    if not is_library or not any(i.op == Op.MemoryModel for i in instructions):
        end = len(module.to_bytes())
        raise BadInput(f"truncated: the module ends at byte {end}, before any function")
