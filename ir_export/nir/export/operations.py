"""Barriers, subgroup operations and image operations, in the terms that both dialects share."""

import re
from functools import lru_cache

from ..read.shader import Instruction
from ..semantics.opcodes import alu_meaning
from .context import Context

_MODES = {
    "ssbo": "buffer",
    "global": "buffer",
    "shared": "workgroup",
    "image": "image",
    "shader_out": "output",
    "task_payload": "task_payload",
}
_ORDERS = {
    "ACQ": "acquire",
    "REL": "release",
    "AVAILABLE": "make_available",
    "VISIBLE": "make_visible",
}
#: Before Mesa 23 each kind of barrier could be an intrinsic: its memory's scope, and its modes.
_OLD_BARRIERS = {
    "control_barrier": ("invocation", ""),
    "memory_barrier": ("device", "ssbo|shared|image"),
    "group_memory_barrier": ("workgroup", "ssbo|shared|image"),
    "memory_barrier_buffer": ("device", "ssbo"),
    "memory_barrier_atomic_counter": ("device", "ssbo"),
    "memory_barrier_image": ("device", "image"),
    "memory_barrier_shared": ("workgroup", "shared"),
    "memory_barrier_tcs_patch": ("workgroup", "shader_out"),
}

_SUBGROUP_KINDS = {
    pair.split(":")[0]: pair.split(":")[-1]
    for pair in """
    elect vote_all:all vote_any:any vote_ieq:all_equal vote_feq:all_equal read_invocation:broadcast
    read_first_invocation:broadcast_first as_uniform:broadcast_first ballot ballot_relaxed:ballot
    inverse_ballot ballot_bitfield_extract:ballot_bit_extract ballot_find_lsb ballot_find_msb
    ballot_bit_count_reduce:ballot_bit_count ballot_bit_count_inclusive:ballot_bit_count
    ballot_bit_count_exclusive:ballot_bit_count shuffle shuffle_xor shuffle_up shuffle_down rotate
    reduce inclusive_scan exclusive_scan quad_broadcast quad_swap_horizontal:quad_swap
    quad_swap_vertical:quad_swap quad_swap_diagonal:quad_swap quad_vote_all:quad_all
    quad_vote_any:quad_any first_invocation last_invocation quad_swizzle_amd:swizzle
    masked_swizzle_amd:swizzle lane_permute_16_amd:swizzle dpp16_shift_amd:swizzle
    write_invocation_amd:swizzle shuffle_up_intel:swizzle shuffle_down_intel:swizzle
    """.split()  # noqa: SIM905
}
_DIRECTIONS = ("quad_swap_horizontal", "quad_swap_vertical", "quad_swap_diagonal")
_LOGICAL = {"iand": "and", "ior": "or", "ixor": "xor"}

_TEXTURE_KINDS = {
    **dict.fromkeys(("tex", "txb", "txl", "txd"), "sample"),
    **dict.fromkeys(("txf", "txf_ms", "txf_ms_fb", "fragment_fetch_amd"), "fetch"),
    "tg4": "gather",
    "txs": "query_size",
    "lod": "query_lod",
    "query_levels": "query_levels",
    "texture_samples": "query_samples",
}
_TEXTURE_OPERANDS = {
    "texture_deref": "image",
    "texture_handle": "image",
    "sampler_deref": "sampler",
    "sampler_handle": "sampler",
    "coord": "coordinate",
    "comparator": "dref",
    "ddx": "grad_x",
    "ddy": "grad_y",
    "ms_index": "sample",
}
_TEXTURE_SOURCE = re.compile(r"%(?: \((\w+)\))?")
_IMAGE = re.compile(r"(?:bindless_image|image(?:_deref|_heap)?)_(?:sparse_)?([a-z]+)(?:_\w+)?")
#: The kind of each verb, and what its sources after the image are.
_IMAGE_VERBS = {
    "load": ("read", "coordinate sample lod"),
    "store": ("write", "coordinate sample texel lod"),
    "atomic": ("atomic", "coordinate sample"),
    "size": ("query_size", "lod"),
    "levels": ("query_levels", ""),
    "samples": ("query_samples", ""),
    "format": ("query_format", ""),
    "order": ("query_order", ""),
}


def export_operation(context: Context, instruction: Instruction) -> None:
    """Of a texture lookup or an intrinsic that has been exported."""
    op = instruction.form.op
    if instruction.form.kind == "texture":
        if op in _TEXTURE_KINDS:
            given = _TEXTURE_SOURCE.findall(instruction.form.detail)
            names = [_TEXTURE_OPERANDS.get(name, name) for name in given]
            _export_image_operation(context, instruction, _TEXTURE_KINDS[op], names)
    elif op in ("barrier", "scoped_barrier") or op in _OLD_BARRIERS:
        _export_barrier(context, instruction)
    elif op in _SUBGROUP_KINDS:
        _export_subgroup_operation(context, instruction)
    elif verb := _image_verb(op):
        _export_image_operation(context, instruction, verb[0], ["image", *verb[1].split()])


@lru_cache(maxsize=1 << 10)
def _image_verb(op: str) -> tuple[str, str] | None:
    found = _IMAGE.fullmatch(op)
    return _IMAGE_VERBS.get(found[1]) if found else None


def _export_barrier(context: Context, barrier: Instruction) -> None:
    facts, op, indices = context.facts, barrier.form.op, barrier.form.indices
    if op in _OLD_BARRIERS:
        memory, modes = _OLD_BARRIERS[op]
        execution, semantics = ("none", "ACQ|REL") if modes else ("workgroup", "")
    else:
        execution = indices.get("execution_scope", "unknown").lower()
        memory = indices.get("memory_scope", "unknown").lower().replace("none", "invocation")
        modes, semantics = indices.get("mem_modes", ""), indices.get("mem_semantics", "ACQ|REL")
    facts.barrier.append((barrier.id, execution, memory))
    orders = [_ORDERS[word] for word in semantics.split("|") if word in _ORDERS]
    facts.barrier_semantics += [(barrier.id, order) for order in orders]
    storages = {_MODES[mode] for mode in modes.split("|") if mode in _MODES and orders}
    facts.barrier_orders += [(barrier.id, storage) for storage in sorted(storages)]


def _export_subgroup_operation(context: Context, instruction: Instruction) -> None:
    op, indices, id_ = instruction.form.op, instruction.form.indices, instruction.id
    kind, operation = _SUBGROUP_KINDS[op], alu_meaning(indices.get("reduction_op", "")).op
    operands = dict(zip(("value", "lane"), context.values(instruction), strict=False))
    if cluster_size := int(indices.get("cluster_size", 0)):
        kind = "clustered_reduce" if kind == "reduce" else kind
        operands["cluster_size"] = context.number(cluster_size)
    if op in _DIRECTIONS:
        operands["lane"] = context.number(_DIRECTIONS.index(op))
    elif kind == "ballot_bit_count":
        operation = op.rpartition("_")[2].replace("clusive", "clusive_scan")
    elif instruction.width == 1:
        operation = _LOGICAL.get(operation, operation)
    context.facts.subgroup_operation.append((id_, kind, operation, "subgroup"))
    context.facts.subgroup_operand += [(id_, *operand) for operand in operands.items()]


def _export_image_operation(
    context: Context, instruction: Instruction, kind: str, names: list[str]
) -> None:
    context.facts.image_operation.append((instruction.id, kind))
    for name, source in zip(names, instruction.sources, strict=False):
        if name and source.form.kind != "undef":
            context.facts.image_operand.append((instruction.id, name, source.id))
