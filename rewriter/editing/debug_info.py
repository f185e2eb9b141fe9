"""Keeps lines, scopes and descriptions of variables true while code moves.

Line and scope markers are taken out of the blocks, since each instruction knows its own, and are
put back on output.
"""

from collections.abc import Callable, Iterator

from ...ir_export.spirv.binary.grammar import DEBUG_INFO, Op, extended_names
from ...ir_export.spirv.binary.markers import LINE_OPS, MARKERS, debug_name, debug_sets
from ...ir_export.spirv.binary.module import Block, Function, Instruction, Module
from ...ir_export.spirv.export.control_flow import MERGES
from ...ir_export.spirv.export.operations import VARIABLES
from .declared import Declared
from .structure import Structure

_NUMBERS = {name: number for number, name in extended_names(DEBUG_INFO).items()}
_DECLARABLE = (*VARIABLES, Op.FunctionParameter)


def take_out_markers(code: Module) -> None:
    has_notes = bool(debug_sets(code))
    for function in code.functions:
        function.parameters = [p for p in function.parameters if p.op == Op.FunctionParameter]
        function.end = function.end[-1:]
        for block in function.blocks:
            block.before = []
            block.body = [i for i in block.body if i.op not in LINE_OPS]
            if has_notes:
                block.body = [i for i in block.body if debug_name(code, i) not in MARKERS]


def with_markers(body: list[Instruction], new_id: Callable[[], int]) -> Iterator[Instruction]:
    """A block's instructions, each behind the markers that it needs."""
    line = scope = previous = None
    for instruction in body:
        # No extended instruction may precede a phi or variable, and nothing may follow a merge.
        if (
            instruction.line is not line or instruction.scope is not scope
        ) and previous not in MERGES:
            is_early = instruction.op == Op.Phi or instruction.op in VARIABLES
            if not is_early and not _same(instruction.scope, scope):
                yield _marker(instruction.scope, scope, "DebugNoScope", new_id)
                scope = instruction.scope
            wanted = instruction.line
            if not _same(wanted, line) and not (is_early and wanted and wanted.op != Op.Line):
                yield _marker(wanted, line, "DebugNoLine", new_id)
                line = wanted
        yield instruction
        previous = instruction.op


def _same(first: Instruction | None, second: Instruction | None) -> bool:
    return first is second or bool(first and second and first.args == second.args)


def _marker(
    wanted: Instruction | None, last: Instruction | None, end: str, new_id: Callable[[], int]
) -> Instruction:
    if wanted:
        id_ = new_id() if wanted.result else 0
        return Instruction(wanted.op, wanted.type, id_, wanted.args, wanted.layout)
    assert last
    if last.op == Op.Line:
        return Instruction(Op.NoLine, 0, 0, [])
    return Instruction(last.op, last.type, new_id(), [last.args[0], _NUMBERS[end]])


def without_stale_notes(code: Module, function: Function, globals_: set[int]) -> list[Block]:
    """The blocks, less the debug instructions whose subject is gone or no longer reaches them."""
    structure = Structure(function)
    entry = function.blocks[0].label.result
    homes = dict.fromkeys((parameter.result for parameter in function.parameters), entry)

    declarable = {i.result for i in function.instructions() if i.op in _DECLARABLE}

    def is_true(note: Instruction, label: int) -> bool:
        if debug_name(code, note) == "DebugDeclare" and note.args[3] not in declarable:
            return False
        return all(
            id_ in globals_ or (id_ in homes and structure.dominates(homes[id_], label))
            for id_ in note.ids()
        )

    blocks = []
    for block in function.blocks:
        body, label = [], block.label.result
        for instruction in block.body:
            homes[instruction.result] = label
            if not debug_name(code, instruction) or is_true(instruction, label):
                body.append(instruction)
        blocks.append(Block(block.label, body))
    return blocks


def without_stale_subjects(
    code: Module, globals_: list[Instruction], defined: set[int], new_id: Callable[[], int]
) -> Iterator[Instruction]:
    """The globals, with `DebugInfoNone` for each variable that a description has lost."""
    for instruction in globals_:
        if debug_name(code, instruction) and not defined.issuperset(instruction.ids()):
            op, type_, args = instruction.op, instruction.type, instruction.args
            none = Instruction(op, type_, new_id(), [args[0], _NUMBERS["DebugInfoNone"]])
            yield none
            args = args[:2] + [id_ if id_ in defined else none.result for id_ in args[2:]]
            instruction = Instruction(op, type_, instruction.result, args, instruction.layout)
        yield instruction


class InlinedScopes:
    """The scopes of a callee's instructions, once they stand in the place of `call`."""

    def __init__(self, declared: Declared, call: Instruction) -> None:
        self._declared, self._call = declared, call

    def __call__(self, scope: Instruction | None) -> Instruction | None:
        if not scope or not self._call.scope:
            return None
        args = [*scope.args[:3], self._site(*scope.args[3:])]
        return Instruction(scope.op, scope.type, scope.result, args)

    def _site(self, inner: int = 0) -> int:
        declared, scope, line = self._declared, self._call.scope, self._call.line
        assert scope
        if inner:
            args = declared.definitions[inner].args
            args = [*args[:4], self._site(*args[4:])]
        else:
            if line and line.op != Op.Line:
                number = line.args[3]
            else:
                number = declared.uint(line.args[1] if line else 0)
            args = [scope.args[0], _NUMBERS["DebugInlinedAt"], number, *scope.args[2:]]
        return declared.declare(scope.op, scope.type, args)
