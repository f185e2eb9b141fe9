"""Loop-closed SSA form: a loop's values leave it by phis at its merge block, or are made again."""

from collections import Counter
from functools import cached_property

from ...ir_export.spirv.binary.grammar import Op
from ...ir_export.spirv.binary.module import Instruction
from ..editing.cloning import clone
from ..editing.decorations import OF_PLACE
from ..editing.editor import Editor
from ..editing.structure import Structure, phis_of
from ..errors import Unsafe
from ..registry import Facts
from .phis import add_phi


class Lcssa:
    """What the rules say of an instruction also holds for its copies."""

    READS = ("rematerialisable", "rematerialised")

    def __init__(self, module: Editor, facts: Facts) -> None:
        self.module, self._facts = module, facts

    @cached_property
    def _rows(self) -> list[set[Instruction]]:
        return [{self.module.at(id_) for (id_,) in self._facts[name]} for name in self.READS]

    def is_made_again(self, value: Instruction) -> bool:
        (may, must), original = self._rows, self.module.original(value)
        return original in must or (
            original in may and not self.module.declared.fits_phi(value.type)
        )

    def can_close(self, structure: Structure, loop: int) -> bool:
        """Whether all that is used after `loop` can pass through a phi, or be made again."""
        module, inside = self.module, structure.inside(loop)
        stuck: set[int] = set()
        for value in (i for label in inside for i in structure.blocks[label].body if i.type):
            if self.is_made_again(value):
                if not stuck.isdisjoint(value.ids()):
                    stuck.add(value.result)
            elif not module.declared.fits_phi(value.type):
                stuck.add(value.result)
        return not stuck or all(
            stuck.isdisjoint(user.ids())
            for label in structure.reachable.keys() - inside
            for user in module.without_notes(structure.blocks[label].body)
        )

    def close(self, structure: Structure, loops: set[int]) -> int:
        """Return how many values were closed. No edit may be pending; the edges stay the same."""
        closer = _Closer(self, structure, loops)
        for label in structure.order:
            if label in structure.reachable:
                for instruction in list(structure.blocks[label].body):
                    closer.close_operands(instruction, label)
        return len(closer.stand_ins)


class _Closer:
    def __init__(self, lcssa: Lcssa, structure: Structure, loops: set[int]) -> None:
        self._lcssa, self._module, self._structure = lcssa, lcssa.module, structure
        self.stand_ins: dict[int, int] = {}
        self._made_again: Counter[int] = Counter()  # In each merge block.
        #: The innermost of `loops` around each block, and around each value's definition.
        self._loop_at: dict[int, int] = {0: 0}
        self._loop_of: dict[int, int] = {}
        self._ends = {loop: structure.rank[structure.inside(loop)[-1]] for loop in loops}
        for label in structure.order:
            loop = label if label in loops else self._loop_at[structure.enclosing[label]]
            self._loop_at[label] = loop
            if loop:
                self._loop_of.update((i.result, loop) for i in structure.blocks[label].body)

    def close_operands(self, user: Instruction, label: int) -> None:
        args = user.args
        if self._loop_of.keys().isdisjoint(args) or self._module.is_note(user):
            return
        for position in user.layout.ids:
            while loop := self._loop_of.get(args[position]):
                place = args[position + 1] if user.op == Op.Phi else label
                if self._structure.rank[place] <= self._ends[loop]:
                    break
                args[position] = self._stand_in(args[position], loop)

    def _stand_in(self, value: int, loop: int) -> int:
        if value in self.stand_ins:
            return self.stand_ins[value]
        module, structure = self._module, self._structure
        label, original = structure.headers[loop].args[0], module.definition(value)
        merge = structure.blocks[label]
        if self._lcssa.is_made_again(original):
            id_ = module.new_id()
            again = clone(module, original, {value: id_})
            module.undecorate(again, OF_PLACE)
            self.close_operands(again, label)
            merge.body.insert(len(list(phis_of(merge))) + self._made_again[label], again)
            self._made_again[label] += 1
        elif module.declared.fits_phi(original.type):
            inputs = dict.fromkeys(structure.predecessors[label], value)
            inputs = {p: v if p in structure.reachable else 0 for p, v in inputs.items()}
            id_ = add_phi(module, merge, original.type, inputs, like=value)
        else:
            raise Unsafe(f"the result of {original.name} is used after its loop, and fits no phi")
        if outer := self._loop_at[label]:
            self._loop_of[id_] = outer
        self.stand_ins[value] = id_
        return id_
