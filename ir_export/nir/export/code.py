"""A printed NIR shader as facts."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...facts import BadInput, Export
from ..read.expand import expand
from ..read.log import Dump
from ..read.reader import read_shader
from ..read.shader import BadLine, Function, Instruction
from ..semantics.booleans import narrow_booleans
from ..semantics.calls import Calls
from ..semantics.scalars import guess_scalars
from ..semantics.spaces import lowered
from .context import Context
from .function import FunctionExporter, Tools
from .header import export_header
from .lowered import LoweredMemory
from .operations import export_operation
from .pointers import Pointers
from .variables import Variables

# A source's text starts at line 1, so a later shader of a log gets blank lines before its own.
_MOST_PADDING_FOR_EACH_CHARACTER = 16


def export_nir(data: bytes, module: int, path: str) -> Export:
    """`data` is from `split_log`, `module` is the module's id, and `path` names the log."""
    dump = Dump.from_bytes(data)
    shader = read_shader(dump)
    for function in shader.functions.values():
        expand(function)
        narrow_booleans(function)
        guess_scalars(function)
    context = Context(shader, module)
    context.facts.source_file.append((context.file, path, _source_text(dump)))
    context.line = dump.first_line
    with _blaming_the_line(context):
        _export_code(context)
    facts = context.facts
    return Export(facts.rows(), shader.stage, shader.instructions, dict(facts.unknown))


def _source_text(dump: Dump) -> str:
    if dump.first_line > _MOST_PADDING_FOR_EACH_CHARACTER * len(dump.text):
        return ""
    return "\n" * (dump.first_line - 1) + dump.text + "\n"


def _export_code(context: Context) -> None:
    calls = Calls(context.shader)
    has_raw_buffers = any(_is_raw_buffer(i) for f in calls.defined for i in f.instructions())
    variables = Variables(context, has_raw_buffers)
    memory = LoweredMemory(context, variables)
    tools = Tools(context, variables, Pointers(context, variables), memory, calls)
    for declaration in context.shader.variables:
        variables.declare(declaration)
    for function in calls.defined:
        is_outermost = function in calls.entries and not calls.is_called(function)
        memory.plan(function, runs_once=is_outermost and not function.has_gotos)
    memory.lay_out()
    exporters = {function: FunctionExporter(tools, function) for function in calls.defined}
    for exporter in exporters.values():
        exporter.export()
    _export_calls(tools, exporters)
    variables.finish()
    context.derefs.complete()
    context.derefs.export_names()
    context.derefs.export_instructions(tools.pointers.computed())
    export_header(context)
    for function in calls.defined:
        for instruction in function.instructions():
            if instruction.id and instruction.form.kind in ("intrinsic", "texture"):
                context.line = instruction.line
                export_operation(context, instruction)


def _is_raw_buffer(instruction: Instruction) -> bool:
    form = instruction.form
    if form.kind == "intrinsic":
        return (kind := lowered(form.op)) is not None and kind.storage == "buffer"
    return form.op == "cast" and form.mode == "ssbo"


def _export_calls(tools: Tools, exporters: dict[Function, FunctionExporter]) -> None:
    context, facts = tools.context, tools.context.facts
    for function, exporter in exporters.items():
        if function in tools.calls.entries:
            facts.entry_point.append((exporter.id, context.shader.stage, function.name))
        if function in tools.calls.exported:
            context.mark(exporter.id, "exported")
        for call in exporter.calls:
            callee = exporters[tools.calls.callees[call]]
            facts.call.append((call.id, callee.id))
            for position, value in enumerate(call.sources):
                facts.argument.append((call.id, callee.parameters[position], value.id))
                deref = tools.pointers.deref_of(value)
                if deref and position in callee.pointer_parameters:
                    context.derefs.pass_to_call(value.id, deref)
                else:
                    tools.pointers.use(call, [value], "")


@contextmanager
def _blaming_the_line(context: Context) -> Iterator[None]:
    """Wrong sources or indices show as a failed look-up, wherever the exporter meets them."""
    try:
        yield
    except BadInput as error:
        raise BadLine(context.line, str(error)) from None
    except (LookupError, ValueError) as error:
        raise BadLine(context.line, "its sources or indices do not fit its opcode") from error
