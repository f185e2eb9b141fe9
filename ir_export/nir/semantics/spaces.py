"""Which memory a lowered intrinsic reaches: a space, and bytes in it where those are known."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from ..read.shader import Instruction, Shader


class Lowered(NamedTuple):
    use: str  # `read`, `write` or `update`.
    space: str
    storage: str
    #: How many sources say where. With 2, the first picks a buffer or a vertex. An atomic has more.
    address_sources: int
    #: What the last of them counts: `bytes`, `vec4s`, `slots`, or nothing that is known.
    unit: str


_SPACES = {
    "ssbo": ("ssbo", "buffer", 2, "bytes"),
    "ubo": ("ubo", "uniform", 2, "bytes"),
    "ubo_vec4": ("ubo", "uniform", 2, "vec4s"),
    "ubo_uniform_block_intel": ("ubo", "uniform", 2, "bytes"),
    "ssbo_intel": ("ssbo", "buffer", 2, ""),
    "ssbo_uniform_block_intel": ("ssbo", "buffer", 2, ""),
    "shared_uniform_block_intel": ("shared", "workgroup", 1, ""),
    "shared": ("shared", "workgroup", 1, "bytes"),
    "scratch": ("scratch", "private", 1, "bytes"),
    "task_payload": ("task_payload", "task_payload", 1, "bytes"),
    "push_constant": ("push_constants", "uniform", 1, "bytes"),
    "constant": ("constants", "uniform", 1, "bytes"),
    "kernel_input": ("kernel_inputs", "uniform", 1, "bytes"),
    "uniform": ("uniforms", "uniform", 1, ""),
    "global": ("global", "buffer", 1, ""),
    "global_2x32": ("global", "buffer", 1, ""),
    "global_amd": ("global", "buffer", 2, ""),
    "global_bounded": ("global", "buffer", 3, ""),
    "global_constant_uniform_block_intel": ("global_constants", "uniform", 1, ""),
    "global_constant": ("global_constants", "uniform", 1, ""),
    "global_constant_offset": ("global_constants", "uniform", 2, ""),
    "global_constant_bounded": ("global_constants", "uniform", 3, ""),
    "shared2_amd": ("shared", "workgroup", 1, ""),
    "input": ("inputs", "input", 1, "slots"),
    "per_primitive_input": ("inputs", "input", 1, ""),
    "per_vertex_input": ("inputs", "input", 2, ""),
    "input_vertex": ("inputs", "input", 2, ""),
    "interpolated_input": ("inputs", "input", 2, ""),
    "output": ("outputs", "output", 1, "slots"),
    "per_vertex_output": ("outputs", "output", 2, ""),
    "per_primitive_output": ("outputs", "output", 2, ""),
    "per_view_output": ("outputs", "output", 2, ""),
}
_ATOMIC = re.compile(
    r"(ssbo|shared|task_payload|global)_atomic(?!\w*_nv)\w*"
)  # NVK's add an offset.
_SLOT_BYTES = 16
_SHARED_SIZE = re.compile(r"shared[-_]size: (\d{1,9})")


@lru_cache(maxsize=1 << 10)
def lowered(op: str) -> Lowered | None:
    if found := _ATOMIC.fullmatch(op):
        space, storage, _, _ = _SPACES[found[1]]
        return Lowered("update", space, storage, 2 if space == "ssbo" else 1, "")
    verb, _, space = op.partition("_")
    if verb not in ("load", "store") or space not in _SPACES:
        return None
    return Lowered("read" if verb == "load" else "write", *_SPACES[space])


def constant_of(value: Instruction) -> int | None:
    if value.takes and len(value.takes) == 1:
        position, component = value.takes[0]
        bits = value.sources[position].form.bits
        return bits[component] if component < len(bits) else None
    return value.form.bits[0] if len(value.form.bits) == 1 else None


class Slots:
    """Lays out inputs or outputs. Mesa tells them apart by base at one time, by location later."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[str, str, bool], int] = {}
        self._names: dict[int, str] = {}

    def start(self, access: Instruction, data: Instruction) -> int | None:
        indices = access.form.indices
        component = int(indices.get("component", 0))
        if data.width != 32 or not 0 <= component <= 4 - data.components:
            return None
        base, location = indices.get("base", "0"), indices.get("location", "")
        key = (base, location, " dualsrc" in access.form.detail)
        number = self._numbers.setdefault(key, len(self._numbers))
        self._names.setdefault(number, slot_name(access))
        return number * _SLOT_BYTES + 4 * component

    def describe(self, start: int, end: int) -> str:
        """Bytes as a slot and its components, if they are in one."""
        number, first = divmod(start, _SLOT_BYTES)
        if number not in self._names:
            return f"[{start}:{end}]"
        letters = "xyzw"[first // 4 : (first + end - start) // 4]
        return f"[{self._names[number]}]" + (f".{letters}" if len(letters) < 4 else "")


def slot_name(access: Instruction) -> str:
    indices = access.form.indices
    name = access.comment if not access.comment.isdigit() else ""
    return name or indices.get("location") or indices.get("base", "0")


def first_byte(access: Instruction, kind: Lowered, offset: int, data: Instruction) -> int | None:
    indices = access.form.indices
    if data.width == 1 or indices.get("offset_shift", "0") != "0":
        return None
    start = offset + int(indices.get("base", 0))
    if kind.unit == "vec4s":
        start = start * _SLOT_BYTES + int(indices.get("component", 0)) * data.width // 8
    return start if 0 <= start < 1 << 31 else None


def shared_stretches(
    access: Instruction, data: Instruction, components: Iterable[int]
) -> list[tuple[int, int]]:
    """The start, from its offset, and the size of each component that a shared access covers."""
    indices, size = access.form.indices, data.width // 8
    if not size or indices.get("offset_shift", "0") != "0":
        return []
    if "shared2_amd" in access.form.op:
        unit = size * (64 if indices.get("st64", "0") not in ("0", "false") else 1)
        return sorted({(int(indices.get(f"offset{at}", 0)) * unit, size) for at in (0, 1)})
    base, at = int(indices.get("base", 0)), list(components)
    if at == list(range(data.components)):
        return [(base, size * data.components)]
    return [(base + component * size, size) for component in at]


def offset_bounds(
    shader: Shader, access: Instruction, kind: Lowered, data: Instruction
) -> tuple[int, int] | None:
    """The least and greatest offset that keep `access` in its memory, if the dump gives a size."""
    indices, size = access.form.indices, data.width // 8 * data.components
    if not size or "shared2_amd" in access.form.op or indices.get("offset_shift", "0") != "0":
        return None
    base, room = 0, 0
    if kind.space == "constants":
        room = int(indices.get("range", 0))
    elif kind.space == "shared" and shader.stage == "compute":
        sizes = filter(None, map(_SHARED_SIZE.fullmatch, shader.properties))
        base, room = int(indices.get("base", 0)), max((int(one[1]) for one in sizes), default=0)
    return (-base, room - base - size) if size <= room < 1 << 31 and abs(base) < room else None
