"""The parts of each type, and what GLSL would call it."""

import re

from ...derefs import LONGEST_NAME
from ...glsl_names import array_name, handle_name, numeric_name
from ..binary.grammar import OPCODES, Op, snake_case, spelled
from ..binary.layout import decode_string
from ..binary.module import Instruction
from ..export.context import Context
from ..export.declarations import NAMES
from .interface import default_of


def export_types(context: Context) -> None:
    facts, ids, types = context.facts, context.ids, context.declarations.types
    given: dict[int, str] = {}
    names: dict[int, str] = {}
    for instruction in [i for i in context.module.globals if i.op in NAMES]:
        context.current, args = instruction, instruction.args
        if args[0] in types and instruction.op == Op.Name:
            given[args[0]] = decode_string(args[1:])
        elif args[0] in types:
            facts.member_name.append((ids[args[0]], args[1], decode_string(args[2:])))
    for instruction in [i for i in context.module.globals if i.result in types]:
        if instruction.op in OPCODES:
            context.current = instruction
            _export_parts(context, instruction)
            if name := _name(context, instruction, given, names)[:LONGEST_NAME]:
                names[instruction.result] = name
                facts.type_name.append((ids[instruction.result], name))


def _export_parts(context: Context, instruction: Instruction) -> None:
    facts, declarations, args = context.facts, context.declarations, instruction.args
    id_, op = context.ids[instruction.result], instruction.op
    parts = instruction.ids()
    if op == Op.TypeArray and (length := parts.pop()) not in declarations.literals:
        facts.length_constant.append((id_, context.ids[length]))
    facts.type_part += [(id_, position, context.ids[part]) for position, part in enumerate(parts)]
    if instruction.result in declarations.pointers:
        facts.pointer_type.append((id_, spelled("StorageClass", args[0])))
    elif declarations.types[instruction.result].kind == "opaque":
        facts.opaque_type.append((id_, _kind(op)))
    if op == Op.TypeImage:
        dimension = spelled("Dim", args[1])
        format_ = spelled("ImageFormat", args[6])
        facts.image_type.append((id_, dimension, args[2], args[3], args[4], args[5], format_))


def _kind(op: int) -> str:
    """Without the vendor's suffix."""
    return snake_case(re.sub(r"^Type|[A-Z]{2,}$", "", OPCODES[op].name))


def _name(
    context: Context, instruction: Instruction, given: dict[int, str], names: dict[int, str]
) -> str:
    op, args, type_ = (
        instruction.op,
        instruction.args,
        context.declarations.types[instruction.result],
    )
    if op == Op.TypePointer:
        is_reference = spelled("StorageClass", args[0]) == "PhysicalStorageBuffer"
        return f"{given.get(args[1]) or names.get(args[1], 'struct')}*" if is_reference else ""
    if op in (Op.TypeArray, Op.TypeRuntimeArray):
        length = default_of(context, args[1]) if op == Op.TypeArray else 0
        return array_name(names.get(args[0], "?"), length)
    if op in (Op.TypeImage, Op.TypeSampledImage):
        image = instruction if op == Op.TypeImage else context.definitions[args[0]]
        sampled, dimension, depth, arrayed, multisampled, use = image.args[:6]
        kind = "sampler" if image is not instruction else "image" if use == 2 else "texture"
        flags = (depth == 1 and kind == "sampler", bool(arrayed), bool(multisampled))
        scalar = context.declarations.type_of(sampled).scalar
        return handle_name(kind, scalar, spelled("Dim", dimension), *flags)
    if type_.scalar:
        return numeric_name(type_)
    return "" if op == Op.TypeFunction else given.get(instruction.result) or _kind(op)
