"""The code of a SPIR-V module as facts."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...facts import BadInput
from ..binary.module import Instruction, Module
from ..binary.reader import place_of
from .context import Context
from .function import FunctionExporter
from .globals import declare, export_entry_points, export_marks, export_variables


def export_code(module: Module, base: int) -> Context:
    """All facts but those of the layers."""
    context = Context(module, base)
    export_globals(context, module.globals)
    return export_functions(context)


def export_globals(context: Context, globals_: list[Instruction]) -> None:
    with blaming_the_instruction(context):
        declare(context, globals_)


def export_functions(context: Context) -> Context:
    """And all that depends on them, once the context has every global."""
    with blaming_the_instruction(context):
        functions = {f.head.result: FunctionExporter(context, f) for f in context.module.functions}
        context.body_size = sum(f.last - f.id + 2 for f in functions.values())
        export_entry_points(context)
        export_variables(context)
        for function in functions.values():
            function.export(functions)
        functions.clear()  # With no cycle, a module is freed at once, and needs no collector.
        context.current = None
        context.deref_table.complete()
        export_marks(context)
    return context


@contextmanager
def blaming_the_instruction(context: Context) -> Iterator[None]:
    """An id of the wrong kind shows as a failed look-up, wherever the exporter meets it."""
    try:
        yield
    except (BadInput, LookupError, ValueError) as error:
        place = place_of(context.module, context.current) if context.current else "a decoration"
        if isinstance(error, BadInput):
            raise BadInput(f"{place}: {error}") from None
        raise BadInput(f"{place} has an operand of the wrong kind or number") from error
