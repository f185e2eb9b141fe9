"""A module less all that does not bear on what it does, for a release build."""

from dataclasses import replace

from ...ir_export.spirv.binary.grammar import OPCODES, Op
from ...ir_export.spirv.binary.layout import decode_string
from ...ir_export.spirv.binary.markers import EXTENDED, debug_name
from ...ir_export.spirv.binary.module import Instruction, Module
from ...ir_export.spirv.binary.reader import read_module
from ...ir_export.spirv.export.declarations import DECORATING
from .declared import DECORATION

_FOR_DEBUGGING = frozenset(
    op for op, opcode in OPCODES.items() if opcode.group == "Debug" and op != Op.String
)
_FOR_REFLECTION = (DECORATION.UserSemantic, DECORATION.UserTypeGOOGLE, DECORATION.CounterBuffer)
_THEIR_EXTENSIONS = (
    *("SPV_KHR_non_semantic_info", "SPV_KHR_relaxed_extended_instruction"),
    *("SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type", "SPV_GOOGLE_decorate_string"),
)
_OF_MEMBERS = (Op.MemberDecorate, Op.MemberDecorateString)
_DESCRIBING = DECORATING | {*_OF_MEMBERS, Op.TypeForwardPointer}
_UNLESS_USED = frozenset({Op.String, Op.ExtInstImport, Op.Undef}).union(
    op
    for op, opcode in OPCODES.items()
    if opcode.group in ("Type-Declaration", "Constant-Creation")
)
_INTERFACE = (DECORATION.SpecId, DECORATION.BuiltIn, DECORATION.LinkageAttributes)


def stripped(data: bytes) -> bytes:
    """Ids stay as they are if the grammar does not explain every word that is kept."""
    code = read_module(data)
    kept = _in_use(code, [i for i in code.instructions() if not _is_for_people(code, i)])
    if any(i.op in (Op.DecorateString, Op.MemberDecorateString) for i in kept):
        needed = [i for i in code.globals if _extension(i) == _THEIR_EXTENSIONS[-1]]
        first = next(at for at, i in enumerate(kept) if i.op != Op.Capability)
        kept[first:first] = needed
    bound = _compact_ids(kept) if set(code.obscure).isdisjoint(kept) else code.bound
    return replace(code, globals=kept, functions=[], trailer=[], bound=bound).to_bytes()


def _compact_ids(instructions: list[Instruction]) -> int:
    """Return the new bound."""
    ids = {old: new for new, old in enumerate([0, *(i.result for i in instructions if i.result)])}
    for instruction in instructions:
        instruction.type, instruction.result = ids[instruction.type], ids[instruction.result]
        for position in instruction.layout.ids:
            instruction.args[position] = ids[instruction.args[position]]
    return len(ids)


def _is_for_people(code: Module, instruction: Instruction) -> bool:
    op, args = instruction.op, instruction.args
    if op in EXTENDED:
        is_debug = bool(debug_name(code, instruction))
        return is_debug or code.instruction_sets[args[0]].startswith("NonSemantic.")
    if op in DECORATING or op in _OF_MEMBERS:
        return args[1 + (op in _OF_MEMBERS)] in _FOR_REFLECTION
    return op in _FOR_DEBUGGING or _extension(instruction) in _THEIR_EXTENSIONS


def _extension(instruction: Instruction) -> str:
    return decode_string(instruction.args) if instruction.op == Op.Extension else ""


def _in_use(code: Module, instructions: list[Instruction]) -> list[Instruction]:
    """Less the types and constants that nothing needs, and what describes them."""
    #: What stays if an id does.
    following: dict[int, list[Instruction]] = {}
    pending = []
    for instruction in instructions:
        if instruction.op == Op.Decorate and instruction.args[1] in _INTERFACE:
            pending.append(instruction)
        elif instruction.op in _DESCRIBING:
            following.setdefault(instruction.args[0], []).append(instruction)
        elif instruction.op in _UNLESS_USED and instruction.result:
            following.setdefault(instruction.result, []).append(instruction)
        else:
            pending.append(instruction)
    kept, obscure = set(pending), set(code.obscure)
    while pending:
        instruction = pending.pop()
        operands = instruction.args if instruction in obscure else instruction.ids()
        for id_ in (instruction.result, instruction.type, *operands):
            pending += (more := following.pop(id_, []))
            kept.update(more)
    return [instruction for instruction in instructions if instruction in kept]
