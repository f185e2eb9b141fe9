"""Exports a module again and again, between the rounds in which it is edited."""

from ..binary.module import Instruction, Module
from .code import export_functions, export_globals
from .context import Context
from .declarations import DECORATING, NAMES


class RoundExporter:
    """Keeps the types, constants and decorations for as long as edits only add to them.

    It compares the globals themselves, so no edit has to say what it has changed. Functions are
    exported afresh: most of their code changes in a round, and each new constant moves their ids.
    """

    def __init__(self, module: Module, base: int) -> None:
        self._module, self._base = module, base
        self._declared = Context(module, base)
        self._seen: list[tuple[object, ...]] = []

    def export(self) -> Context:
        """What `export_code` gives."""
        module, seen = self._module, self._seen
        now: list[tuple[object, ...]] = [
            (i, i.op, i.type, i.result, *i.args) for i in module.globals
        ]
        added = module.globals[len(seen) :]
        if seen and (module.obscure or now[: len(seen)] != seen or any(map(self._outdates, added))):
            self._declared, added = Context(module, self._base), module.globals
        export_globals(self._declared, added)
        self._seen = now
        return export_functions(self._declared.copy())

    def _outdates(self, added: Instruction) -> bool:
        if added.op in DECORATING:
            return added.args[0] in self._declared.ids
        return not added.result and added.op not in NAMES
