"""What specialisation constants, and the operations on them, are if the host sets none."""

from ...builder import signed
from ..constant_operations import COMPUTED, SETTABLE, Components, Evaluator
from ..export.context import Context

_SPECIALIZATIONS = SETTABLE | COMPUTED


def export_defaults(context: Context) -> None:
    context.facts.default_literal += [
        (context.ids[value], component, signed(bits))
        for value, components in defaults_of(context).items()
        for component, bits in enumerate(components)
        if bits is not None
    ]


def defaults_of(context: Context) -> dict[int, Components]:
    """By the module's own ids."""
    declarations = context.declarations
    evaluator = Evaluator(context.type_of, declarations.literals, declarations.defaults)
    if not declarations.defaults:
        for instruction in [i for i in context.module.globals if i.op in _SPECIALIZATIONS]:
            context.current = instruction
            evaluator.with_defaults(instruction)
    return declarations.defaults
