"""Writes rows and values with the shader's names and lines in place of ids."""

from ...datalog.printer import show_value
from ...datalog.schema import Primitive, Relation, Row, Value
from ...ir_export.facts import FIRST_LOCAL_ID, LOCAL_BITS
from .stored import Stored, module_of

# A place whose indices are told apart has the id of its deref, plus this.
_EXACT = 1 << LOCAL_BITS


class Labels:
    """With `with_ids`, a label also has its id, for use in another query."""

    def __init__(self, stored: Stored, with_ids: bool = False, with_modules: bool = False) -> None:
        self._stored = stored
        self._with_ids = with_ids
        self._with_modules = with_modules

    def atom(self, relation: Relation, arguments: Row) -> str:
        shown = (
            "_" if value is None else self.value(value, column.primitive)
            for column, value in zip(relation.columns, arguments, strict=True)
        )
        return f"{relation.name}({', '.join(shown)})"

    def value(self, value: Value, primitive: Primitive | None = None) -> str:
        if label := self.label(value):
            return f"<{value}: {label}>" if self._with_ids else f"<{label}>"
        plain: Primitive = "symbol" if isinstance(value, str) else "number"
        return show_value(value, primitive or ("float" if isinstance(value, float) else plain))

    def label(self, value: Value | None) -> str | None:
        """None for what is no id. Its type cannot tell, since users keep ids in `number`s."""
        if not isinstance(value, int) or not (module := module_of(abs(value))):
            return None
        if (
            value >= 1 << 63
            or value <= -(1 << 63)
            or not (name := self._stored.module_name(module))
        ):
            return None
        label = f"module {name}" if abs(value) == module else self._within_module(abs(value))
        if label and self._with_modules and abs(value) != module:
            label += f", in {name}"
        return f"-{label}" if label and value < 0 else label

    def _within_module(self, id_: int) -> str | None:
        source = self._stored.source(id_)
        if id_ - module_of(id_) < FIRST_LOCAL_ID:
            return f"unnamed memory {id_ - module_of(id_)}"
        if id_ in source.files:
            return f"file {source.files[id_]}"
        if not source.is_known(id_):
            if source.is_known(id_ - _EXACT):
                return f"exactly {source.name(id_ - _EXACT)}"
            point, cell = id_ & ~((_EXACT - 1) << LOCAL_BITS), (id_ >> LOCAL_BITS) % _EXACT
            if cell and source.is_known(cell := module_of(id_) + cell) and source.is_known(point):
                return f"value of {source.name(cell)} at {self._within_module(point)}"
            return None
        noun = source.noun(id_).replace("`", "")
        own = source.own_id(id_)
        is_named = source.row("name", id_) or noun == own
        parts = [f"{own} = {noun}" if own and not is_named else noun]
        # A variable has the line of its function's start, or of wherever a marker was left.
        is_data = is_named and not source.row("function", id_) and noun == source.name(id_)
        if not is_data and (found := source.line(id_)):
            file, line = found
            parts.append(
                f"{source.files[file]}:{line}" if len(source.files) > 1 else f"line {line}"
            )
        elif not is_data and not own and (function := source.function(id_)):
            parts.append(f"{source.name(function)}+{id_ - function}")
        return ", ".join(parts)
