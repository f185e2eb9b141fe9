"""Bytes to a module, refusing what is not well formed."""

import sys
from array import array
from dataclasses import replace
from itertools import repeat
from operator import attrgetter

from ...facts import MOST_BYTES, MOST_INSTRUCTIONS, BadInput
from .grammar import OPCODES, UNDERSTOOD, Op, values
from .layout import Layout, fixed_layout, layout_of
from .markers import LINE_OPS, attach_markers, debug_name, debug_sets, set_name
from .module import MAGIC, TERMINATORS, Block, Function, Instruction, Module

_HEADER_WORDS = 5
_SETS_WITH_LITERALS = ("OpenCL.DebugInfo.100", "DebugInfo", "OpenCL.std")
_OP = attrgetter("op")

# What an instruction's first word tells: its opcode, its length, how many words stand before
# its operands, and its layout if that is complete and depends on nothing else.
_Form = tuple[int, int, int, Layout | None]
_forms: dict[int, _Form] = {}


def read_module(data: bytes) -> Module:
    words, byte_order = _words(data)
    module = Module(words[1], words[2], words[3], words[4], byte_order)
    instructions, defined, used = _split(words, module)
    if any(name in _SETS_WITH_LITERALS for name in module.instruction_sets.values()):
        _hide_literals(module, instructions)
    if not defined.keys() >= used:
        _check_ids(module, instructions, {*defined})
    _nest(module, instructions)
    # An OpLine names its file by an OpString.
    has_lines = Op.String in map(_OP, module.globals) and Op.Line in map(_OP, instructions)
    if has_lines or debug_sets(module):
        module.has_markers = True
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
        at += _front_words(instruction.op) + len(instruction.args)
    return f"{wanted.name} at byte {4 * at}"


def _words(data: bytes) -> tuple[list[int], str]:
    if not data:
        raise BadInput("the file is empty")
    if len(data) > MOST_BYTES:
        raise BadInput(f"{len(data)} bytes is past the limit of {MOST_BYTES}")
    orders = {MAGIC.to_bytes(4, "little"): "little", MAGIC.to_bytes(4, "big"): "big"}
    if data[:4] not in orders:
        advice = "" if 0 in data else "; for source text, use --language or --stage"
        found = data[:4].hex(" ")
        raise BadInput(f"not SPIR-V: at byte 0 stands {found}, not the magic number{advice}")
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


def _front_words(op: int) -> int:
    return 1 + OPCODES[op].has_type + OPCODES[op].has_result if op in OPCODES else 1


def _split(
    words: list[int], module: Module
) -> tuple[list[Instruction], dict[int, Instruction], set[int]]:
    """The instructions, those that define each id, and the ids that they use."""
    instructions: list[Instruction] = []
    definitions: dict[int, Instruction] = {}
    used: list[int] = []
    at, total, bound = _HEADER_WORDS, len(words), module.bound
    blank = object.__new__  # Filling an instruction in here saves a tenth of the reader's time.
    for _ in repeat(None, MOST_INSTRUCTIONS):
        if at == total:
            break
        op, length, front, layout = _forms.get(words[at]) or _form(words, at)
        end = at + length
        if end > total:
            raise BadInput(_bad_length(at, end, total))
        instruction = blank(Instruction)
        instruction.op = op
        instruction.args = args = words[at + front : end]
        instruction.line = instruction.scope = None
        if front == 1:
            instruction.type = instruction.result = 0
        else:
            if front == 2:
                instruction.type, result = 0, words[at + 1]
            else:
                instruction.type = type_ = words[at + 1]
                result = words[at + 2]
                if not type_:
                    raise _refusal(op, at, "has the type %0, which is undefined")
                used.append(type_)
            if result in definitions:
                raise _refusal(op, at, f"defines %{result} a second time")
            if not 0 < result < bound:
                raise _refusal(op, at, f"defines %{result}, outside the header's bound of {bound}")
            instruction.result = result
            definitions[result] = instruction
        instruction.layout = layout = layout or _decode(module, instruction, at, definitions)
        if layout.literals:
            for position in layout.ids:
                used.append(args[position])
        else:
            used += args
        instructions.append(instruction)
        at = end
    if at < total:
        place = f"the instruction at byte {4 * at}"
        raise BadInput(f"{place} is past the limit of {MOST_INSTRUCTIONS} instructions")
    return instructions, definitions, set(used)


def _form(words: list[int], at: int) -> _Form:
    op, length = words[at] & 0xFFFF, words[at] >> 16
    front = _front_words(op)
    if not front <= length <= len(words) - at:
        raise BadInput(_bad_length(at, at + length, len(words)))
    if op not in OPCODES:
        return op, length, front, None
    layout = None if op == Op.Switch else fixed_layout(op, words[at + front : at + length])
    form = _forms[words[at]] = op, length, front, layout
    return form


def _decode(
    module: Module, instruction: Instruction, at: int, definitions: dict[int, Instruction]
) -> Layout:
    """The layout of an instruction whose first word does not decide it."""
    op, args = instruction.op, instruction.args
    try:
        layout = layout_of(op, args, op == Op.Switch and _is_wide(args, definitions))
    except BadInput as error:
        raise _refusal(op, at, str(error)) from None
    if not layout.complete:
        module.obscure.append(instruction)
    if op == Op.ExtInstImport:
        module.instruction_sets[instruction.result] = set_name(instruction)
    return layout


def _refusal(op: int, at: int, problem: str) -> BadInput:
    return BadInput(f"Op{OPCODES[op].name} at byte {4 * at} {problem}")


def _bad_length(at: int, end: int, total: int) -> str:
    place = f"the instruction at byte {4 * at}"
    if end == at:
        return f"{place} has a length of zero"
    if end > total:
        return f"truncated: {place} needs {4 * (end - at)} bytes, and {4 * (total - at)} are left"
    return f"{place} is too short for its result"


def _is_wide(args: list[int], definitions: dict[int, Instruction]) -> bool:
    selector = definitions.get(args[0]) if args else None
    type_ = definitions.get(selector.type) if selector else None
    return type_ is not None and type_.op == Op.TypeInt and type_.args[0] > 32


def _check_ids(module: Module, instructions: list[Instruction], defined: set[int]) -> None:
    defined.add(0)
    for instruction in module.obscure:
        if instruction.op not in OPCODES:
            defined.update(instruction.args[:2])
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
            instruction.layout = replace(instruction.layout, ids=(0,), complete=False)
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
            if block is None and function and op in OPCODES and not debug_name(module, instruction):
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
                if not block.body or block.body[-1].op in UNDERSTOOD:
                    raise refuse(block.label, "starts a block with no terminator")
                module.obscure.append(block.body[-1])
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
    if any(OPCODES[i.op].name == "GraphARM" for i in instructions if i.op in OPCODES):
        raise BadInput("it holds a data graph and no function, so there is nothing to analyse")
    linkage = values("Capability").Linkage
    is_library = any(i.op == Op.Capability and i.args[0] == linkage for i in instructions)
    if not is_library or not any(i.op == Op.MemoryModel for i in instructions):
        end = len(module.to_bytes())
        raise BadInput(f"truncated: the module ends at byte {end}, before any function")
