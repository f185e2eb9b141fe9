"""The state that the parts of the NIR exporter share."""

from collections.abc import Sequence

from ...builder import FactBuilder
from ...derefs import LONGEST_NAME, Deref, DerefTable
from ...facts import BadInput
from ...value_types import Type
from ..read.shader import Instruction, Shader
from ..semantics.glsl_types import TypeTable

# The code of functions is numbered from here, and all else below.
_FIRST_CODE_ID = 1 << 19


class NamedDerefs(DerefTable):
    def __init__(self, facts: FactBuilder) -> None:
        super().__init__(facts)
        self.steps: dict[Deref, str] = {}  # A root's name, or what a part adds to its parent's.
        self.own_names: dict[Deref, str] = {}  # In place of the path.

    def named(self, deref: Deref, step: str) -> Deref:
        self.steps.setdefault(deref, step)
        return deref

    def export_names(self) -> None:
        paths: dict[Deref | None, str] = {None: ""}
        for deref in self.all:
            step, parent = self.steps.get(deref), deref.parent
            if step is None:
                is_letter = parent and parent.type.kind == "vector" and parent.type.length <= 4
                step = f".{'xyzw'[deref.position]}" if is_letter else f"[{deref.position}]"
            path = self.own_names.get(deref) or (paths[parent] + step).removeprefix(".")
            paths[deref] = path = path[:LONGEST_NAME]
            if path:
                self._facts.name.append((deref.id, path))


class Context:
    def __init__(self, shader: Shader, base: int) -> None:
        self.shader = shader
        self.facts = FactBuilder(base, "nir", _FIRST_CODE_ID)
        self.file = self.facts.other_ids.take()
        self.types = TypeTable(self.facts)
        self.derefs = NamedDerefs(self.facts)
        self.function = 0
        self.block = 0
        self.line = 0  # For messages, and for what is made on the way.
        self._constants: dict[tuple[int, tuple[int, ...]], Instruction] = {}
        self._numbers: dict[int, int] = {}

    def listed(self, id_: int, text: str, line: int) -> int:
        self.facts.listing.append((id_, text))
        self.facts.source_line.append((id_, self.file, line))
        return id_

    def place(self, text: str, line: int) -> int:
        """The next id of the current function, for what has no `instruction` row."""
        return self.listed(self.facts.code_ids.take(), text, line)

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
        facts, id_ = self.facts, self.place(text, self.line)
        facts.instruction.append((id_, self.block, op, class_, type_id))
        for position, operand in enumerate(operands):
            facts.operand.append((id_, position, operand))
        if detail:
            facts.modifiers.append((id_, detail))
        return id_

    def emit_as(
        self, instruction: Instruction, op: str, class_: str, operands: list[int], detail: str = ""
    ) -> int:
        """Add one of the dump's instructions, which gets its id."""
        type_id = self.type_of(instruction).id if instruction.width else 0
        instruction.id = self.emit(instruction.text, op, class_, type_id, operands, detail)
        return instruction.id

    def add_global(self, text: str, line: int, class_: str, type_: Type) -> int:
        """A variable, constant or undef that stands in no block."""
        id_ = self.listed(self.facts.other_ids.take(), text, line)
        self.facts.instruction.append((id_, 0, class_, class_, type_.id))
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
            self.facts.takes_component += rows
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
            self.facts.add_literal(id_, component, bits)
        if may_be_float:
            self._add_floats(id_, values, width)

    def _add_floats(self, id_: int, values: Sequence[int], width: int) -> None:
        for component, bits in enumerate(values):
            self.facts.add_float(id_, component, bits, width)

    def mark(self, id_: int, mark: str) -> None:
        self.facts.marked.append((id_, mark))
