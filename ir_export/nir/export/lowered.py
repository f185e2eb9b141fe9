"""Facts about access by base and offset, as derefs of one made-up variable for each space.

Accesses at literal offsets that overlap are parts of one member, a vector whose components are as
fine as they need. Any other access is an element that an `address` instruction picks. That may
overlap everything in the space, and equals only an access with the same operands and size.
"""

import math
from collections import defaultdict
from dataclasses import dataclass, field

from ...derefs import Deref
from ...facts import RAY_STAGES
from ..read.shader import Function, Instruction
from ..semantics.buffers import Buffers
from ..semantics.spaces import (
    Lowered,
    Slots,
    constant_of,
    first_byte,
    lowered,
    offset_bounds,
    shared_stretches,
    slot_name,
)
from .accesses import add_store, add_touch, mark_access, mask_of, written_components
from .context import Context
from .variables import Variables

_MOST_COMPONENTS = 62  # A mask is a signed 64-bit number.
_WORKGROUP_STAGES = ("compute", "kernel", "task", "mesh")
# These say how to access, and not what.
_NO_PART_OF_ADDRESS = {"wrmask", "access", "align_mul", "align_offset", "range", "range_base"}
_NO_PART_OF_ADDRESS |= {"src_type", "dest_type"}


@dataclass(slots=True, eq=False)
class _Run:
    """Bytes that overlapping accesses cover together."""

    start: int
    end: int
    grain: int


@dataclass(slots=True, eq=False)
class _Space:
    name: str
    storage: str
    slots: Slots = field(default_factory=Slots)
    root: Deref | None = None
    #: Some store writes components at an unknown offset. They may be any components of a run.
    has_loose_parts: bool = False


@dataclass(slots=True, eq=False)
class _Access:
    kind: Lowered
    space: _Space
    data: Instruction
    address: list[Instruction]
    start: int | None = None
    run: _Run | None = None


class LoweredMemory:
    def __init__(self, context: Context, variables: Variables) -> None:
        self._context, self._variables = context, variables
        self._buffers = Buffers()
        self._spaces: dict[tuple[str, Instruction | None], _Space] = {}
        self.accesses: dict[Instruction, _Access] = {}

    def plan(self, function: Function, runs_once: bool) -> None:
        """All functions must be planned, and `lay_out` called, before anything is exported."""
        if runs_once:
            self._buffers.note_run_once(function)
        for instruction in function.instructions():
            if instruction.form.kind == "intrinsic" and (kind := lowered(instruction.form.op)):
                self._context.line = instruction.line
                self.accesses[instruction] = self._locate(instruction, kind)

    def _locate(self, instruction: Instruction, kind: Lowered) -> _Access:
        sources = instruction.sources
        data = sources[0] if kind.use == "write" else instruction
        address = sources[kind.use == "write" :]
        if len(address) < kind.address_sources or not data.width:
            raise ValueError(address)
        name, buffer = kind.space, None
        if name in ("ssbo", "ubo") and (buffer := self._buffers.identify(address[0])):
            number = constant_of(buffer)
            name += f"({buffer.name if number is None else number})"
            address = address[1:]
        space = self._spaces.setdefault((kind.space, buffer), _Space(name, kind.storage))
        access = _Access(kind, space, data, address)
        offset = constant_of(address[0]) if len(address) == 1 and kind.unit else None
        if kind.unit == "slots":
            access.start = space.slots.start(instruction, data) if offset == 0 else None
        elif offset is not None:
            access.start = first_byte(instruction, kind, offset, data)
        if access.start is None and kind.use == "write":
            space.has_loose_parts |= len(written_components(instruction, data)) < data.components
        return access

    def lay_out(self) -> None:
        placed: dict[_Space, list[tuple[int, _Access]]] = defaultdict(list)
        for access in self.accesses.values():
            if access.start is not None:
                placed[access.space].append((access.start, access))
        for accesses in placed.values():
            run = _Run(0, 0, 0)
            for start, access in sorted(accesses, key=lambda pair: pair[0]):
                size = access.data.width // 8
                if start >= run.end:
                    run = _Run(start, start, size)
                run.end = max(run.end, start + size * access.data.components)
                run.grain = math.gcd(run.grain, size, start - run.start)
                access.run = run

    def export(self, instruction: Instruction) -> None:
        access = self.accesses[instruction]
        operands = self._context.values(instruction)
        if access.run and access.start is not None:
            self._export_placed(instruction, access, access.run, access.start, operands)
        else:
            self._export_loose(instruction, access, operands)
        mark_access(self._context, instruction)
        if access.kind.storage == "workgroup":
            written = written_components(instruction, access.data)
            self._context.facts.byte_access += [
                (instruction.id, access.address[0].id, *stretch)
                for stretch in shared_stretches(instruction, access.data, written)
            ]
        if bounds := offset_bounds(self._context.shader, instruction, access.kind, access.data):
            offset = access.address[0].id
            self._context.facts.offset_bounds.append((instruction.id, offset, *bounds))

    def _root(self, space: _Space) -> Deref:
        if space.root is None:
            context, stage = self._context, self._context.shader.stage
            # Not all access to the same memory need be lowered yet.
            marks = (
                {"aliased"} if space.storage in ("workgroup", "output", "task_payload") else set()
            )
            space.root = self._variables.add(
                space.name, space.name, space.storage, context.types.memory, marks
            )
            # Drivers hand data to the next stage in shared memory, and across ray calls in scratch.
            if (space.storage == "workgroup" and stage not in _WORKGROUP_STAGES) or (
                space.storage == "private" and stage in (*RAY_STAGES, "unknown")
            ):
                context.mark(space.root.id, "exported")
        return space.root

    def _emit(self, instruction: Instruction, op: str, class_: str, operands: list[int]) -> int:
        detail = instruction.form.detail if op == instruction.form.op else ""
        return self._context.emit_as(instruction, op, class_, operands, detail)

    def _export_loose(self, instruction: Instruction, access: _Access, operands: list[int]) -> None:
        context, form, data, use = self._context, instruction.form, access.data, access.kind.use
        indices = [item for item in form.indices.items() if item[0] not in _NO_PART_OF_ADDRESS]
        flags = [word for word in ("dualsrc", "high_16bits", "high_dvec2") if word in form.detail]
        what = form.op.removeprefix("load_").removeprefix("store_")
        detail = f"{what} {data.width}x{data.components} {indices} {flags}"
        step = ", ".join(source.name for source in access.address)
        if "location" in form.indices:
            step = f"{slot_name(instruction)}, {step}"
        elif form.indices.get("base", "0") != "0":
            step += f" + {form.indices['base']}"
        picking = [source.id for source in access.address]
        text = f"{access.space.name}[{step}]"
        address = context.emit(text, "address", "pure", context.types.pointer.id, picking, detail)
        root, type_ = self._root(access.space), context.type_of(data)
        deref = context.derefs.named(context.derefs.element(root, address, type_), f"[{step}]")
        operands.append(address)
        mask = mask_of(written_components(instruction, data))
        if use == "read":
            context.derefs.load(self._emit(instruction, "load", "read", operands), deref)
        elif use == "write" and mask:
            id_ = self._emit(instruction, "store", "effect", operands)
            add_store(context, id_, deref, data.id, mask)
        else:
            add_touch(context, self._emit(instruction, form.op, "effect", operands), deref, use)

    def _export_placed(
        self, instruction: Instruction, access: _Access, run: _Run, start: int, operands: list[int]
    ) -> None:
        context, data, op = self._context, access.data, instruction.form.op
        whole = self._run_deref(access, run)
        count = whole.type.components  # 0 if it is too long to be taken apart.
        first, each = (start - run.start) // run.grain, data.width // 8 // run.grain
        written = written_components(instruction, data)
        grains = tuple(first + at * each + grain for at in written for grain in range(each))
        is_whole = each == 1 and data.components == count
        is_part = each == 1 and data.components == 1 and count > 1
        # A masked store at an unknown offset is only seen by those who read whole runs.
        reads_parts = count > 1 and not access.space.has_loose_parts
        if access.kind.use == "read":
            parts = (
                [self._part(access, run, at) for at in grains]
                if reads_parts and not is_whole
                else []
            )
            if is_whole or (is_part and parts):
                load = self._emit(instruction, "load", "read", operands)
                context.derefs.load(load, whole if is_whole else parts[0])
            else:
                load = self._emit(instruction, op, "read", operands)
                for part in parts or [whole]:
                    add_touch(context, load, part, "read")
        elif not (count and grains):
            add_touch(context, self._emit(instruction, op, "effect", operands), whole, "write")
        elif is_part:
            store = self._emit(instruction, "store", "effect", operands)
            add_store(context, store, self._part(access, run, first), data.id, mask=1)
        else:
            value = data.id if is_whole else self._spread(data, whole, first, each)
            store = self._emit(instruction, "store", "effect", [value, *operands[1:]])
            add_store(context, store, whole, value, mask_of(grains))

    def _run_deref(self, access: _Access, run: _Run) -> Deref:
        types, derefs, space = self._context.types, self._context.derefs, access.space
        count, type_ = (run.end - run.start) // run.grain, types.memory
        if count <= _MOST_COMPONENTS:
            type_ = types.sized(access.data.scalar, run.grain * 8, count)
        step = space.slots.describe(run.start, run.end)
        return derefs.named(derefs.member(self._root(space), run.start, type_), step)

    def _part(self, access: _Access, run: _Run, position: int) -> Deref:
        derefs, space = self._context.derefs, access.space
        part, start = (
            derefs.member(self._run_deref(access, run), position),
            run.start + position * run.grain,
        )
        derefs.own_names[part] = space.name + space.slots.describe(start, start + run.grain)
        return part

    def _spread(self, data: Instruction, run: Deref, first: int, each: int) -> int:
        """A value as wide as the run, with `data` in its place. The rest is never stored."""
        context, op = self._context, "shuffle" if each == 1 else "repack"
        text = f"{op} {data.name}"
        id_ = context.emit(text, op, "pure", run.type.id, [data.id], f"at {first}")
        if each == 1:
            context.facts.takes_component.extend(
                (id_, at, data.id, min(max(at - first, 0), data.components - 1))
                for at in range(run.type.components)
            )
        return id_
