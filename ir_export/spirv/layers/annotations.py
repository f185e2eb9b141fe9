"""What a module says outside its functions without defining an id: modes, decorations and more."""

from collections import defaultdict

from ..binary.grammar import OPCODES, Op
from ..binary.module import Instruction
from ..export.context import Context
from ..export.declarations import DECORATING, NAMES
from .operands import operand_rows

Said = tuple[str, int, int, str]  # A name, and the position, value and text of one of its operands.

_MODES = (Op.ExecutionMode, Op.ExecutionModeId)
_MEMBER_DECORATING = (Op.MemberDecorate, Op.MemberDecorateString)
_GROUPING = (Op.GroupDecorate, Op.GroupMemberDecorate)
_TOLD_ELSEWHERE = frozenset({*NAMES, Op.EntryPoint, Op.Line, Op.NoLine})


def export_annotations(context: Context) -> None:
    facts, module, base, ids = context.facts, context.module, context.base, context.ids
    version = f"{module.version >> 16 & 255}.{module.version >> 8 & 255}"
    facts.module_header.append((base, version, module.generator >> 16, module.generator & 0xFFFF))
    decorations: dict[int, list[Said]] = defaultdict(list)
    groupings = []
    for number, instruction in enumerate(module.globals):
        op, args = instruction.op, instruction.args
        if instruction.result or op in _TOLD_ELSEWHERE or op not in OPCODES:
            continue
        context.current = instruction
        if op in DECORATING:
            decorations[args[0]] += _said(context, instruction, 1)
        elif op in _MEMBER_DECORATING:
            for said in _said(context, instruction, 2):
                facts.member_decoration.append((ids[args[0]], args[1], *said))
        elif op in _GROUPING:
            groupings.append(instruction)
        elif op in _MODES:
            facts.execution_mode += [(ids[args[0]], *s) for s in _said(context, instruction, 1)]
        else:
            _export_statement(context, number, instruction)
    for grouping in groupings:
        _apply_group(context, grouping, decorations)
    for target, rows in decorations.items():
        facts.decoration += [(ids[target], *said) for said in rows if target in ids]


def _said(context: Context, instruction: Instruction, position: int) -> list[Said]:
    """The enumerant at `position`, with each of its operands."""
    (_, number, name), *operands = operand_rows(context, instruction, position)
    name = name or str(number)
    return [(name, at - 1, value, text) for at, value, text in operands] or [(name, 0, 0, "")]


def _apply_group(
    context: Context, grouping: Instruction, decorations: dict[int, list[Said]]
) -> None:
    context.current, (group, *targets) = grouping, grouping.args
    if grouping.op == Op.GroupDecorate:
        for target in targets:
            decorations[target] = [*{*decorations[target], *decorations[group]}]
    else:
        for target, member in zip(targets[::2], targets[1::2], strict=True):
            rows = [(context.ids[target], member, *said) for said in decorations[group]]
            context.facts.member_decoration += rows


def _export_statement(context: Context, number: int, instruction: Instruction) -> None:
    facts, base, op = context.facts, context.base, instruction.op
    rows = operand_rows(context, instruction)
    names = [text or str(value) for _, value, text in rows]
    if op == Op.Capability:
        facts.capability.append((base, names[0]))
    elif op == Op.Extension:
        facts.extension.append((base, names[0]))
    elif op == Op.MemoryModel:
        facts.memory_model.append((base, names[0], names[1]))
    elif op != Op.SourceContinued or not facts.source_file:
        # The text of the source is long, and `source_file` has it.
        rows = rows[:3] if op == Op.Source and facts.source_file else rows
        facts.module_statement += [
            (base, number, OPCODES[op].name, *row) for row in rows or [(0, 0, "")]
        ]
