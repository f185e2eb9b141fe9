"""A SPIR-V module as facts: its code, and the layers that are asked for."""

from collections.abc import Callable
from functools import cache

from ...facts import Export
from ..binary.reader import read_module
from ..export.code import blaming_the_instruction, export_code
from ..export.context import Context
from .annotations import export_annotations
from .defaults import export_defaults
from .interface import export_builtin_members, export_interface, export_workgroup_sizes
from .operands import export_operands
from .operations import export_operations
from .source import export_deref_instructions, export_source
from .types import export_types

#: Each with the relations that it fills.
_LAYERS: dict[Callable[[Context], None], str] = {
    export_source: "listing name source_file source_line",
    export_deref_instructions: "deref_instruction",
    export_types: """
        type_part type_name opaque_type image_type pointer_type length_constant member_name
        """,
    export_annotations: """
        module_header capability extension memory_model execution_mode decoration member_decoration
        module_statement
        """,
    export_defaults: "default_literal",
    export_interface: "entry_interface specialization_constant",
    export_workgroup_sizes: "workgroup_size",
    export_builtin_members: "builtin",
    export_operations: """
        barrier barrier_orders barrier_semantics subgroup_operation subgroup_operand
        image_operation image_operand
        """,
    export_operands: "opcode literal_operand declaration_operand",
}


def export_spirv(data: bytes, module: int, assembly: tuple[str, str] | None = None) -> Export:
    """`module` is the module's id; `assembly` the path and text that it was assembled from."""
    context = export_code(read_module(data), module)
    context.assembly = assembly
    add_layers(context)
    facts, stage = context.facts, ",".join(sorted(context.stages))
    return Export(facts.rows(), stage, context.body_size, dict(facts.unknown))


def add_layers(context: Context, needed: frozenset[str] | None = None) -> None:
    """Complete the `needed` relations, or all."""
    with blaming_the_instruction(context):
        for layer in _layers_for(needed):
            if layer not in context.layers:
                context.layers.add(layer)
                layer(context)


@cache
def _layers_for(needed: frozenset[str] | None) -> list[Callable[[Context], None]]:
    return [
        layer
        for layer, relations in _LAYERS.items()
        if needed is None or not needed.isdisjoint(relations.split())
    ]
