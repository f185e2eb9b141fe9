"""Facts about types, constants, global variables and entry points."""

from ..binary.grammar import OPCODES, Op, enumerant_name, values
from ..binary.layout import decode_string
from ..binary.markers import debug_sets
from ..binary.module import Instruction
from .context import Context
from .declarations import marks_of
from .memory import export_variable, keep_address
from .operations import meaning_of

_STAGES = {
    "Vertex": "vertex",
    "TessellationControl": "tess_control",
    "TessellationEvaluation": "tess_evaluation",
    "Geometry": "geometry",
    "Fragment": "fragment",
    "GLCompute": "compute",
    "Kernel": "kernel",
    "TaskNV": "task",
    "TaskEXT": "task",
    "MeshNV": "mesh",
    "MeshEXT": "mesh",
    "RayGenerationKHR": "ray_generation",
    "IntersectionKHR": "intersection",
    "AnyHitKHR": "any_hit",
    "ClosestHitKHR": "closest_hit",
    "MissKHR": "miss",
    "CallableKHR": "callable",
}
_ROUNDING = {"RoundingModeRTE": "nearest_even", "RoundingModeRTZ": "toward_zero"}
_PASSTHROUGH = values("Capability").GeometryShaderPassthroughNV
# Globals that may name a variable, for a purpose that is not followed.
_NAMING = frozenset({Op.ExtInst, Op.SpecConstantComposite, Op.SpecConstantOp})
_TYPES = frozenset(op for op, opcode in OPCODES.items() if opcode.name.startswith("Type"))
_CONSTANTS = frozenset(op for op, opcode in OPCODES.items() if opcode.name.startswith("Constant"))


def export_entry_points(context: Context) -> None:
    if _PASSTHROUGH in context.declarations.capabilities:
        context.facts.marked.append((context.base, "passthrough"))
    entries: set[int] = set()
    rounding: dict[tuple[int, str], set[int]] = {}
    for instruction in context.module.globals:
        context.current, args = instruction, instruction.args
        if instruction.op == Op.EntryPoint:
            stage = _STAGES.get(enumerant_name("ExecutionModel", args[0]), "unknown")
            context.stages.add(stage)
            entries.add(args[1])
            row = (context.ids[args[1]], stage, decode_string(args[2:]))
            context.facts.entry_point.append(row)
        elif instruction.op == Op.ExecutionMode:
            name = enumerant_name("ExecutionMode", args[1])
            if name in ("DenormFlushToZero", "RoundingModeRTZ", ""):
                context.facts.marked.append((context.base, "unusual_floats"))
            if mode := _ROUNDING.get(name):
                rounding.setdefault((args[2], mode), set()).add(args[0])
    for (width, mode), declaring in rounding.items():
        if declaring == entries:
            context.facts.rounding_mode.append((context.base, width, mode))


def export_globals(context: Context) -> None:
    declarations, forward = context.declarations, Op.TypeForwardPointer
    debug = debug_sets(context.module)
    for instruction in context.module.globals:
        context.current = instruction
        if instruction.op == forward:
            declarations.declare_forward(instruction)
        elif not instruction.result:
            if instruction.op not in OPCODES:
                _export_unknown(context, instruction)
        elif instruction.op in _TYPES:
            context.facts.add_type(declarations.declare_type(instruction))
        elif instruction.type and instruction.op != Op.ExtInst:
            _export_value(context, instruction)
        if instruction.op in _NAMING and debug.isdisjoint(instruction.ids()[:1]):
            for operand in instruction.ids():
                keep_address(context, context.ids[instruction.result], operand)


def export_marks(context: Context) -> None:
    """The marks of all but derefs, which have theirs already."""
    facts, ids = context.facts, context.ids
    for target, decorations in context.declarations.decorations.items():
        if target in ids and (target not in context.derefs or "NonUniform" in decorations):
            facts.add_marks(ids[target], marks_of(decorations))
    facts.marked.extend((ids[id_], "pinned") for id_ in sorted(context.declarations.pinned))


def _export_value(context: Context, instruction: Instruction) -> None:
    facts, id_ = context.facts, context.ids[instruction.result]
    type_id = context.ids[instruction.type]
    if instruction.op == Op.Variable:
        export_variable(context, instruction, function=0)
        op = class_ = "variable"
    elif instruction.op == Op.Undef:
        op = class_ = "undef"
    elif instruction.op in _CONSTANTS:
        op = class_ = "constant"
        scalars = context.declarations.declare_constant(instruction) or ()
        for component, (type_, bits) in enumerate(scalars):
            facts.add_literal(id_, component, bits)
            if type_.scalar == "float":
                facts.add_float(id_, component, bits, type_.width)
    else:
        op, class_ = meaning_of(instruction.op).op, "specialization"
    facts.instruction.append((id_, 0, op, class_, type_id))


def _export_unknown(context: Context, instruction: Instruction) -> None:
    """What it defines is fixed for the whole run, but not known."""
    context.facts.unknown[instruction.name] += 1
    for word in instruction.args[:2]:
        if context.definitions.get(word) is instruction:
            row = (context.ids[word], 0, meaning_of(instruction.op).op, "specialization", 0)
            context.facts.instruction.append(row)
