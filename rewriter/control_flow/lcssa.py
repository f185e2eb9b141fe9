"""Loop-closed form: a loop's values leave it by phis at its merge block, or are made again."""

from ...ir_export.spirv.binary.grammar import Op, values
from ...ir_export.spirv.binary.module import Instruction
from ...ir_export.spirv.export.operations import ALL_CHAINS
from ..editing.cloning import clone
from ..editing.declared import DECORATION
from ..editing.decorations import OF_PLACE
from ..editing.editor import Editor
from ..editing.structure import Structure, phis_of
from ..errors import Unsafe
from .phis import add_phi

# A path is always made again: through a phi, a buffer address would lose its member's layout and
# decorations. The others are made again if their result fits no phi.
_PATHS = ALL_CHAINS | {Op.CopyObject}
_CONVERSIONS = frozenset({Op.FConvert, Op.SConvert, Op.UConvert})
_REPEATABLE = _PATHS | _CONVERSIONS | {Op.Image, Op.SampledImage, Op.ImageTexelPointer}


def can_close(module: Editor, structure: Structure, loop: int) -> bool:
    """Whether all that is used after `loop` can pass through a phi, or be made again."""
    inside = structure.inside(loop)
    stuck: set[int] = set()
    for instruction in (i for label in inside for i in structure.blocks[label].body if i.type):
        if _is_made_again(module, instruction):
            if not stuck.isdisjoint(instruction.ids()):
                stuck.add(instruction.result)
        elif not module.declared.fits_phi(instruction.type):
            stuck.add(instruction.result)
    return not stuck or all(
        stuck.isdisjoint(user.ids()) or module.is_note(user)
        for label in structure.reachable.keys() - inside
        for user in structure.blocks[label].body
    )


def _is_made_again(module: Editor, instruction: Instruction) -> bool:
    declared, op = module.declared, instruction.op
    if op in _PATHS and declared.kind(instruction.type) == Op.TypePointer:
        return True
    if op in _CONVERSIONS and declared.has(instruction.result, DECORATION.FPRoundingMode):
        return True  # Only a store may use it.
    if declared.fits_phi(instruction.type):
        return False
    if op == Op.Load:
        pointer = declared.definitions[module.type_of(instruction.args[0])]
        return bool(pointer.args[0] == values("StorageClass").UniformConstant)
    return op in _REPEATABLE


def close_loops(module: Editor, structure: Structure, loops: set[int]) -> int:
    """Return how many values were closed. No edit may be pending; the edges stay as they are."""
    closer = _Closer(module, structure, loops)
    for label in structure.order:
        if label in structure.reachable:
            for instruction in list(structure.blocks[label].body):
                closer.close_operands(instruction, label)
    return len(closer.stand_ins)


class _Closer:
    def __init__(self, module: Editor, structure: Structure, loops: set[int]) -> None:
        self._module, self._structure = module, structure
        self.stand_ins: dict[int, int] = {}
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
        if _is_made_again(module, original):
            id_ = module.new_id()
            again = clone(module, original, {value: id_})
            module.undecorate(again, OF_PLACE)
            self.close_operands(again, label)
            made = set(self.stand_ins.values())
            start = len(list(phis_of(merge)))
            while merge.body[start].result in made:
                start += 1
            merge.body.insert(start, again)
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
