"""Barriers, subgroup operations and image operations, in the terms that both dialects share."""

import re
from functools import cache

from ..binary.grammar import OPCODES, UNDERSTOOD, Op, enumerant_name, enumerants, snake_case, values
from ..binary.module import Instruction
from ..export.context import Context

_SEMANTICS = values("MemorySemantics")
_ORDERS = {
    "acquire": _SEMANTICS.Acquire | _SEMANTICS.AcquireRelease | _SEMANTICS.SequentiallyConsistent,
    "release": _SEMANTICS.Release | _SEMANTICS.AcquireRelease | _SEMANTICS.SequentiallyConsistent,
    "make_available": _SEMANTICS.MakeAvailable,
    "make_visible": _SEMANTICS.MakeVisible,
}
_STORAGES = {
    "buffer": _SEMANTICS.UniformMemory
    | _SEMANTICS.CrossWorkgroupMemory
    | _SEMANTICS.AtomicCounterMemory,
    "workgroup": _SEMANTICS.WorkgroupMemory,
    "image": _SEMANTICS.ImageMemory,
    "output": _SEMANTICS.OutputMemory,
}
_BARRIERS = frozenset(
    op for op, one in OPCODES.items() if one.group == "Barrier" and len(one.operands) > 1
)

_SUBGROUP_AFFIXES = re.compile(r"^(Subgroup|Group)|NonUniform|(KHR|NV|EXT|AMD)$")
_SUBGROUP_KINDS = {"first_invocation": "broadcast_first", "read_invocation": "broadcast"}
_COMBINERS = {"bitwise_and": "iand", "bitwise_or": "ior", "bitwise_xor": "ixor"}
_COMBINERS |= {"logical_and": "and", "logical_or": "or", "logical_xor": "xor"}
_SUBGROUP_OPS = frozenset(
    op
    for op, one in OPCODES.items()
    if one.group in ("Non-Uniform", "Group")
    and not one.name.endswith(("INTEL", "AsyncCopy", "WaitEvents"))
    and one.name.startswith(("Subgroup", "Group"))
)

#: By the first of these that an opcode's name holds.
_IMAGE_KINDS = {
    "TexelPointer": "texel_pointer",
    "QuerySize": "query_size",
    "QueryLod": "query_lod",
    "QueryLevels": "query_levels",
    "QuerySamples": "query_samples",
    "QueryFormat": "query_format",
    "QueryOrder": "query_order",
    "Footprint": "footprint",
    "Gather": "gather",
    "Sample": "sample",
    "Fetch": "fetch",
    "Read": "read",
    "Write": "write",
}
_IMAGE_OPS = {
    op: kind
    for op, one in OPCODES.items()
    if one.name.startswith("Image") and not one.name.endswith("QCOM")
    for part, kind in reversed(_IMAGE_KINDS.items())
    if part in one.name
}
_IMAGE_OPERANDS = {
    "sampled_image": ["image"],
    "d_ref": ["dref"],
    "level_of_detail": ["lod"],
    "grad": ["grad_x", "grad_y"],
    "const_offset": ["offset"],
    "const_offsets": ["offsets"],
}
_ATOMICS = frozenset(op for op, one in OPCODES.items() if one.name.startswith("Atomic"))
_DESCRIBED = UNDERSTOOD & {*_BARRIERS, *_SUBGROUP_OPS, *_IMAGE_OPS, *_ATOMICS}


def export_operations(context: Context) -> None:
    for id_, instruction in [pair for pair in context.with_ids() if pair[1].op in _DESCRIBED]:
        context.current, op = instruction, instruction.op
        if op in _IMAGE_OPS:
            _export_image_operation(context, id_, _IMAGE_OPS[op], instruction)
        elif op in _BARRIERS:
            _export_barrier(context, id_, instruction)
        elif op in _SUBGROUP_OPS:
            _export_subgroup_operation(context, id_, instruction)
        elif (pointer := context.definitions[instruction.args[0]]).op == Op.ImageTexelPointer:
            _export_image_operation(context, id_, "atomic", pointer)


def _literal(context: Context, value: int) -> int | None:
    literal = context.declarations.literals.get(value)
    return literal[0].bits if literal else None


def _scope(context: Context, value: int) -> str:
    number = _literal(context, value)
    name = "" if number is None else enumerant_name("Scope", number)
    return snake_case(name.removesuffix("KHR")) or "unknown"


def _export_barrier(context: Context, id_: int, instruction: Instruction) -> None:
    facts, args, name = context.facts, instruction.args, OPCODES[instruction.op].name
    waits = name.startswith("Control") and "Arrive" not in name
    execution = _scope(context, args[0]) if waits else "none"
    facts.barrier.append((id_, execution, _scope(context, args[-2])))
    bits = _literal(context, args[-1])
    storages = {"unknown"} if bits is None else set()
    if bits and (orders := [order for order, mask in _ORDERS.items() if bits & mask]):
        facts.barrier_semantics += [(id_, order) for order in orders]
        storages = {storage for storage, mask in _STORAGES.items() if bits & mask}
    if waits and "tess_control" in context.stages:
        storages.add("output")
    if "task" in context.stages and storages & {"workgroup", "output"}:
        storages.add("task_payload")
    facts.barrier_orders += [(id_, storage) for storage in sorted(storages)]


def _export_subgroup_operation(context: Context, id_: int, instruction: Instruction) -> None:
    opcode, facts = OPCODES[instruction.op], context.facts
    kind = snake_case(_SUBGROUP_AFFIXES.sub("", opcode.name))
    kind, operation, scope = _SUBGROUP_KINDS.get(kind, kind), "", "subgroup"
    names = ["value", "lane"]
    for operand, word in zip(opcode.operands, instruction.args, strict=False):
        if operand["kind"] == "IdScope":
            scope = _scope(context, word)
        elif operand["kind"] == "GroupOperation":
            how = snake_case(enumerant_name("GroupOperation", word)) or "unknown"
            how = how.removesuffix("_nv").removesuffix("_ext")
            is_count = kind == "ballot_bit_count"
            kind, operation = (kind, how) if is_count else (how, _COMBINERS.get(kind, kind))
        else:
            name = "cluster_size" if operand.get("quantifier") else names.pop(0)
            facts.subgroup_operand.append((id_, name, context.ids[word]))
    facts.subgroup_operation.append((id_, kind, operation, scope))


def _export_image_operation(context: Context, id_: int, kind: str, source: Instruction) -> None:
    context.facts.image_operation.append((id_, kind))
    masks = source.layout.literals
    names = _image_operand_names(source.op, source.args[masks[0]] if masks else 0)
    for name, value in zip(names, source.ids(), strict=False):
        context.facts.image_operand.append((id_, name, context.ids[value]))


@cache
def _image_operand_names(op: int, mask: int) -> list[str]:
    """One for each id among the operands."""
    given = [one.get("name", "") for one in OPCODES[op].operands if one["kind"] == "IdRef"]
    flags = sorted(enumerants("ImageOperands").items())
    given += [name for bit, (name, parameters) in flags if mask & bit and parameters]
    plain = ["_".join(re.findall("[a-z]+", snake_case(name))) for name in given]
    return [name for one in plain for name in _IMAGE_OPERANDS.get(one, [one])]
