"""The state that the parts of the SPIR-V exporter share, and the ids that they give out."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ...derefs import Deref, DerefTable
from ...facts import FIRST_LOCAL_ID, LOCAL_MASK, BadInput, Facts
from ...value_types import Type
from ..binary.grammar import OPCODES
from ..binary.module import Instruction, Module
from .declarations import Declarations


class Context:
    def __init__(self, module: Module, base: int) -> None:
        self.module = module
        self.base = base
        self.facts: Facts = defaultdict(list)
        self.numbered: list[Instruction] = []  # In the order of their fact ids.
        self.ids: dict[int, int] = {}  # From the module's own ids to fact ids.
        self.definitions: dict[int, Instruction] = {}
        self.declarations = Declarations(module, self.ids.__getitem__)
        #: Ids that no instruction has. All instructions must be numbered before the first.
        self.fresh_ids = _ids_after(base, self.numbered)
        self.deref_table = DerefTable(self.facts, self.fresh_ids)
        self.derefs: dict[int, Deref] = {}  # By the pointer's own id.
        self.stages: set[str] = set()
        self.unknown: Counter[str] = Counter()
        self.current: Instruction | None = None  # For messages.
        self.body_size = 0

    def number(self, instructions: list[Instruction]) -> int:
        """Give fact ids to these instructions, and return the first."""
        first = self.base + FIRST_LOCAL_ID + len(self.numbered)
        ids, definitions = self.ids, self.definitions
        for id_, instruction in enumerate(instructions, first):
            if result := instruction.result:
                ids[result] = id_
                definitions[result] = instruction
        self.numbered += instructions
        return first

    def adopt_unknown_results(self) -> None:
        """An id that nothing known defines is the result of the first opcode that may do so."""
        for id_, instruction in enumerate(self.numbered, self.base + FIRST_LOCAL_ID):
            if instruction.op not in OPCODES:
                for word in instruction.args[:2]:
                    if word not in self.ids:
                        self.ids[word] = id_
                        self.definitions[word] = instruction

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


def _ids_after(base: int, numbered: list[Instruction]) -> Iterator[int]:
    yield from range(base + FIRST_LOCAL_ID + len(numbered), base + LOCAL_MASK + 1)
    raise BadInput(f"its instructions and derefs are past the limit of {LOCAL_MASK}")
