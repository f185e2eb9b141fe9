"""Paths into memory, kept so that equal paths are one deref, and the accesses through them."""

from dataclasses import dataclass, field

from .builder import FactBuilder
from .facts import MOST_PARTS
from .value_types import NO_MARKS, Type

LONGEST_NAME = 200


@dataclass(slots=True, eq=False, repr=False)
class Deref:
    """A variable or pointer, or a part of what one leads to."""

    id: int
    type: Type
    storage: str
    marks: frozenset[str]  # Those that its parts inherit.
    parent: "Deref | None" = None
    position: int = -1  # In its parent, if that is a literal.
    index: int = 0  # Otherwise, the value that picks it.
    parts: dict[int, "Deref"] = field(default_factory=dict)  # By position, or by minus the index.
    whole: bool = False  # Something accesses it as a whole.
    written: bool = False  # It, or a part of it, is stored to.


class DerefTable:
    """Makes the derefs of one module, and gives their facts."""

    def __init__(self, facts: FactBuilder) -> None:
        self._facts = facts
        self.all: list[Deref] = []  # Parents come before their parts.

    def variable(
        self, id_: int, function: int, type_: Type, storage: str, marks: frozenset[str]
    ) -> Deref:
        self._facts.variable.append((id_, function, storage, type_.id))
        return self._add(Deref(id_, type_, storage, marks))

    def pointer(
        self, id_: int, kind: str, type_: Type, storage: str, marks: frozenset[str]
    ) -> Deref:
        self._facts.pointer.append((id_, kind, storage, type_.id))
        return self._add(Deref(id_, type_, storage, marks, whole=kind == "parameter"))

    def offset(self, source: Deref, type_: Type) -> Deref:
        """One that lies anywhere in the variable of `source`."""
        id_ = self._facts.other_ids.take()
        self._facts.pointer_source.append((id_, source.id))
        return self.pointer(id_, "offset", type_, source.storage, source.marks)

    def member(self, parent: Deref, position: int, type_: Type | None = None) -> Deref:
        """`type_` is for a part that the parent's type does not describe."""
        found = parent.parts.get(position)
        if found is None:
            type_, offset, marks = (type_, 0, NO_MARKS) if type_ else parent.type.part(position)
            id_ = self._facts.other_ids.take()
            found = Deref(id_, type_, parent.storage, parent.marks | marks, parent, position)
            parent.parts[position] = self._add(found)
            self._facts.deref_member.append((id_, parent.id, position, offset, type_.id))
        return found

    def element(self, parent: Deref, index: int, type_: Type | None = None) -> Deref:
        found = parent.parts.get(-index)
        if found is None:
            type_, id_ = type_ or parent.type.parts[0], self._facts.other_ids.take()
            found = Deref(id_, type_, parent.storage, parent.marks, parent, -1, index)
            parent.parts[-index] = self._add(found)
            self._facts.deref_index.append((id_, parent.id, index, type_.id))
        return found

    def _add(self, deref: Deref) -> Deref:
        self.all.append(deref)
        if deref.marks or deref.type.inner_marks:
            self._facts.add_marks(deref.id, deref.marks | deref.type.inner_marks)
        return deref

    # ---- Accesses

    def load(self, load: int, deref: Deref) -> None:
        deref.whole = True
        self._facts.load.append((load, deref.id))

    def store(self, store: int, deref: Deref, value: int, mask: int = -1) -> None:
        self.note_write(deref)
        self._facts.store.append((store, deref.id, value, mask))

    def copy(self, copy: int, target: Deref, source: Deref) -> None:
        self.note_write(target)
        source.whole = True
        self._facts.copy_memory.append((copy, target.id, source.id))

    def pass_to_call(self, value: int, deref: Deref) -> None:
        deref.whole = True
        self._facts.points_to.append((value, deref.id))

    def note_write(self, deref: Deref) -> None:
        deref.whole = True
        step: Deref | None = deref
        while step is not None and not step.written:
            step.written = True
            step = step.parent

    def export_instructions(self, computed: list[tuple[int, Deref]]) -> None:
        """`computed` has the instructions whose result is a deref, in program order."""
        facts, by_id = self._facts, {deref.id: deref for deref in self.all}
        offsets = {row[0] for row in facts.pointer if row[1] == "offset"}
        accesses = sorted(
            row[:2] for rows in (facts.load, facts.store, facts.touches) for row in rows
        )
        first: dict[int, int] = {}
        for instruction, deref in [*computed, *((id_, by_id[deref]) for id_, deref in accesses)]:
            while deref.id not in first and (deref.parent or deref.id in offsets):
                first[deref.id] = instruction
                deref = deref.parent or deref
        facts.deref_instruction += first.items()

    def complete(self) -> None:
        """Add the parts that nothing names, where rules must tell if stores cover a whole."""
        for deref in self.all:  # Grows on the way.
            if deref.parent is not None and deref.parent.whole:
                deref.whole = True
            if deref.parts and 0 < deref.type.length <= MOST_PARTS and _needs_all_parts(deref):
                for position in range(deref.type.length):
                    self.member(deref, position)


def _needs_all_parts(deref: Deref) -> bool:
    if not any(part.written for part in deref.parts.values()):
        return False
    # Rules may find that two indices are equal, so a twin of this path may be accessed whole.
    step: Deref | None = deref
    while step is not None:
        if step.whole or step.index:
            return True
        step = step.parent
    return False
