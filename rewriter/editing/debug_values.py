"""Tells a debugger what a promoted variable holds, by `DebugValue`."""

from collections import defaultdict
from collections.abc import Sequence

from ...ir_export.spirv.binary.grammar import DEBUG_INFO, Op, extended_names
from ...ir_export.spirv.binary.markers import debug_name
from ...ir_export.spirv.binary.module import Instruction
from .editor import Editor

_DEBUG_VALUE = next(n for n, name in extended_names(DEBUG_INFO).items() if name == "DebugValue")
# Where the value, or the variable, stands among the operands; and where a scope's inlining starts.
_SUBJECT = _INLINED_AT = 3


class DebugValues:
    def __init__(self, module: Editor) -> None:
        self._module = module
        self._declares: dict[int, list[Instruction]] = defaultdict(list)
        for function in module.code.functions if module.has_notes else ():
            for note in function.instructions():
                if debug_name(module.code, note) == "DebugDeclare":
                    self._declares[note.args[_SUBJECT]].append(note)

    def note(self, anchor: Instruction, variable: int, path: Sequence[int], value: int) -> None:
        """From `anchor` on, this part of `variable` is `value`."""
        for declare in self._declares[variable]:
            self._add(anchor, declare, path, value)

    def note_initializer(self, variable: Instruction) -> None:
        if variable.op == Op.Variable and len(variable.args) > 1:
            for declare in self._declares[variable.result][:1]:
                self._add(declare, declare, (), variable.args[1])

    def _add(
        self, anchor: Instruction, declare: Instruction, path: Sequence[int], value: int
    ) -> None:
        module = self._module
        set_, _, local, _, *rest = declare.args
        args = [set_, _DEBUG_VALUE, local, value, *rest, *map(module.declared.uint, path)]
        made = module.make(Op.ExtInst, declare.type, args, anchor)
        # An argument is stored by the caller, and declared by the callee that was inlined.
        if _inlined_at(anchor) != _inlined_at(declare):
            made.scope = declare.scope
        module.insert_before(anchor, made)


def _inlined_at(instruction: Instruction) -> list[int] | None:
    return instruction.scope.args[_INLINED_AT:] if instruction.scope else None


def forget_lost_values(module: Editor) -> None:
    """Call it before a round ends. Where a value has gone, the one before it must not show."""
    for function in module.code.functions if module.has_notes else ():
        defined = {instruction.result for instruction in function.instructions()}
        for note in function.instructions():
            if debug_name(module.code, note) == "DebugValue":
                value = note.args[_SUBJECT]
                is_global = value in module.declared.definitions
                if value not in defined and not is_global and (type_ := module.type_of(value)):
                    note.args[_SUBJECT] = module.declared.undef(type_)
