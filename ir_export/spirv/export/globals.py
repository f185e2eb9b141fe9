"""Facts about types, constants, global variables and entry points."""

from ..binary.grammar import OPCODES, UNDERSTOOD, Op, enumerant_name, values
from ..binary.layout import decode_string
from ..binary.markers import debug_sets
from ..binary.module import Instruction
from .context import Context
from .declarations import NAMES, marks_of
from .memory import export_variable, keep_address
from .operations import MEANINGS

STAGES = {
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
    for instruction in context.declarations.modes:
        context.current, args = instruction, instruction.args
        if instruction.op == Op.EntryPoint:
            stage = STAGES.get(enumerant_name("ExecutionModel", args[0]), "unknown")
            context.stages.add(stage)
            entries.add(args[1])
            row = (context.ids[args[1]], stage, decode_string(args[2:]))
            context.facts.entry_point.append(row)
        else:
            name = enumerant_name("ExecutionMode", args[1])
            if name in ("DenormFlushToZero", "RoundingModeRTZ", ""):
                context.facts.marked.append((context.base, "unusual_floats"))
            if mode := _ROUNDING.get(name):
                rounding.setdefault((args[2], mode), set()).add(args[0])
    for (width, mode), declaring in rounding.items():
        if declaring == entries:
            context.facts.rounding_mode.append((context.base, width, mode))


def declare(context: Context, globals_: list[Instruction]) -> None:
    """Number these globals, and export all that no function bears on: types and constants."""
    declarations, facts, debug = context.declarations, context.facts, debug_sets(context.module)
    numbered = [i for i in globals_ if i.result or i.op not in OPCODES]
    first = context.number(numbered)
    declarations.note([i for i in globals_ if not i.result and i.op not in NAMES])
    addressed = declarations.addressed
    for id_, instruction in enumerate(numbered, first):
        context.current, op = instruction, instruction.op
        if op in _TYPES:
            facts.add_type(declarations.declare_type(instruction))
        elif not instruction.result:
            _export_unknown(context, instruction)
        elif instruction.type and op != Op.ExtInst:
            _export_value(context, id_, instruction)
        may_name = op in _NAMING or (instruction.result and op not in UNDERSTOOD)
        names_variable = may_name and not addressed.keys().isdisjoint(instruction.args)
        if names_variable and debug.isdisjoint(instruction.ids()[:1]):
            addressed[instruction.result] = instruction


def export_variables(context: Context) -> None:
    for instruction in context.declarations.addressed.values():
        context.current, id_ = instruction, context.ids[instruction.result]
        if instruction.op == Op.Variable:
            export_variable(context, id_, instruction, function=0)
        else:
            for operand in instruction.ids():
                keep_address(context, id_, operand)


def export_marks(context: Context) -> None:
    """The marks of all but derefs, which have theirs already."""
    facts, ids = context.facts, context.ids
    for target, decorations in context.declarations.decorations.items():
        marks = marks_of(decorations)
        if marks and target in ids and (target not in context.derefs or "non_uniform" in marks):
            facts.add_marks(ids[target], marks)
    facts.marked.extend((ids[id_], "pinned") for id_ in sorted(context.declarations.pinned))


def _export_value(context: Context, id_: int, instruction: Instruction) -> None:
    facts = context.facts
    if instruction.op in _CONSTANTS:
        op = class_ = "constant"
        scalars = context.declarations.declare_constant(instruction) or ()
        if not scalars and instruction.result in context.declarations.zeros:
            facts.marked.append((id_, "zero"))
        for component, (type_, bits) in enumerate(scalars):
            facts.add_literal(id_, component, bits)
            if type_.scalar == "float":
                facts.add_float(id_, component, bits, type_.width)
    elif instruction.op == Op.Variable:
        op = class_ = "variable"
        context.declarations.addressed[instruction.result] = instruction
    elif instruction.op == Op.Undef:
        op = class_ = "undef"
    else:
        op, class_ = MEANINGS[instruction.op].op, "specialization"
    facts.instruction.append((id_, 0, op, class_, context.ids[instruction.type]))


def _export_unknown(context: Context, instruction: Instruction) -> None:
    """What it defines is fixed for the whole run, but not known."""
    context.facts.unknown[instruction.name] += 1
    for word in instruction.args[:2]:
        if context.definitions.get(word) is instruction:
            row = (context.ids[word], 0, MEANINGS[instruction.op].op, "specialization", 0)
            context.facts.instruction.append(row)
