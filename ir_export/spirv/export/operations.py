"""What each opcode means to the rules: its shared name, its class and its effect on memory."""

from dataclasses import dataclass
from functools import cache

from ..binary.grammar import GLSL, OPCODES, UNDERSTOOD, Op, extended_names, snake_case
from ..binary.module import TERMINATORS


@dataclass(slots=True, eq=False, repr=False)
class Meaning:
    """In the terms of the relations `instruction` and `effect`."""

    op: str
    class_: str
    effect: str = ""
    # What it does with pointer operands: "" keeps their address; `none`; `read` or `update`
    # what they point to; `read_on` or `update_on` from there to the variable's end.
    pointers: str = ""
    is_plain: bool = False  # Its instructions need no facts but their operands, as for arithmetic.


VARIABLES = frozenset({Op.Variable, Op.UntypedVariableKHR})
ACCESS_CHAINS = frozenset({Op.AccessChain, Op.InBoundsAccessChain})
ALL_CHAINS = ACCESS_CHAINS | {Op.PtrAccessChain, Op.InBoundsPtrAccessChain}

_SHARED_NAMES = dict(
    pair.split(":")
    for pair in """
    AccessChain:deref InBoundsAccessChain:deref CopyObject:copy CopyLogical:copy
    CompositeExtract:extract CompositeInsert:insert CompositeConstruct:construct
    VectorShuffle:shuffle FunctionCall:call FunctionParameter:parameter BranchConditional:branch
    SNegate:ineg FNegate:fneg ShiftLeftLogical:shl ShiftRightLogical:ushr
    ShiftRightArithmetic:sshr BitwiseAnd:iand BitwiseOr:ior BitwiseXor:ixor Not:inot SAbs:iabs
    ConvertSToF:s2f ConvertUToF:u2f ConvertFToS:f2s ConvertFToU:f2u FmaKHR:fma
    LogicalAnd:and LogicalOr:or LogicalNot:not LogicalEqual:ieq LogicalNotEqual:ine
    IEqual:ieq INotEqual:ine SLessThan:slt SLessThanEqual:sle SGreaterThan:sgt
    SGreaterThanEqual:sge ULessThan:ult ULessThanEqual:ule UGreaterThan:ugt UGreaterThanEqual:uge
    FOrdEqual:feq FOrdNotEqual:fne FOrdLessThan:flt FOrdLessThanEqual:fle FOrdGreaterThan:fgt
    FOrdGreaterThanEqual:fge FUnordEqual:fequ FUnordNotEqual:fneu FUnordLessThan:fltu
    FUnordLessThanEqual:fleu FUnordGreaterThan:fgtu FUnordGreaterThanEqual:fgeu
    """.split()  # noqa: SIM905
)

_PLAIN_GROUPS = ("Arithmetic", "Bit", "Relational_and_Logical")
_PURE_GROUPS = (*_PLAIN_GROUPS, "Conversion", "Composite")
# For some operands their behaviour is undefined, and not just their result.
_MAY_TRAP = (
    *("UDiv", "SDiv", "UMod", "SRem", "SMod", "VectorExtractDynamic", "VectorInsertDynamic"),
    *("ConvertFToS", "ConvertFToU", "ConvertUToPtr", "GenericCastToPtr"),
)
_IMPLICIT_LOD = ("ImageQueryLod", "ImageSampleFootprintNV")
_SHADER_CALLS = (
    *("Trace", "ExecuteCallable", "ReportIntersection", "HitObject", "ReorderThread"),
    *("IgnoreIntersection", "TerminateRay", "EmitMeshTasks", "SetMeshOutputs"),
)

# Class, effect and use of pointers, by name.
_SPECIAL = {
    "Nop": ("pure", "", ""),
    "Undef": ("undef", "", ""),
    "Phi": ("phi", "", ""),
    "Variable": ("variable", "", ""),
    "FunctionParameter": ("parameter", "", ""),
    "FunctionCall": ("call", "", ""),
    "Load": ("read", "", ""),
    "Store": ("effect", "", ""),
    "CopyMemory": ("effect", "", ""),
    "CopyMemorySized": ("effect", "", "update_on"),
    "AccessChain": ("pure", "", ""),
    "InBoundsAccessChain": ("pure", "", ""),
    "PtrAccessChain": ("may_trap", "", ""),
    "InBoundsPtrAccessChain": ("may_trap", "", ""),
    "ImageTexelPointer": ("may_trap", "", "none"),
    "ArrayLength": ("may_trap", "", "none"),
    "PtrEqual": ("pure", "", ""),
    "PtrNotEqual": ("pure", "", ""),
    "PtrDiff": ("may_trap", "", ""),
    "Kill": ("control", "discard", ""),
    "TerminateInvocation": ("control", "discard", ""),
    "DemoteToHelperInvocation": ("effect", "demote", ""),
    "IsHelperInvocationEXT": ("read", "", ""),
    "ReadClockKHR": ("effect", "", ""),
    "BeginInvocationInterlockEXT": ("effect", "barrier", ""),
    "EndInvocationInterlockEXT": ("effect", "barrier", ""),
    "EmitVertex": ("effect", "emit_vertex", ""),
    "EmitStreamVertex": ("effect", "emit_vertex", ""),
    "EndPrimitive": ("effect", "", ""),
    "EndStreamPrimitive": ("effect", "", ""),
    "ImageRead": ("read", "texel_read", ""),
    "ImageSparseRead": ("read", "texel_read", ""),
    "ImageWrite": ("effect", "texel_write", ""),
    "AtomicLoad": ("effect", "", "read"),
    "CooperativeMatrixLoadNV": ("effect", "", "read_on"),
    "CooperativeMatrixLoadKHR": ("effect", "", "read_on"),
    "CooperativeMatrixStoreNV": ("effect", "", "update_on"),
    "CooperativeMatrixStoreKHR": ("effect", "", "update_on"),
    "CooperativeMatrixMulAddNV": ("subgroup", "", ""),
    "CooperativeMatrixMulAddKHR": ("subgroup", "", ""),
    "CooperativeMatrixLengthNV": ("pure", "", ""),
    "CooperativeMatrixLengthKHR": ("pure", "", ""),
    "ConvertUToAccelerationStructureKHR": ("may_trap", "", ""),
}
_WORST = ("effect", "unknown", "")


def _classify(op: int) -> tuple[str, str, str]:
    name, group = OPCODES[op].name, OPCODES[op].group
    if op not in UNDERSTOOD:
        return _WORST
    if name in _SPECIAL:
        return _SPECIAL[name]
    if name.startswith(_SHADER_CALLS):
        return ("control" if op in TERMINATORS else "effect"), "shader_call", "update"
    if op in TERMINATORS:
        return "control", "", ""
    if name.startswith("RayQuery"):
        return "effect", "", "update"
    if "Cooperative" in name or name.endswith(("INTEL", "QCOM")):
        return _WORST
    if group in _PURE_GROUPS:
        return ("may_trap" if name in _MAY_TRAP else "pure"), "", ""
    if group == "Derivative" or "ImplicitLod" in name or name in _IMPLICIT_LOD:
        return "derivative", "", ""
    if group == "Image" and "Attachment" not in name:
        return "may_trap", "", ""
    if group == "Non-Uniform" or (group == "Group" and name.startswith("Subgroup")):
        return "subgroup", "", ""
    if group == "Atomic":
        return "effect", "", "update"
    if group == "Barrier":
        return "effect", "barrier", ""
    return _WORST


def _shared_name(name: str) -> str:
    return _SHARED_NAMES.get(name) or snake_case(name)


def shared_opcodes() -> dict[str, int]:
    """The opcode for each `op` of the facts."""
    found = {_shared_name(OPCODES[op].name): op for op in sorted(OPCODES, reverse=True)}
    return found | {"ieq": Op.IEqual, "ine": Op.INotEqual}


class _Meanings(dict[int, Meaning]):
    """By opcode. Each is worked out when first met, since a module has few of the hundreds."""

    def __missing__(self, op: int) -> Meaning:
        if op not in OPCODES:
            return Meaning(f"opcode_{op}", *_WORST)
        meaning = self[op] = Meaning(_shared_name(OPCODES[op].name), *_classify(op))
        computes = OPCODES[op].group in _PLAIN_GROUPS and op != Op.Select
        meaning.is_plain = computes and meaning.class_ in ("pure", "may_trap")
        return meaning


MEANINGS = _Meanings()


@cache
def extended_meaning(instruction_set: str, number: int) -> Meaning:
    name = extended_names(instruction_set).get(number)
    if instruction_set == GLSL and name:
        if name in ("Modf", "Frexp"):
            return Meaning(_shared_name(name), "effect", pointers="update")
        if name.startswith("InterpolateAt"):
            return Meaning(_shared_name(name), "derivative", pointers="read")
        return Meaning(_shared_name(name), "pure")
    if instruction_set.startswith("NonSemantic."):
        # It may print its operands, but by definition changes nothing.
        return Meaning(f"{instruction_set}:{number}", "effect", pointers="read")
    return Meaning(f"{instruction_set}:{number}", *_WORST)
