"""The state that the parts of the SPIR-V exporter share."""

from collections.abc import Iterator
from functools import cached_property

from ...builder import FactBuilder
from ...derefs import Deref, DerefTable
from ...facts import FIRST_LOCAL_ID
from ...value_types import Type
from ..binary.grammar import OPCODES
from ..binary.module import Instruction, Module
from .declarations import Declarations


class Context:
    def __init__(self, module: Module, base: int) -> None:
        self.module = module
        self.base = base
        self.facts = FactBuilder(base, "spirv")
        self.numbered: list[Instruction] = []  # In the order of their fact ids.
        self.ids: dict[int, int] = {}  # From the module's own ids to fact ids.
        self.definitions: dict[int, Instruction] = {}
        self.declarations = Declarations(self.ids.__getitem__)
        self.deref_table = DerefTable(self.facts)
        self.derefs: dict[int, Deref] = {}  # By the pointer's own id.
        self.stages: set[str] = set()
        self.current: Instruction | None = None  # For messages.
        self.body_size = 0
        self.assembly: tuple[str, str] | None = None  # The path and text that it was made from.
        self.layers: set[object] = set()  # Those that have been added.

    def copy(self) -> "Context":
        """Of one that has only globals so far. The two share their `declarations`."""
        twin = Context(self.module, self.base)
        twin.facts.start_from(self.facts)
        twin.numbered, twin.declarations = self.numbered.copy(), self.declarations
        twin.ids, twin.definitions = self.ids.copy(), self.definitions.copy()
        return twin

    def number(self, instructions: list[Instruction]) -> int:
        """Give fact ids to these instructions, and return the first. Derefs must come after."""
        first = self.facts.code_ids.take(len(instructions))
        ids, definitions = self.ids, self.definitions
        for id_, instruction in enumerate(instructions, first):
            if result := instruction.result:
                ids[result] = id_
                definitions[result] = instruction
        self.numbered += instructions
        if self.module.obscure:
            self._adopt_unknown_results(instructions, first)
        return first

    def _adopt_unknown_results(self, instructions: list[Instruction], first: int) -> None:
        """An id that nothing known defines is the result of the first opcode that may do so."""
        for id_, instruction in enumerate(instructions, first):
            if instruction.op not in OPCODES:
                for word in instruction.args[:2]:
                    if word not in self.ids and word not in self._known_results:
                        self.ids[word] = id_
                        self.definitions[word] = instruction

    @cached_property
    def _known_results(self) -> set[int]:
        return {i.result for i in self.module.instructions() if i.result}

    def with_ids(self) -> Iterator[tuple[int, Instruction]]:
        return enumerate(self.numbered, self.base + FIRST_LOCAL_ID)

    def instruction(self, fact_id: int) -> Instruction:
        return self.numbered[fact_id - self.base - FIRST_LOCAL_ID]

    def type_id_of(self, value: int) -> int:
        """The own id of a value's type, or 0."""
        definition = self.definitions[value]
        if definition.op in OPCODES:
            return definition.type
        return definition.args[0] if definition.args[0] in self.declarations.types else 0

    def type_of(self, value: int) -> Type:
        type_id = self.type_id_of(value)
        return self.declarations.type_of(type_id) if type_id else Type(0, "opaque")
