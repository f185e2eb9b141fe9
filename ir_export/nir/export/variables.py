"""Facts about declared variables, and about those that stand for registers and system values."""

import re

from ...derefs import Deref
from ...facts import RAY_STAGES
from ...value_types import Type
from ..read.shader import Declaration, Instruction
from ..read.syntax import Form
from .context import Context

_STORAGE = {
    "function_temp": "function",
    "shader_temp": "private",
    "shared": "workgroup",
    "shader_in": "input",
    "system": "input",
    "shader_out": "output",
    "uniform": "uniform",
    "ubo": "uniform",
    "push_const": "uniform",
    "constant": "uniform",
    "image": "uniform",  # The handle. Image intrinsics reach the texels.
    "ssbo": "buffer",
    "global": "buffer",
    "shader_call_data": "incoming_payload",
    "ray_hit_attrib": "incoming_payload",
    "task_payload": "task_payload",
}
_MARKS = {
    "volatile": "volatile",
    "fb_fetch_output": "volatile",
    "coherent": "coherent",
    "restrict": "restrict",
    "readonly": "read_only",
    "FLAT": "flat",
}
# SPIR-V's names, where they are not NIR's in camel case.
_BUILTINS = {
    "VertexId": "VertexIndex",
    "FrontFace": "FrontFacing",
    "SamplePos": "SamplePosition",
    "SampleMaskIn": "SampleMask",
    "SubgroupInvocation": "SubgroupLocalInvocationId",
    "DrawId": "DrawIndex",
    "LayerId": "Layer",
    "VARYING_SLOT_PSIZ": "PointSize",
    "VARYING_SLOT_CLIP_DIST0": "ClipDistance",
    "VARYING_SLOT_CULL_DIST0": "CullDistance",
    "VARYING_SLOT_LAYER": "Layer",
    "VARYING_SLOT_VIEWPORT": "ViewportIndex",
    "VARYING_SLOT_PRIMITIVE_ID": "PrimitiveId",
    "VARYING_SLOT_PNTC": "PointCoord",
    "VARYING_SLOT_TESS_LEVEL_OUTER": "TessLevelOuter",
    "VARYING_SLOT_TESS_LEVEL_INNER": "TessLevelInner",
    "FRAG_RESULT_DEPTH": "FragDepth",
    "FRAG_RESULT_STENCIL": "FragStencilRefEXT",
    "FRAG_RESULT_SAMPLE_MASK": "SampleMask",
}
_EXACT = re.compile(r"0x[0-9a-f]{1,16}\b|true|false")


def storage_of(mode: str) -> str:
    return _STORAGE.get(mode, "unknown")


class Variables:
    def __init__(self, context: Context, has_raw_buffers: bool) -> None:
        self._context = context
        # A restricted variable is no longer the only way to its buffer once some access is lowered.
        self._ignored = {"restrict"} if has_raw_buffers else set()
        self._declared: dict[tuple[int, str], Deref] = {}
        self._system_values: dict[tuple[str, str, Type], Deref] = {}
        self._holders: dict[str, Deref] = {}  # By the name of the variable that they point to.

    def add(self, name: str, text: str, storage: str, type_: Type, marks: set[str]) -> Deref:
        """A variable of `function` storage stands at the current place of the current function."""
        context, function = self._context, 0
        if storage == "function":
            function = context.function
            id_ = context.emit(text, "variable", "variable", context.types.pointer.id, ())
        else:
            id_ = context.add_global(text, context.line, "variable", context.types.pointer)
        if storage == "unknown":
            marks = marks | {"volatile"}
        root = context.derefs.variable(id_, function, type_, storage, frozenset(marks))
        return context.derefs.named(root, name)

    def declare(self, declared: Declaration) -> None:
        context = self._context
        context.line = declared.line
        if context.function:
            storage = "function"
        else:
            storage = storage_of(declared.mode or "shader_temp")
            storage = "private" if storage == "function" else storage
        type_ = context.types.named(declared.type_name)
        marks = {_MARKS[word] for word in declared.qualifiers if word in _MARKS} - self._ignored
        if storage == "workgroup" and self._may_be_shared_block(type_):
            marks.add("aliased")
        if declared.mode in ("push_const", "constant"):
            marks.add("always_bound")
        builtin = self._builtin(declared)
        if declared.mode == "system" and self._changes(builtin):
            marks.add("volatile")
        root = self.add(declared.name, declared.text, storage, type_, marks)
        if builtin:
            context.facts.builtin.append((root.id, builtin))
        self._declared[context.function, f"{declared.type_name} {declared.name}".strip()] = root
        if declared.initializer:
            self._initialize(root, declared)

    def find(self, form: Form) -> Deref:
        """Either name may hold spaces, so only the two together are sure to match."""
        key, function = f"{form.type_name} {form.subject}".strip(), self._context.function
        root = self._declared.get((function, key)) or self._declared.get((0, key))
        if root is None:
            # Mesa leaves out inputs and outputs that have no location. Of any other variable, the
            # declaration is lost or not understood, and may have said anything.
            storage = storage_of(form.mode)
            type_ = self._context.types.named(form.type_name)
            owner = function if storage == "function" else 0
            marks = set() if storage in ("input", "output") else {"volatile", "aliased"}
            root = self._declared[owner, key] = self.add(form.subject, key, storage, type_, marks)
        return root

    def register(self, declaration: Instruction) -> Deref:
        indices = declaration.form.indices
        width, count = int(indices["bit_size"]), int(indices["num_components"])
        if width not in (1, 8, 16, 32, 64) or not 1 <= count <= 16:
            raise ValueError(width, count)
        type_ = self._context.types.sized(declaration.scalar, width, count)
        if length := int(indices["num_array_elems"]):
            type_ = self._context.types.array(type_, length)
        return self.add(declaration.name, declaration.text, "function", type_, set())

    def system_value(self, load: Instruction) -> Deref:
        context, form = self._context, load.form
        key = (form.op, form.detail, context.type_of(load))
        if key not in self._system_values:
            name = form.op.removeprefix("load_")
            builtin = _camel_case(name)
            marks = {"volatile"} if self._changes(builtin) else set()
            self._system_values[key] = root = self.add(name, name, "input", key[2], marks)
            context.facts.builtin.append((root.id, builtin))
        return self._system_values[key]

    def finish(self) -> None:
        """A variable that starts out as a pointer may name one that is declared after it."""
        steps = self._context.derefs.steps
        for root in self._declared.values():
            if holder := self._holders.get(steps[root]):
                self._context.facts.address_taken.append((root.id, holder.id))

    def _changes(self, builtin: str) -> bool:
        moves = builtin.startswith(("Subgroup", "RayTMax"))
        return builtin == "HelperInvocation" or (moves and self._context.shader.stage in RAY_STAGES)

    def _builtin(self, declared: Declaration) -> str:
        location = declared.location.partition(".")[0]
        if location.startswith("SYSTEM_VALUE_"):
            return _camel_case(location.removeprefix("SYSTEM_VALUE_"))
        if location == "VARYING_SLOT_POS":
            return "FragCoord" if self._context.shader.stage == "fragment" else "Position"
        return _BUILTINS.get(location, "")

    def _may_be_shared_block(self, type_: Type) -> bool:
        """Blocks of shared memory all start at one address. Older dumps look alike for structs."""
        properties = self._context.shader.properties
        if "shared_memory_explicit_layout: true" in properties:
            return True
        return type_.kind == "struct" and any(p.startswith("shared-size") for p in properties)

    def _initialize(self, root: Deref, declared: Declaration) -> None:
        context, type_, text = self._context, root.type, declared.initializer
        value = context.add_global(text[:200], declared.line, "constant", type_)
        context.facts.initializer.append((root.id, value))
        root.whole = True
        if text.startswith("&"):
            self._holders[text[1:]] = root
        elif type_.kind in ("scalar", "vector"):
            # Floats are printed rounded, so they stay unknown.
            bits = [int(w, 16) if w[0] == "0" else int(w == "true") for w in _EXACT.findall(text)]
            bits = [0] * type_.components if text == "null" else bits
            if len(bits) == type_.components and not max(bits) >> type_.width:
                context.add_literal(value, bits, type_.width, type_.scalar == "float")


def _camel_case(name: str) -> str:
    name = name.title().replace("_", "")
    return _BUILTINS.get(name, name)
