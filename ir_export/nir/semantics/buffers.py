"""Tells which values name one and the same buffer for a whole run of the shader."""

from ..read.shader import Function, Instruction
from .intrinsics import intrinsic_meaning
from .opcodes import alu_meaning

_DEEPEST = 16
# The rules compare buffers in pairs. Any more are told apart by their addresses alone.
_MOST_BUFFERS = 64


class Buffers:
    """Drivers compute a descriptor again wherever it is needed, so equal computations are one."""

    def __init__(self) -> None:
        self._run_once: set[Instruction] = set()
        self._known: dict[Instruction, Instruction | None] = {}
        self._first: dict[object, Instruction] = {}
        self._given: set[Instruction] = set()

    def note_run_once(self, function: Function) -> None:
        for block in function.blocks:
            if not block.in_loop:
                self._run_once.update(block.body)

    def identify(self, value: Instruction) -> Instruction | None:
        """The first value that is known to equal this one, unless it may change."""
        first = self._leader(value, _DEEPEST)
        if first and len(self._given) < _MOST_BUFFERS:
            self._given.add(first)
        return first if first in self._given else None

    def _leader(self, value: Instruction, depth: int) -> Instruction | None:
        if value not in self._known:
            leader = self._known[value] = value if value in self._run_once else None
            if depth and _is_repeatable(value):
                sources = tuple(self._leader(source, depth - 1) for source in value.sources)
                if None not in sources:
                    form, size = value.form, (value.width, value.components)
                    key = (form.op, form.detail, form.bits, str(value.takes), size, sources)
                    leader = self._first.setdefault(key, value)
            self._known[value] = leader
        return self._known[value]


def _is_repeatable(value: Instruction) -> bool:
    kind, op = value.form.kind, value.form.op
    if kind not in ("alu", "intrinsic"):
        return kind == "constant"
    return (alu_meaning if kind == "alu" else intrinsic_meaning)(op).class_ in ("pure", "may_trap")
