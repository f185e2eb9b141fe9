from collections import defaultdict

from ....ir_export.derefs import Deref
from ....ir_export.spirv.binary.grammar import Op
from ....ir_export.spirv.binary.module import Instruction
from ....ir_export.spirv.export.operations import VARIABLES
from ...control_flow.phis import FOLLOWING, add_phi
from ...editing.debug_values import DebugValues
from ...editing.editor import Editor
from ...registry import Facts, rewrite
from .paths import positions, root_of


@rewrite(
    "to-ssa",
    reads=["promoted", "promoted_access", "promoted_read", "promoted_value", "promoted_input"],
)
def promote_variables(module: Editor, facts: Facts) -> int:
    """Turn function and private variables into values and phis."""
    variables = {variable for (variable,) in facts["promoted"]}
    if not variables:
        return 0
    notes = DebugValues(module)
    values = _Values(module, facts, notes)
    for variable in sorted(variables) if module.has_notes else ():
        notes.note_initializer(module.at(variable))
    for id_, deref in facts["promoted_access"]:
        access = module.at(id_)
        if access.op != Op.Load:
            values.note(access, module.round.derefs[deref], access.args[1])
            module.delete(access)
            continue
        op, args = values.loaded(id_, module.round.derefs[deref])
        if op == Op.CopyObject:
            module.forward(access, args[0])
        else:
            module.become(access, op, args)
    values.define_all()
    for pointer, deref in module.round.context.derefs.items():
        if root_of(deref).id in variables:
            module.delete(module.definition(pointer))
    return len(variables)


class _Values:
    """Gives the values of the rules their own ids, and makes the implied ones that are read."""

    def __init__(self, module: Editor, facts: Facts, notes: DebugValues) -> None:
        self._module, self._derefs, self._notes = module, module.round.derefs, notes
        self._implied = {value: rest for value, *rest in facts["promoted_value"]}
        self._reads: dict[int, dict[int, int]] = defaultdict(dict)
        for point, cell, value in facts["promoted_read"]:
            self._reads[point][cell] = value
        self._inputs: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for phi, predecessor, value in facts["promoted_input"]:
            self._inputs[phi].append((predecessor, value))
        self._ids: dict[int, int] = {}
        self._undefined: list[int] = []

    def note(self, anchor: Instruction, deref: Deref, value: int) -> None:
        """For a debugger: from `anchor` on, `deref` holds `value`."""
        if self._module.has_notes:
            root = root_of(deref)
            self._notes.note(anchor, self._module.own(root.id), positions(deref, root) or (), value)

    def loaded(self, point: int, deref: Deref) -> tuple[int, list[int]]:
        """How to get what `point` loads of `deref`: a cell, a part of one, or several."""
        module, reads = self._module, self._reads[point]
        if deref.id in reads:
            return Op.CopyObject, [self._id_of(reads[deref.id])]
        if not reads:  # It cannot be reached.
            return Op.CopyObject, [module.declared.undef(module.own(deref.type.id))]
        cell, value = next(iter(reads.items()))
        if path := positions(deref, self._derefs[cell]):
            return Op.CompositeExtract, [self._id_of(value), *path]
        parts = [self._part(point, deref.parts[at]) for at in range(deref.type.length)]
        return Op.CompositeConstruct, parts

    def _part(self, point: int, deref: Deref) -> int:
        module, (op, args) = self._module, self.loaded(point, deref)
        if op == Op.CopyObject:
            return args[0]
        load = module.at(point)
        made = module.make(op, module.own(deref.type.id), args, load)
        module.declared.decorate_like(made.result, load.result, FOLLOWING)
        return module.insert_before(load, made)

    def define_all(self) -> None:
        module = self._module
        while self._undefined:
            value = self._undefined.pop()
            kind, cell_id, block, point = self._implied[value]
            cell, id_ = self._derefs[cell_id], self._ids[value]
            type_, variable = module.own(cell.type.id), module.own(root_of(cell).id)
            if kind == "phi":
                inputs = {module.own(p): v and self._id_of(v) for p, v in self._inputs[value]}
                add_phi(module, join := module.block(block), type_, inputs, variable, id_)
                self.note(next(i for i in join.body if i.op != Op.Phi), cell, id_)
                continue
            anchor = module.at(point)
            op, args = self._written(kind, cell, point)
            made = module.make(op, type_, args, anchor, id_)
            if anchor.op == Op.Store:
                module.insert_before(anchor, made)
            else:
                self._put_first(block, made)
            module.declared.decorate_like(id_, variable, FOLLOWING)

    def _put_first(self, entry: int, made: Instruction) -> None:
        """Ahead of all that is inserted in the block."""
        body = self._module.block(entry).body
        body.insert(next(at for at, i in enumerate(body) if i.op not in VARIABLES), made)

    def _written(self, kind: str, cell: Deref, point: int) -> tuple[int, list[int]]:
        """How to compute what `point` leaves in `cell`."""
        module = self._module
        anchor = module.at(point)
        if anchor.op == Op.Store:
            target, stored = module.accessed(point), anchor.args[1]
        else:
            target = root_of(cell)
            stored = module.at(target.id).args[1]
        if kind == "part":
            return Op.CompositeExtract, [stored, *(positions(cell, target) or ())]
        before = self._id_of(self._reads[point][cell.id])
        return Op.CompositeInsert, [stored, before, *(positions(target, cell) or ())]

    def _id_of(self, value: int) -> int:
        module = self._module
        if value not in self._implied:
            return module.own(value)
        if value not in self._ids:
            kind, cell, *_ = self._implied[value]
            if kind == "entry":
                self._ids[value] = module.declared.undef(module.own(self._derefs[cell].type.id))
            else:
                self._ids[value] = module.new_id()
                self._undefined.append(value)
        return self._ids[value]
