"""Instructions that mean more than their opcode says, by an operand, decoration or capability."""

from .context import Context
from .export_memory import deref_of, orders_memory
from .grammar import OPCODES, Op, values
from .module import Instruction
from .operations import Meaning

_FETCHES = (Op.ImageFetch, Op.ImageSparseFetch)
_GATHERS = (Op.ImageGather, Op.ImageSparseGather)
_VOLATILE_TEXEL = values("ImageOperands").VolatileTexel
_GATHERS_WITH_LOD = values("Capability").ImageGatherBiasLodAMD
_OTHER_RESULT = frozenset({"FPRoundingMode", "SaturatedConversion"})


def refined(context: Context, instruction: Instruction, meaning: Meaning) -> Meaning:
    match OPCODES[instruction.op].group:
        case "Image":
            return _image_operation(context, instruction, meaning)
        case "Atomic" if orders_memory(context, instruction):
            return meaning._replace(effect="barrier")
        case "Conversion":
            if _OTHER_RESULT.intersection(
                context.declarations.decorations.get(instruction.result, ())
            ):
                return meaning._replace(op=f"decorated_{meaning.op}")
        case "Memory" if instruction.op == Op.ImageTexelPointer:
            # Before it is legalised, HLSL keeps images in ordinary variables.
            if deref_of(context, instruction.args[0]).storage != "uniform":
                return meaning._replace(class_="read", pointers="read")
    return meaning


def _image_operation(context: Context, instruction: Instruction, meaning: Meaning) -> Meaning:
    declarations, op, args = context.declarations, instruction.op, instruction.args
    if op in _FETCHES and context.type_id_of(args[0]) in declarations.texel_buffers:
        meaning = Meaning("image_fetch", "read", "texel_read")
    elif op in _GATHERS and _GATHERS_WITH_LOD in declarations.capabilities:
        meaning = meaning._replace(class_="derivative")
    is_volatile = any(args[at] & _VOLATILE_TEXEL for at in instruction.layout.literals[:1])
    if meaning.class_ == "read" and (image := context.definitions[args[0]]).op == Op.Load:
        is_volatile |= "volatile" in deref_of(context, image.args[0]).marks
    return meaning._replace(class_="effect") if is_volatile else meaning
