"""Debug instructions: what they are, and which line and scope they put in force."""

from .grammar import DEBUG_INFO, Op, extended_names
from .layout import decode_string
from .module import Instruction, Module

EXTENDED = (Op.ExtInst, Op.ExtInstWithForwardRefsKHR)
_DEBUG_SETS = (DEBUG_INFO, "OpenCL.DebugInfo.100", "DebugInfo")
LINE_OPS = (Op.Line, Op.NoLine)
MARKERS = ("Line", "NoLine", "DebugLine", "DebugNoLine", "DebugScope", "DebugNoScope")
_MAY_BE_DEBUG = frozenset({*LINE_OPS, *EXTENDED})
_GLSLANG = 8


def set_name(imported: Instruction) -> str:
    """Later versions of the debug set only add to it, so all go by the name of the first."""
    name = decode_string(imported.args)
    return DEBUG_INFO if name.rstrip("0123456789") == DEBUG_INFO.removesuffix("100") else name


def debug_sets(module: Module) -> set[int]:
    """The imported sets whose instructions only describe the source."""
    return {id_ for id_, name in module.instruction_sets.items() if name in _DEBUG_SETS}


def debug_name(module: Module, instruction: Instruction) -> str:
    """`Line`, `DebugDeclare` and so on; "" for an instruction that is not debug information."""
    if instruction.op in LINE_OPS:
        return "Line" if instruction.op == Op.Line else "NoLine"
    if instruction.op in EXTENDED:
        name = module.instruction_sets.get(instruction.args[0])
        if name in _DEBUG_SETS:
            # The three sets number what they share alike.
            return extended_names(DEBUG_INFO).get(instruction.args[1], "DebugOther")
    return ""


def attach_markers(module: Module) -> None:
    """Tell each instruction of a function the line and scope in force at it."""
    # A line ends with its block, but glslang does not say it again where a block starts mid-line.
    carries_over = module.generator >> 16 == _GLSLANG
    line = scope = None
    last_global = module.globals[-1:]
    for function in module.functions:
        runs = [[*last_global, *function.before, function.head, *function.parameters]]
        runs += [[*block.before, block.label, *block.body] for block in function.blocks]
        for number, run in enumerate(runs):
            if number == 0 or (number > 1 and not carries_over):
                line = None
            scope = None
            for instruction in run:
                if instruction.op not in _MAY_BE_DEBUG:
                    instruction.line, instruction.scope = line, scope
                    continue
                match debug_name(module, instruction):
                    case "Line" | "DebugLine":
                        line = instruction
                    case "NoLine" | "DebugNoLine":
                        line = None
                    case "DebugScope":
                        scope = instruction
                    case "DebugNoScope":
                        scope = None
                    case _:
                        instruction.line, instruction.scope = line, scope
        last_global = []
