"""The state that the parts of the NIR exporter share, and the ids that they give out."""

import math
import struct
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ...derefs import Deref, DerefTable
from ...facts import FIRST_LOCAL_ID, LOCAL_MASK, BadInput, Facts
from ...value_types import Type
from ..read.shader import Instruction, Shader
from ..semantics.glsl_types import TypeTable

# The code of functions is numbered from here, and all else below.
_FIRST_CODE_ID = 1 << 19
_FLOAT_FORMATS = {16: "<e", 32: "<f", 64: "<d"}
_LONGEST_PATH = 200
RAY_STAGES = ("ray_generation", "intersection", "any_hit", "closest_hit", "miss", "callable")


class NamedDerefs(DerefTable):
    """Also makes the parts that a parent's type does not describe, and names every path."""

    def __init__(self, facts: Facts, fresh_ids: Iterator[int]) -> None:
        super().__init__(facts, fresh_ids)
        self.steps: dict[Deref, str] = {}  # A root's name, or what a part adds to its parent's.
        self.own_names: dict[Deref, str] = {}  # In place of the path.

    def typed_member(self, parent: Deref, position: int, type_: Type, step: str) -> Deref:
        if position not in parent.parts:
            part = self._part(parent, position, type_, step)
            part.position = position
            self._facts["deref_member"].append((part.id, parent.id, position, 0, type_.id))
        return parent.parts[position]

    def typed_element(self, parent: Deref, index: int, type_: Type, step: str) -> Deref:
        if -index not in parent.parts:
            part = self._part(parent, -index, type_, step)
            part.index = index
            self._facts["deref_index"].append((part.id, parent.id, index, type_.id))
        return parent.parts[-index]

    def _part(self, parent: Deref, key: int, type_: Type, step: str) -> Deref:
        part = Deref(next(self._fresh_ids), type_, parent.storage, parent.marks, parent)
        parent.parts[key], self.steps[part] = self._add(part), step
        return part

    def export_names(self) -> None:
        paths: dict[Deref | None, str] = {None: ""}
        for deref in self.all:
            step, parent = self.steps.get(deref), deref.parent
            if step is None:
                is_letter = parent and parent.type.kind == "vector" and parent.type.length <= 4
                step = f".{'xyzw'[deref.position]}" if is_letter else f"[{deref.position}]"
            path = self.own_names.get(deref) or (paths[parent] + step).removeprefix(".")
            paths[deref] = path = path[:_LONGEST_PATH]
            if path:
                self._facts["name"].append((deref.id, path))


class Context:
    def __init__(self, shader: Shader, base: int) -> None:
        self.shader, self.base = shader, base
        self.facts: Facts = defaultdict(list)
        self.fresh_ids = _ids(base, FIRST_LOCAL_ID, _FIRST_CODE_ID, "constants, types and derefs")
        self.code_ids = _ids(base, _FIRST_CODE_ID, LOCAL_MASK + 1, "instructions and swizzles")
        self.file = next(self.fresh_ids)
        self.types = TypeTable(self.facts, self.fresh_ids)
        self.derefs = NamedDerefs(self.facts, self.fresh_ids)
        self.unknown: Counter[str] = Counter()
        self.function = 0
        self.block = 0
        self.line = 0  # For messages, and for what is made on the way.
        self._constants: dict[tuple[int, tuple[int, ...]], Instruction] = {}
        self._numbers: dict[int, int] = {}

    def listed(self, id_: int, text: str, line: int) -> int:
        self.facts["listing"].append((id_, text))
        self.facts["source_line"].append((id_, self.file, line))
        return id_

    def emit(
        self,
        text: str,
        op: str,
        class_: str,
        type_id: int,
        operands: Sequence[int],
        detail: str = "",
    ) -> int:
        """Add an instruction to the current block."""
        facts, id_ = self.facts, next(self.code_ids)
        facts["listing"].append((id_, text))
        facts["source_line"].append((id_, self.file, self.line))
        facts["instruction"].append((id_, self.block, op, class_, type_id))
        for position, operand in enumerate(operands):
            facts["operand"].append((id_, position, operand))
        if detail:
            facts["modifiers"].append((id_, detail))
        return id_

    def add_global(self, text: str, line: int, class_: str, type_: Type) -> int:
        """A variable, constant or undef that stands in no block."""
        id_ = self.listed(next(self.fresh_ids), text, line)
        self.facts["instruction"].append((id_, 0, class_, class_, type_.id))
        return id_

    def type_of(self, value: Instruction) -> Type:
        if not value.width:
            raise BadInput("it should have a result")
        return self.types.sized(value.scalar, value.width, value.components)

    def value(self, value: Instruction) -> int:
        """Its id. Like SPIR-V's, a constant or undef needs no instruction in a block."""
        if not value.id:
            kind = value.form.kind
            if kind not in ("constant", "undef"):
                raise BadInput(f"it uses {value.name} where its definition does not reach")
            value.id = self.add_global(value.text, value.line, kind, self.type_of(value))
            if kind == "constant":
                self._add_constant(value)
        return value.id

    def _add_constant(self, value: Instruction) -> None:
        bits, width = value.form.bits, value.width
        if len(bits) != value.components or max(bits) >> width:
            raise BadInput(f"the constant {value.name} does not have the size that it says")
        may_be_float = value.scalar != "int"
        self.add_literal(value.id, bits, width, may_be_float)
        # NIR repeats a constant where SPIR-V has one. As copies, a phi of them is still constant.
        first = self._constants.setdefault((width, bits), value)
        if first is not value:
            rows = [(value.id, at, first.id, at) for at in range(len(bits))]
            self.facts["takes_component"] += rows
            if may_be_float and first.scalar == "int":
                first.scalar = "mixed"
                self._add_floats(first.id, bits, width)

    def values(self, instruction: Instruction) -> list[int]:
        return [source.id or self.value(source) for source in instruction.sources]

    def number(self, bits: int) -> int:
        """The id of a 32-bit constant that the dump has only as text."""
        if bits not in self._numbers:
            type_ = self.types.sized("int", 32, 1)
            self._numbers[bits] = self.add_global(str(bits), self.line, "constant", type_)
            self.add_literal(self._numbers[bits], [bits & 0xFFFFFFFF], 32, False)
        return self._numbers[bits]

    def add_literal(self, id_: int, values: Sequence[int], width: int, may_be_float: bool) -> None:
        for component, bits in enumerate(values):
            self.facts["literal"].append((id_, component, bits - (bits >> 63 << 64)))
        if may_be_float:
            self._add_floats(id_, values, width)

    def _add_floats(self, id_: int, values: Sequence[int], width: int) -> None:
        for component, bits in enumerate(values if width in _FLOAT_FORMATS else ()):
            (number,) = struct.unpack(_FLOAT_FORMATS[width], bits.to_bytes(width // 8, "little"))
            if math.isfinite(number):
                self.facts["float_literal"].append((id_, component, number))

    def mark(self, id_: int, mark: str) -> None:
        self.facts["marked"].append((id_, mark))


def _ids(base: int, first: int, end: int, what: str) -> Iterator[int]:
    yield from range(base + first, base + end)
    raise BadInput(f"its {what} are past the limit of {end - first:,}")
