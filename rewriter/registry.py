"""The passes, by name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from inspect import getdoc

from ..analyses.errors import ShaderfactsError
from ..ir_export.facts import Row
from .editing.editor import Editor

#: The rows of one module, by relation.
Facts = Mapping[str, Sequence[Row]]
Edit = Callable[[Editor, Facts], int]


@dataclass(frozen=True)
class Pass:
    name: str
    reads: tuple[str, ...]
    edit: Edit
    description: str


PASSES: dict[str, Pass] = {}


def rewrite(name: str, reads: Sequence[str]) -> Callable[[Edit], Edit]:
    """Register a pass, which gets the rows that it `reads` and returns its number of changes."""

    def register(edit: Edit) -> Edit:
        known = PASSES.get(name)
        if known and known.edit.__module__ != edit.__module__:
            raise ShaderfactsError(f"there is a pass named `{name}` already")
        PASSES[name] = Pass(name, tuple(reads), edit, (getdoc(edit) or "").partition("\n")[0])
        return edit

    return register
