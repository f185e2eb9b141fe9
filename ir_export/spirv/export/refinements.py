"""Instructions that mean more than their opcode says, by an operand, decoration or capability."""

from dataclasses import replace

from ..binary.grammar import OPCODES, Op, values
from ..binary.module import Instruction
from .context import Context
from .memory import deref_of, orders_memory
from .operations import ACCESS_CHAINS, Meaning

_FETCHES = (Op.ImageFetch, Op.ImageSparseFetch)
_GATHERS = (Op.ImageGather, Op.ImageSparseGather)
_VOLATILE_TEXEL = values("ImageOperands").VolatileTexel
_GATHERS_WITH_LOD = values("Capability").ImageGatherBiasLodAMD
_OTHER_RESULT = frozenset({"FPRoundingMode", "SaturatedConversion"})
_SHARED_TEXEL = values("ImageOperands").NonPrivateTexel
# To break one of these is undefined behaviour, and not just an undefined value.
_PROMISES = frozenset(
    {
        *("NoSignedWrap", "NoUnsignedWrap"),
        *("Alignment", "AlignmentId", "MaxByteOffset", "MaxByteOffsetId"),
    }
)
_PICKING = frozenset({Op.CompositeExtract, Op.CompositeInsert})
#: Any other opcode may trap only by a decoration.
MAY_TRAP_BY_OPERAND = frozenset({*ACCESS_CHAINS, *_PICKING, Op.Bitcast})


def may_trap(context: Context, instruction: Instruction) -> bool:
    """Whether this use of a pure opcode has undefined behaviour for some operands."""
    op, declarations = instruction.op, context.declarations
    decorations = declarations.decorations.get(instruction.result)
    if decorations and not _PROMISES.isdisjoint(decorations):
        return True
    if op in ACCESS_CHAINS:
        deref = context.derefs[instruction.result]
        for _ in instruction.args[1:]:
            if not deref.parent or not 0 <= deref.position < deref.parent.type.length:
                return True
            deref = deref.parent
    elif op in _PICKING:
        # A specialised length may be too short for the position.
        return not context.type_of(instruction.args[op == Op.CompositeInsert]).components
    return op == Op.Bitcast and instruction.type in declarations.pointers


def refined(context: Context, instruction: Instruction, meaning: Meaning) -> Meaning:
    match OPCODES[instruction.op].group:
        case "Image":
            return _image_operation(context, instruction, meaning)
        case "Atomic" if orders_memory(context, instruction):
            return replace(meaning, effect="barrier")
        case "Conversion":
            if _OTHER_RESULT.intersection(
                context.declarations.decorations.get(instruction.result, ())
            ):
                return replace(meaning, op=f"decorated_{meaning.op}")
        case "Memory" if instruction.op == Op.ImageTexelPointer:
            # Before it is legalised, HLSL keeps images in ordinary variables.
            if deref_of(context, instruction.args[0]).storage != "uniform":
                return replace(meaning, class_="read", pointers="read")
    return meaning


def _image_operation(context: Context, instruction: Instruction, meaning: Meaning) -> Meaning:
    declarations, op, args = context.declarations, instruction.op, instruction.args
    if op in _FETCHES and context.type_id_of(args[0]) in declarations.texel_buffers:
        meaning = Meaning("image_fetch", "read", "texel_read")
    elif op in _GATHERS and _GATHERS_WITH_LOD in declarations.capabilities:
        meaning = replace(meaning, class_="derivative")
    # A sampled image changes only for an access that asks to see what others write.
    unsteady = _VOLATILE_TEXEL | (0 if meaning.effect else _SHARED_TEXEL)
    is_volatile = any(args[at] & unsteady for at in instruction.layout.literals[:1])
    if meaning.class_ == "read" and (image := context.definitions[args[0]]).op == Op.Load:
        is_volatile |= "volatile" in deref_of(context, image.args[0]).marks
    return replace(meaning, class_="effect") if is_volatile else meaning
