"""Paths into memory, kept so that equal paths are one deref."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from .facts import MOST_PARTS, Facts
from .value_types import Type

_NO_MARKS: frozenset[str] = frozenset()


@dataclass(slots=True, eq=False)
class Deref:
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

    def __init__(self, facts: Facts, fresh_ids: Iterator[int]) -> None:
        self._facts = facts
        self._fresh_ids = fresh_ids
        self.all: list[Deref] = []  # Parents come before their parts.

    def root(self, id_: int, type_: Type, storage: str, marks: frozenset[str] = _NO_MARKS) -> Deref:
        return self._add(Deref(id_, type_, storage, marks))

    def member(self, parent: Deref, position: int) -> Deref:
        found = parent.parts.get(position)
        if found is None:
            type_, offset, marks = parent.type.part(position)
            found = Deref(next(self._fresh_ids), type_, parent.storage, parent.marks | marks)
            found.parent, found.position = parent, position
            parent.parts[position] = self._add(found)
            self._facts["deref_member"].append((found.id, parent.id, position, offset, type_.id))
        return found

    def element(self, parent: Deref, index: int) -> Deref:
        found = parent.parts.get(-index)
        if found is None:
            type_ = parent.type.part(0)[0]
            found = Deref(next(self._fresh_ids), type_, parent.storage, parent.marks)
            found.parent, found.index = parent, index
            parent.parts[-index] = self._add(found)
            self._facts["deref_index"].append((found.id, parent.id, index, type_.id))
        return found

    def note_write(self, deref: Deref) -> None:
        deref.whole = True
        step: Deref | None = deref
        while step is not None and not step.written:
            step.written = True
            step = step.parent

    def complete(self) -> None:
        """Add the parts that nothing names, where rules must tell if stores cover a whole."""
        for deref in self.all:  # Grows on the way.
            if deref.parent is not None and deref.parent.whole:
                deref.whole = True
            if 0 < deref.type.length <= MOST_PARTS and _needs_all_parts(deref):
                for position in range(deref.type.length):
                    self.member(deref, position)

    def _add(self, deref: Deref) -> Deref:
        self.all.append(deref)
        if deref.marks or deref.type.inner_marks:
            marks = sorted(deref.marks | deref.type.inner_marks)
            self._facts["marked"].extend((deref.id, mark) for mark in marks)
        return deref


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
