"""An edited module as bytes: in order, with its markers, and with nothing left dangling."""

from dataclasses import replace
from itertools import count

from ...ir_export.spirv.binary.grammar import OPCODES, Op
from ...ir_export.spirv.binary.markers import debug_sets
from ...ir_export.spirv.binary.module import Block, Instruction, Module
from ...ir_export.spirv.binary.reader import read_module
from ...ir_export.spirv.export.declarations import DECORATING
from ..errors import Unsafe
from .debug_info import with_markers, without_stale_notes, without_stale_subjects
from .declared import DECORATION

_DESCRIBING = DECORATING | {Op.Name}
_ONLY_FOR_DEBUGGING = (Op.Line, Op.NoLine, Op.SourceContinued, Op.ModuleProcessed)
_UNLESS_USED = frozenset(
    {
        *(Op.Constant, Op.ConstantTrue, Op.ConstantFalse, Op.ConstantComposite, Op.ConstantNull),
        *(Op.Undef, Op.TypePointer, Op.TypeFunction),
    }
)
# New names and decorations stand among the types and constants, which have section 3.
_SECTIONS = {
    op: 2 if opcode.group == "Annotation" else int(op == Op.ModuleProcessed)
    for op, opcode in OPCODES.items()
    if opcode.group in ("Mode-Setting", "Extension", "Debug", "Annotation")
    and op not in (Op.Line, Op.NoLine, Op.ExtInst, Op.ExtInstWithForwardRefsKHR)
}


def written(code: Module) -> bytes:
    """`code` itself stays as it is."""
    ids = count(code.bound)
    new_id = ids.__next__
    defined = {i.result for i in code.globals} | {f.head.result for f in code.functions}
    functions, has_notes = [], bool(debug_sets(code))
    for function in code.functions:
        blocks = function.blocks
        if blocks and has_notes:
            blocks = without_stale_notes(code, function, defined)
        blocks = [Block(block.label, list(with_markers(block.body, new_id))) for block in blocks]
        functions.append(replace(function, blocks=blocks))
    result = replace(code, functions=functions, globals=[])
    globals_ = [_with_interface(i, defined) if i.op == Op.EntryPoint else i for i in code.globals]
    if has_notes:
        globals_ = list(without_stale_subjects(code, globals_, defined, new_id))
    result.globals = _in_use(globals_, list(result.instructions()))
    result.globals.sort(key=lambda instruction: _SECTIONS.get(instruction.op, 3))
    result.bound = next(ids)
    return result.to_bytes()


def without_source(data: bytes) -> bytes:
    """Less what glslang's `-g` adds: lines, the files' names and texts, and the options."""
    code = read_module(data)
    kept = [i for i in code.instructions() if i.op not in _ONLY_FOR_DEBUGGING]
    for instruction in kept:
        if instruction.op == Op.Source:
            instruction.become(Op.Source, instruction.args[:2])
    # A string that is still used is a format of debugPrintf, or the like.
    used = {id_ for i in kept for id_ in (i.args if i in code.obscure else i.ids())}
    kept = [i for i in kept if i.op != Op.String or i.result in used]
    sources = [i for i in kept if i.op == Op.Source]  # One for each file.
    kept = [i for i in kept if i.op != Op.Source or i is sources[0]]
    return replace(code, globals=kept, functions=[], trailer=[]).to_bytes()


def _with_interface(entry_point: Instruction, defined: set[int]) -> Instruction:
    ids = entry_point.layout.ids
    args = [word for at, word in enumerate(entry_point.args) if at not in ids or word in defined]
    return Instruction(Op.EntryPoint, 0, 0, args)


def _in_use(globals_: list[Instruction], others: list[Instruction]) -> list[Instruction]:
    used: set[int] = set()
    for instruction in globals_:
        if instruction.op == Op.Decorate and instruction.args[1] == DECORATION.BuiltIn:
            used.add(instruction.args[0])
        elif instruction.op in _DESCRIBING:
            used.update(instruction.ids()[1:])
        elif instruction.op not in _UNLESS_USED:
            others.append(instruction)
    used |= {i.args[position] for i in others for position in i.layout.ids}
    used |= {instruction.type for instruction in others}
    for instruction in reversed(globals_):
        if instruction.op in _UNLESS_USED and instruction.result in used:
            used.update(instruction.ids(), (instruction.type,))
    results = {instruction.result for instruction in others}
    if missing := used.difference(results, (i.result for i in globals_), (0,)):
        raise Unsafe(f"%{min(missing)} would be used and no longer defined; is it valid?")
    used |= results
    return [
        i for i in globals_ if (i.args[0] if i.op in _DESCRIBING else i.result) in used or _stays(i)
    ]


def _stays(instruction: Instruction) -> bool:
    return instruction.op not in _DESCRIBING and instruction.op not in _UNLESS_USED
