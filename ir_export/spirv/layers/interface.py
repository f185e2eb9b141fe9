"""What a pipeline is told of a module: its workgroups' size, its built-ins and its constants."""

import struct
from contextlib import suppress

from ...builder import signed
from ...value_types import FLOAT_FORMATS
from ..binary.grammar import Op, spelled, values
from ..constant_operations import SETTABLE
from ..export.context import Context
from ..export.declarations import Scalar
from .defaults import defaults_of

_MODE = values("ExecutionMode")
_MODES = (Op.ExecutionMode, Op.ExecutionModeId)
_WORKGROUP_SIZE = [values("BuiltIn").WorkgroupSize]
_COMPOSITES = (Op.ConstantComposite, Op.SpecConstantComposite)
_WORKGROUP_STAGES = ("compute", "kernel", "task", "mesh")


def export_interface(context: Context) -> None:
    facts, ids = context.facts, context.ids
    for instruction in context.declarations.modes:
        if instruction.op == Op.EntryPoint:
            context.current, function = instruction, ids[instruction.args[1]]
            # While a module is being edited, it still lists the variables that have gone.
            listed = filter(ids.__contains__, instruction.ids()[1:])
            facts.entry_interface += [(function, ids[variable]) for variable in listed]
    for target, decorations in context.declarations.decorations.items():
        if "SpecId" in decorations and (default := _own_default(context, target)):
            row = (ids[target], decorations["SpecId"][0], signed(default.bits), _shortest(default))
            facts.specialization_constant.append(row)


def default_of(context: Context, constant: int) -> int:
    """The bits that a scalar has unless it is specialised, or 0 if they are not known."""
    literal = context.declarations.literals.get(constant)
    return literal[0].bits if literal else defaults_of(context).get(constant, [0])[0] or 0


def _own_default(context: Context, constant: int) -> Scalar | None:
    context.current = definition = context.definitions.get(constant)
    if definition is None or definition.op not in SETTABLE:
        return None
    return Scalar(context.type_of(constant), default_of(context, constant))


def _shortest(scalar: Scalar) -> str:
    """A float has the fewest digits that give its bits."""
    type_, bits = scalar
    if type_.scalar != "float":
        return str(scalar)
    format_, data = FLOAT_FORMATS[type_.width], bits.to_bytes(type_.width // 8, "little")
    (number,) = struct.unpack(format_, data)
    for digits in range(1, 18):
        with suppress(OverflowError):
            if struct.pack(format_, rounded := float(f"{number:.{digits}g}")) == data:
                return repr(rounded)
    return repr(number)


def export_workgroup_sizes(context: Context) -> None:
    functions = {id_ for id_, stage, _ in context.facts.entry_point if stage in _WORKGROUP_STAGES}
    if not functions:
        return
    sizes: dict[int, list[tuple[int, int]]] = {}
    for mode in [i for i in context.module.globals if i.op in _MODES]:
        context.current, function = mode, context.ids[mode.args[0]]
        if mode.args[1] == _MODE.LocalSize:
            sizes[function] = [(size, 0) for size in mode.args[2:5]]
        elif mode.args[1] == _MODE.LocalSizeId:
            sizes[function] = [_size(context, constant) for constant in mode.args[2:5]]
    # A constant that is decorated as the size overrides the modes of every entry point.
    for target, decorations in context.declarations.decorations.items():
        if decorations.get("BuiltIn") == _WORKGROUP_SIZE:
            context.current = constant = context.definitions[target]
            if constant.op in _COMPOSITES:
                sizes = {id_: [_size(context, part) for part in constant.args] for id_ in functions}
    for function, dimensions in sizes.items():
        context.facts.workgroup_size += [(function, at, *one) for at, one in enumerate(dimensions)]


def _size(context: Context, constant: int) -> tuple[int, int]:
    is_fixed = constant in context.declarations.literals
    return signed(default_of(context, constant)), 0 if is_fixed else context.ids[constant]


def export_builtin_members(context: Context) -> None:
    names = {
        (context.ids[struct_], position): spelled("BuiltIn", number)
        for struct_, members in context.declarations.member_decorations.items()
        for position, decorations in members.items()
        for number in decorations.get("BuiltIn", ())[:1]
    }
    for deref in context.deref_table.all if names else ():
        name = deref.parent and names.get((deref.parent.type.id, deref.position))
        if name and deref.storage in ("input", "output"):
            context.facts.builtin.append((deref.id, name))
