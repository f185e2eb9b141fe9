"""Resolves operands, and spells out what they do on the way: each step becomes an instruction.

Afterwards no source has a swizzle or a modifier, copies say where each component comes from, and
the older syntax's registers are loaded and stored as the newer one's are.
"""

import re
from collections import defaultdict
from dataclasses import replace

from .shader import BadLine, Block, Function, Instruction
from .syntax import Form, Source, components_of

_VECTORS = {f"vec{count}": count for count in (2, 3, 4, 5, 8, 16)}
_REGISTER = re.compile(r"(r\d+)(?:\[(\d{1,9})(?: \+ (.+))?\])?(?:\.([xyzw]+|[a-p]+))?")
_MOVE = Form("alu", "mov", 1)
_PLAIN = Source()


def expand(function: Function) -> None:
    values: dict[str, Instruction] = {}
    for instruction in function.instructions():
        if instruction.width and values.setdefault(instruction.name, instruction) != instruction:
            raise BadLine(instruction.line, f"{instruction.name} is defined a second time")
    expander = _Expander(values)
    for block in function.blocks:
        block.body = expander.expand(block.body)
    _join_back_edges(function)


def copy_of(user: Instruction, source: Instruction, picked: tuple[int, ...]) -> Instruction:
    letters = "xyzw" if source.components <= 4 else "abcdefghijklmnop"
    made = user.helper(_MOVE, f"{source.name}.{''.join(letters[at] for at in picked)}", [source])
    made.text = f"{made.name} = mov {made.name}"
    made.components, made.takes = len(picked), [(0, component) for component in picked]
    return made


class _Expander:
    def __init__(self, values: dict[str, Instruction]) -> None:
        self._values = values
        self._body: list[Instruction] = []

    def expand(self, body: list[Instruction]) -> list[Instruction]:
        self._body = []
        for instruction in body:
            form = instruction.form
            instruction.sources = [self._read(instruction, name) for name in instruction.operands]
            target = instruction.name if not instruction.width else ""
            if target:
                self._size_like_register(instruction)
            if form.kind == "alu":
                self._expand_alu(instruction)
            elif "legacy_" in form.detail:
                self._expand_legacy(instruction)
            else:
                self._add(instruction)
            if target:
                self._write_register(instruction, target, is_vector=form.op in _VECTORS)
        return self._body

    def _add(self, instruction: Instruction) -> Instruction:
        self._body.append(instruction)
        return instruction

    def _read(self, user: Instruction, name: str) -> Instruction:
        if name[0] != "r":
            return self._value(user, name)
        if user.form.kind == "phi":
            raise BadLine(user.line, "a phi cannot read a register")
        register, base, index, _ = self._register(user, name)
        op = "load_reg_indirect" if index else "load_reg"
        load = user.helper(Form("intrinsic", op, indices={"base": base}), name, [register, *index])
        load.width, load.components = _register_size(register)
        return self._add(load)

    def _value(self, user: Instruction, name: str) -> Instruction:
        if name not in self._values:
            raise BadLine(user.line, f"{name} is not defined")
        return self._values[name]

    # ---- Swizzles and modifiers

    def _expand_alu(self, instruction: Instruction) -> None:
        form = instruction.form
        is_copy = form.op == "mov" or form.op in _VECTORS
        reads = list(form.sources or [_PLAIN] * form.arity)
        for position, read in enumerate(form.sources):
            source = instruction.sources[position]
            if max(read.swizzle, default=0) >= source.components:
                raise BadLine(instruction.line, f"{source.name} has no such component")
            if is_copy and not (read.absolute or read.negated):
                continue
            if read.swizzle:
                source = self._add(copy_of(instruction, source, read.swizzle))
            # The modifiers are of the kind of number that the opcode takes.
            letter = "i" if form.op[0] in "iu" else "f"
            if read.absolute:
                source = self._apply(instruction, f"{letter}abs", f"abs({source.name})", source)
            if read.negated:
                source = self._apply(instruction, f"{letter}neg", f"-{source.name}", source)
            instruction.sources[position], reads[position] = source, _PLAIN
        if is_copy:
            instruction.takes = [
                (position, component)
                for position, read in enumerate(reads)
                for component in read.swizzle or range(instruction.sources[position].components)
            ]
            if len(instruction.takes) != instruction.components:
                raise BadLine(instruction.line, "its sources do not add up to its size")
        self._add(instruction)
        if ".sat" in form.detail:
            self._wrap(instruction, "fsat")

    def _apply(self, user: Instruction, op: str, name: str, source: Instruction) -> Instruction:
        return self._add(user.helper(Form("alu", op, 1), name, [source]))

    def _wrap(self, instruction: Instruction, op: str) -> None:
        """Make the last instruction, which others may refer to, `op` of what it was."""
        self._body[-1] = inner = replace(instruction, text=instruction.text.partition(" = ")[2])
        instruction.form, instruction.sources, instruction.takes = Form("alu", op, 1), [inner], None
        self._add(instruction)

    def _expand_legacy(self, instruction: Instruction) -> None:
        indices, sources = instruction.form.indices, instruction.sources
        if indices.get("legacy_fsat", "0") != "0" and sources:
            sources[0] = self._apply(instruction, "fsat", f"sat({sources[0].name})", sources[0])
        self._add(instruction)
        for op in ("fabs", "fneg"):
            if indices.get(f"legacy_{op}", "0") != "0":
                self._wrap(instruction, op)

    # ---- Registers of the older syntax

    def _register(
        self, user: Instruction, text: str
    ) -> tuple[Instruction, str, list[Instruction], str]:
        """Its declaration, its literal index, its other index if any, and its write mask."""
        found = _REGISTER.fullmatch(text)
        if not found or text.count("[") > 2:
            raise BadLine(user.line, f"{text} is no register")
        name, base, index, mask = found.groups("")
        return (
            self._value(user, name),
            base or "0",
            [self._read(user, index)] if index else [],
            mask,
        )

    def _size_like_register(self, instruction: Instruction) -> None:
        name, _, mask = instruction.name.partition(".")
        register = self._value(instruction, name.partition("[")[0])
        instruction.width, count = _register_size(register)
        # Only the written channels of a source are printed, but all sources of a `vecN` are.
        instruction.components = _VECTORS.get(instruction.form.op) or len(mask) or count
        if mask:
            instruction.form = replace(instruction.form, detail=f"{instruction.form.detail} {mask}")

    def _write_register(self, value: Instruction, target: str, is_vector: bool) -> None:
        register, base, index, mask = self._register(value, target)
        count = _register_size(register)[1]
        written = components_of(mask) or tuple(range(count))
        held = tuple(range(value.components)) if is_vector else written
        if max(written) >= count or len(held) != value.components or not {*written} <= {*held}:
            raise BadLine(value.line, f"{register.name} has no such component")
        stored = value
        if held != tuple(range(count)):
            picked = (held.index(at) if at in held else 0 for at in range(count))
            stored = self._add(copy_of(value, value, tuple(picked)))
        op = "store_reg_indirect" if index else "store_reg"
        form = Form("intrinsic", op, indices={"base": base, **({"wrmask": mask} if mask else {})})
        self._add(Instruction(form, value.line, value.text, sources=[stored, register, *index]))


def _register_size(register: Instruction) -> tuple[int, int]:
    width, count = (int(register.form.indices[key]) for key in ("bit_size", "num_components"))
    if width not in (1, 8, 16, 32, 64) or not 1 <= count <= 16:
        raise BadLine(register.line, "NIR has no registers of this size")
    return width, count


def _join_back_edges(function: Function) -> None:
    """Check each phi's labels, and let what comes round a loop come by way of its latch."""
    predecessors: dict[Block, set[Block]] = defaultdict(set)
    for block in function.blocks:
        for target in block.successors:
            predecessors[target].add(block)
    for block in function.blocks:
        latch = block.loop.resume if block.loop and not block.loop.resume.label else None
        allowed = predecessors[block] - {latch} | (predecessors[latch] if latch else set())
        for phi in [i for i in block.body if i.form.kind == "phi"]:
            blocks = [function.ends.get(label) for label in phi.labels]
            if len(blocks) != len(allowed) or set(blocks) != allowed:
                raise BadLine(phi.line, "the phi does not name each predecessor of its block once")
            if latch:
                _pass_through(function, latch, predecessors[latch], phi)


def _pass_through(function: Function, latch: Block, looping: set[Block], phi: Instruction) -> None:
    inputs = list(zip(phi.labels, phi.sources, strict=True))
    inner = {label: value for label, value in inputs if function.ends[label] in looping}
    outer = {label: value for label, value in inputs if label not in inner}
    values = list(inner.values())
    if len(set(values)) > 1:
        joined = phi.helper(phi.form, f"{phi.name}.next", values)
        joined.labels, joined.width, joined.components = list(inner), phi.width, phi.components
        latch.body.insert(-1, joined)
        values = [joined]
    label = f"latch {latch.line}"
    function.ends[label] = latch
    outer[label] = values[0] if values else phi
    phi.labels, phi.sources = list(outer), list(outer.values())
