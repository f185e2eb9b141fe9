"""Moves variables and values into components of shared vector variables."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ....ir_export.facts import Row
from ....ir_export.spirv.binary.grammar import Op
from ....ir_export.spirv.binary.module import Block, Function, Instruction
from ....ir_export.spirv.export.operations import ACCESS_CHAINS, VARIABLES
from ...control_flow.phis import inputs_of
from ...editing.declared import DECORATION
from ...editing.editor import Editor
from ...editing.structure import phis_of, tail_of

_PRECISION = [DECORATION.RelaxedPrecision]
_POINTER_OPS = ACCESS_CHAINS | {Op.CopyObject}


class Place(NamedTuple):
    """Components of a vector variable, which hold something of `type`. All are own ids."""

    variable: int
    vector_type: int
    first: int
    type: int


class Packer:
    def __init__(self, module: Editor, accesses: Iterable[Row]) -> None:
        self._module, self._declared = module, module.declared
        self._accesses: dict[int, list[tuple[Instruction, int]]] = defaultdict(list)
        for variable, access, component in accesses:
            self._accesses[variable].append((module.at(access), component))

    def pack(self, function: Function, packs: list[list[int]]) -> None:
        """Each pack is the fact ids of the variables and values that are to share a vector."""
        module = self._module
        places = {h: place for pack in packs for h, place in self._lay_out(function, pack).items()}
        variables = {h: place for h, place in places.items() if module.at(h).op == Op.Variable}
        values = {module.own(h): place for h, place in places.items() if h not in variables}
        for variable, place in variables.items():
            self._initialize(function.blocks[0], variable, place)
        if values:
            self._move_values(function, values)
        for variable, place in variables.items():
            self._move_variable(variable, place)
        self._delete_pointers(function, {module.own(variable) for variable in variables})

    def _lay_out(self, function: Function, holders: list[int]) -> dict[int, Place]:
        module, declared = self._module, self._declared
        types = [_type_held(module, holder) for holder in holders]
        components = [leaf for type_ in types for leaf in declared.leaves(type_)]
        vector_type = declared.vector_type(components[0], len(components))
        variable = module.new_variable(function, vector_type)
        declared.decorate_like(variable, module.own(holders[0]), _PRECISION)
        places, first = {}, 0
        for holder, type_ in zip(holders, types, strict=True):
            places[holder] = Place(variable, vector_type, first, type_)
            first += len(declared.leaves(type_))
        return places

    # ---- Variables

    def _initialize(self, entry: Block, variable: int, place: Place) -> None:
        for initializer in self._module.at(variable).args[1:]:
            start = next(i for i in entry.body if i.op not in VARIABLES)
            self._write(place, initializer, _anchor(entry, start))

    def _move_variable(self, variable: int, place: Place) -> None:
        module = self._module
        for access, component in self._accesses[variable]:
            type_ = access.type or module.type_of(access.args[1])
            part = place._replace(first=place.first + component, type=type_)
            if access.op == Op.Load:
                module.become(access, *self._swizzle(part, access))
            else:
                self._write(part, access.args[1], access)
                module.delete(access)

    def _delete_pointers(self, function: Function, pointers: set[int]) -> None:
        """The variables, and the access chains and copies that start from them."""
        for instruction in function.instructions():
            is_derived = instruction.op in _POINTER_OPS and instruction.args[0] in pointers
            if is_derived or instruction.result in pointers:
                pointers.add(instruction.result)
                self._module.delete(instruction)

    # ---- Values

    def _move_values(self, function: Function, places: dict[int, Place]) -> None:
        """Each is written where it is made, and read again for each use."""
        module = self._module
        blocks = {block.label.result: block for block in function.blocks}
        unwritten = [p.result for p in function.parameters if p.result in places]
        for block in function.blocks:
            for instruction in block.body:
                if instruction.op in (Op.Phi, *VARIABLES):
                    continue
                anchor = _anchor(block, instruction)
                for value in unwritten:
                    self._write(places[value], value, anchor)
                unwritten = [instruction.result] if instruction.result in places else []
                if not module.is_note(instruction):
                    self._read_operands(instruction, places, anchor)
        handed_on: dict[Instruction, list[tuple[Place, int]]] = defaultdict(list)
        for phi in [phi for block in function.blocks for phi in phis_of(block)]:
            args: list[int] = []
            for label, value in inputs_of(phi).items():
                anchor = blocks[label].body[tail_of(blocks[label])]
                args += (self._read(places[value], anchor) if value in places else value, label)
                if phi.result in places:
                    handed_on[anchor].append((places[phi.result], args[-2]))
            if phi.result in places:
                module.delete(phi)
            else:
                phi.become(Op.Phi, args)
        # The phis of a block all read before any of them writes.
        for anchor, writes in handed_on.items():
            for place, value in writes:
                self._write(place, value, anchor)

    def _read_operands(
        self, user: Instruction, places: dict[int, Place], anchor: Instruction
    ) -> None:
        operands = dict.fromkeys(value for value in user.ids() if value in places)
        read = {value: self._read(places[value], anchor) for value in operands}
        for position in user.layout.ids:
            user.args[position] = read.get(user.args[position], user.args[position])

    # ---- Reading and writing components

    def _add(self, op: int, type_: int, args: list[int], place: Place, anchor: Instruction) -> int:
        made = self._module.make(op, type_, args, anchor)
        if type_:
            self._declared.decorate_like(made.result, place.variable, _PRECISION)
        return self._module.insert_before(anchor, made)

    def _swizzle(self, place: Place, anchor: Instruction) -> tuple[int, list[int]]:
        vector = self._add(Op.Load, place.vector_type, [place.variable], place, anchor)
        if length := len(self._declared.parts(place.type)):
            return Op.VectorShuffle, [vector, vector, *range(place.first, place.first + length)]
        return Op.CompositeExtract, [vector, place.first]

    def _read(self, place: Place, anchor: Instruction) -> int:
        op, args = self._swizzle(place, anchor)
        return self._add(op, place.type, args, place, anchor)

    def _write(self, place: Place, value: int, anchor: Instruction) -> None:
        declared, target = self._declared, place.variable
        if length := len(declared.parts(place.type)):
            size = len(declared.parts(place.vector_type))
            picks = list(range(size))
            picks[place.first : place.first + length] = range(size, size + length)
            old = self._add(Op.Load, place.vector_type, [target], place, anchor)
            value = self._add(
                Op.VectorShuffle, place.vector_type, [old, value, *picks], place, anchor
            )
        else:
            pointer, index = declared.local_pointer_type(place.type), declared.uint(place.first)
            target = self._add(Op.AccessChain, pointer, [target, index], place, anchor)
        self._add(Op.Store, 0, [target, value], place, anchor)


def component_type(module: Editor, holder: int) -> int:
    return module.declared.leaves(_type_held(module, holder))[0]


def _type_held(module: Editor, holder: int) -> int:
    found = module.at(holder)
    return module.definition(found.type).args[1] if found.op == Op.Variable else found.type


def _anchor(block: Block, instruction: Instruction) -> Instruction:
    """Nothing may stand between a merge instruction and its terminator."""
    return block.body[tail_of(block)] if instruction is block.body[-1] else instruction
