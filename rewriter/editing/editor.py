"""A module that passes edit.

Rows name things by fact id; the code names them by the module's own ids. Deletions, insertions
and substitutions are collected, and made together by `commit`, so that several passes can act on
one set of rows.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import cached_property

from ...ir_export.derefs import Deref
from ...ir_export.facts import FIRST_LOCAL_ID
from ...ir_export.spirv.binary.grammar import Op, values
from ...ir_export.spirv.binary.markers import debug_name, debug_sets
from ...ir_export.spirv.binary.module import TERMINATORS, Block, Function, Instruction, Module
from ...ir_export.spirv.export.context import Context
from ...ir_export.spirv.export.control_flow import MERGES
from ..options import Options
from .declared import DECORATION, Declared
from .decorations import outdated_by
from .ledger import Ledger
from .places import Places
from .structure import Structure

_FUNCTION_STORAGE = values("StorageClass").Function
_TAILS = TERMINATORS.union(MERGES)


class Round:
    """The module as it was when its facts were exported."""

    def __init__(self, context: Context) -> None:
        self.context = context
        #: The functions that are to be edited.
        self.due: list[Function] = []
        self.functions = {f.head.result: f for f in context.module.functions}
        self.blocks = {b.label.result: (b, f) for f in context.module.functions for b in f.blocks}

    @cached_property
    def accessed(self) -> dict[int, int]:
        """The deref that each load and store names."""
        facts = self.context.facts
        return dict(facts.load) | {store: deref for store, deref, *_ in facts.store}

    @cached_property
    def places(self) -> Places:
        return Places(self.context)

    @cached_property
    def derefs(self) -> dict[int, Deref]:
        return {deref.id: deref for deref in self.context.deref_table.all}


class Editor:
    """`remove`, `replace` and `text` are public; the rest is for the shipped passes."""

    round: Round

    def __init__(self, code: Module, options: Options) -> None:
        self.code, self.options = code, options
        self.declared = Declared(code)
        self.new_id = self.declared.new_id
        self.has_notes = bool(debug_sets(code))
        self.ledger = Ledger()
        #: The functions that have been edited in this round.
        self.touched: set[Function] = set()
        #: The instruction of this round that each copy goes back to.
        self.originals: dict[Instruction, Instruction] = {}
        self._definitions: dict[int, Instruction] = {}
        self._structures: dict[Function, tuple[object, Structure]] = {}
        self._substitutes: dict[int, int] = {}
        self._gone: set[Instruction] = set()
        self._changed: set[Instruction] = set()
        self._inserted: dict[Instruction, list[Instruction]] = defaultdict(list)
        self._is_pending = self._has_stray_phis = False

    def start_round(self, context: Context) -> None:
        self.round = Round(context)
        self._definitions = context.definitions
        self.touched, self.originals, self._substitutes, self._gone = set(), {}, {}, set()

    def is_as_exported(self) -> bool:
        return not (self.touched or self._gone or self._substitutes)

    # ---- By fact id

    def remove(self, instructions: Iterable[int]) -> int:
        """Delete the instructions with these ids, and return how many there were."""
        return sum(self.delete(self.at(id_)) for id_ in instructions)

    def replace(self, value: int, replacement: int) -> int:
        """Use `replacement` in the place of `value`, which goes; return the changes made."""
        return self.forward(self.at(value), self.own(replacement))

    def text(self, instruction: int) -> str:
        """The instruction with this id, as SPIR-V assembly."""
        return str(self.at(instruction))

    def name(self, id_: int) -> str:
        """For a message. The id may be any number."""
        context = self.round.context
        if not 0 <= id_ - context.base - FIRST_LOCAL_ID < len(context.numbered):
            return str(id_)
        found = context.instruction(id_)
        return f"%{found.result}" if found.result else f"`{found}`"

    def at(self, id_: int) -> Instruction:
        return self.round.context.instruction(id_)

    def own(self, value: int) -> int:
        """The own id that now stands for a value, type or label."""
        return self.resolve(self.at(value).result)

    def accessed(self, access: int) -> Deref:
        return self.round.derefs[self.round.accessed[access]]

    def block(self, id_: int) -> Block:
        return self.round.blocks[self.at(id_).result][0]

    def function(self, id_: int) -> Function:
        """The function with this id, or the one that holds the block with this id."""
        own = self.at(id_).result
        return self.round.functions.get(own) or self.round.blocks[own][1]

    # ---- By own id

    def definition(self, id_: int) -> Instruction:
        return self._definitions.get(id_) or self.declared.definitions[id_]

    def structure(self, function: Function) -> Structure:
        """Made again only if a terminator or a merge instruction has changed."""
        tails = {i: (b, *i.args) for b in function.blocks for i in b.body[-2:] if i.op in _TAILS}
        known = self._structures.get(function)
        if not known or known[0] != tails:
            known = self._structures[function] = tails, Structure(function)
        return known[1]

    def original(self, instruction: Instruction) -> Instruction:
        return self.originals.get(instruction, instruction)

    def type_of(self, value: int) -> int:
        return self.definition(value).type

    def resolve(self, value: int) -> int:
        substitutes, final = self._substitutes, value
        while final in substitutes:
            final = substitutes[final]
        while value != final:
            substitutes[value], value = final, substitutes[value]
        return final

    def make(
        self, op: int, type_: int, args: list[int], like: Instruction | None = None, id_: int = 0
    ) -> Instruction:
        """An instruction that is in no block yet, at the line of `like`. A type gives it an id."""
        made = Instruction(op, type_, (id_ or self.new_id()) if type_ else 0, args)
        if like:
            made.line, made.scope = like.line, like.scope
        return self.adopt(made)

    def adopt(self, instruction: Instruction) -> Instruction:
        if instruction.result:
            self._definitions[instruction.result] = instruction
        return instruction

    def new_block(self, *body: Instruction) -> Block:
        return Block(self.adopt(Instruction(Op.Label, 0, self.new_id(), [])), list(body))

    def new_variable(self, function: Function, type_: int) -> int:
        pointer = self.declared.local_pointer_type(type_)
        variable = self.make(Op.Variable, pointer, [_FUNCTION_STORAGE])
        function.blocks[0].body.insert(0, variable)
        return variable.result

    def is_note(self, instruction: Instruction) -> bool:
        """Whether it is debug information."""
        return self.has_notes and bool(debug_name(self.code, instruction))

    def without_notes(self, body: list[Instruction]) -> list[Instruction]:
        return [i for i in body if not self.is_note(i)] if self.has_notes else body

    def is_gone(self, instruction: Instruction) -> bool:
        return instruction in self._gone

    def delete(self, instruction: Instruction) -> int:
        if instruction in self._gone:
            return 0
        self._gone.add(instruction)
        self._is_pending = True
        return 1

    def substitute(self, value: int, replacement: int) -> None:
        if (replacement := self.resolve(replacement)) != value:
            self._substitutes[value] = replacement
            if value in self.declared.decorations and replacement not in self.declared.definitions:
                self.declared.decorate_like(replacement, value, [DECORATION.NonUniform])
            self._is_pending = True

    def forward(self, instruction: Instruction, value: int) -> int:
        """Put `value`, which equals its result, in the place of `instruction`."""
        if instruction in self._gone or self.resolve(value) == instruction.result:
            return 0
        self.substitute(instruction.result, value)
        return self.delete(instruction)

    def forward_now(self, function: Function, values: Mapping[Instruction, int]) -> None:
        """Forward some of a function's instructions, and commit that function alone."""
        was_pending = self._is_pending
        for instruction, value in values.items():
            self.forward(instruction, value)
        self._commit_function(function)
        self._is_pending = was_pending

    def become(self, instruction: Instruction, op: int, args: list[int]) -> int:
        """Compute the same result in another way."""
        args = list(args)
        if instruction in self._gone or (op, args) == (instruction.op, instruction.args):
            return 0
        self._has_stray_phis |= instruction.op == Op.Phi
        instruction.become(op, args)
        self.undecorate(instruction, outdated_by(op))
        self.declared.assume_any_floats(instruction.result)
        self._changed.add(instruction)
        self._is_pending = True
        return 1

    def undecorate(self, instruction: Instruction, unwanted: Container[int]) -> None:
        decorations = self.declared.decorations.get(instruction.result, [])
        for decoration in [found for found in decorations if found.args[1] in unwanted]:
            decorations.remove(decoration)
            self.delete(decoration)

    def insert_before(self, anchor: Instruction, instruction: Instruction) -> int:
        """`anchor` must be in a block already, but may have been deleted since the last commit."""
        self._inserted[anchor].append(instruction)
        self._is_pending = True
        return instruction.result

    def commit(self) -> None:
        if not self._is_pending:
            return
        gone = self._gone
        self.code.globals = [i for i in self.code.globals if i not in gone]
        self.code.functions = [f for f in self.code.functions if f.head not in gone]
        for function in self.code.functions:
            self._commit_function(function)
        self._inserted.clear()
        self._changed.clear()
        self._is_pending = self._has_stray_phis = False

    def _commit_function(self, function: Function) -> None:
        if sum(map(self._commit_block, function.blocks)):
            self.touched.add(function)

    def _commit_block(self, block: Block) -> bool:
        body, inserted, substitutes = block.body, self._inserted, self._substitutes
        if inserted and not inserted.keys().isdisjoint(body):
            body = [i for anchor in body for i in (*inserted.pop(anchor, ()), anchor)]
        if not self._gone.isdisjoint(body):
            body = [i for i in body if i not in self._gone]
        changed = body is not block.body or not self._changed.isdisjoint(body)
        if changed and self._has_stray_phis:
            body.sort(key=lambda instruction: instruction.op != Op.Phi)
        block.body = body
        is_untouched_by = substitutes.keys().isdisjoint
        for instruction in body if substitutes else ():
            if not is_untouched_by(args := instruction.args):
                for position in instruction.layout.ids:
                    if args[position] in substitutes:
                        args[position] = self.resolve(args[position])
                        changed = True
        return changed
