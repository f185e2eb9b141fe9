"""The opcodes and operands that the shared vocabulary does not carry, as the grammar gives them."""

from ..binary.grammar import GLSL, OPCODES, Op, instruction_names
from ..binary.markers import EXTENDED, debug_name
from ..binary.module import Instruction
from ..export.context import Context

#: Their `op` is that of another opcode too.
_AMBIGUOUS = frozenset(
    {Op.InBoundsAccessChain, Op.CopyLogical, Op.LogicalEqual, Op.LogicalNotEqual, Op.FmaKHR}
)
#: Of what is declared outside functions, these are told by their `op` or their `kind` of type.
_PLAIN_GLOBALS = frozenset(
    {
        *(Op.Variable, Op.Undef, Op.Function, Op.SpecConstant, Op.SpecConstantOp),
        *(Op.SpecConstantTrue, Op.SpecConstantFalse, Op.SpecConstantComposite),
        *(Op.TypeVoid, Op.TypeBool, Op.TypeInt, Op.TypeFloat, Op.TypeVector, Op.TypeMatrix),
        *(Op.TypeArray, Op.TypeStruct, Op.TypePointer, Op.TypeFunction),
    }
)
#: How many of the first operands other relations hold: `type`, `pointer_type`, `switch_case`, …
_TOLD = {
    **dict.fromkeys((Op.TypeInt, Op.TypeVector, Op.TypeMatrix, Op.TypePointer), 2),
    **dict.fromkeys((Op.TypeFloat, Op.Variable), 1),
    Op.TypeImage: 7,
    Op.Switch: 1 << 17,
}


def operand_rows(
    context: Context, instruction: Instruction, first: int = 0
) -> list[tuple[int, int, str]]:
    """The position, value and text of each operand from `first` on, which becomes position 0."""
    args, rows = instruction.args, []
    for position, at, kind, value, text in instruction.layout.fields:
        if position >= first:
            if value is None:
                value = context.ids.get(args[at], 0) if kind == "Id" else args[at]
            rows.append((position - first, value, text))
    return rows


def export_operands(context: Context) -> None:
    functions, declarations = context.module.functions, context.declarations
    first_function = context.ids[functions[0].head.result] if functions else 1 << 63
    told = declarations.literals.keys() | _source_strings(context)
    for id_, instruction in context.with_ids():
        op = instruction.op
        if id_ < first_function or op == Op.Function:
            if instruction.result in told:
                continue
            if op not in _PLAIN_GLOBALS:
                _export_opcode(context, id_, op)
            if instruction.result not in declarations.types:
                _export_ids(context, id_, instruction)
        elif op in _AMBIGUOUS:
            _export_opcode(context, id_, op)
        if op in EXTENDED:
            _export_extended(context, id_, instruction, is_global=id_ < first_function)
        elif instruction.layout.literals:
            _export_literals(context, id_, instruction)


def _export_opcode(context: Context, id_: int, op: int) -> None:
    context.facts.opcode.append((id_, OPCODES[op].name if op in OPCODES else str(op)))


def _export_ids(context: Context, id_: int, instruction: Instruction) -> None:
    args, ids = instruction.args, context.ids
    for position, at, kind, _, _ in instruction.layout.fields:
        if kind == "Id":
            context.facts.declaration_operand.append((id_, position, ids.get(args[at], 0)))


def _export_literals(context: Context, id_: int, instruction: Instruction) -> None:
    args, told = instruction.args, _TOLD.get(instruction.op, 0)
    for position, at, kind, value, text in instruction.layout.fields:
        if position >= told and kind != "Id" and not (kind == "BitEnum" and value == 0):
            row = (id_, position, args[at] if value is None else value, text)
            context.facts.literal_operand.append(row)


def _export_extended(context: Context, id_: int, instruction: Instruction, is_global: bool) -> None:
    set_, number = instruction.args[:2]
    name = context.module.instruction_sets.get(set_, "")
    if is_global or name != GLSL:
        row = (id_, 1, number, instruction_names(name).get(number, ""))
        context.facts.literal_operand.append(row)


def _source_strings(context: Context) -> set[int]:
    """Those that hold the text of a file, which `source_file` has."""
    module = context.module
    return {
        instruction.args[-1]
        for instruction in (module.globals if context.facts.source_file else ())
        if instruction.op == Op.ExtInst
        and (debug_name(module, instruction), len(instruction.args))
        in (("DebugSource", 4), ("DebugSourceContinued", 3))
    }
