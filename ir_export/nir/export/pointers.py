"""Facts about deref instructions, and the loads, stores and copies that go through them."""

from typing import NamedTuple

from ...derefs import Deref
from ...facts import BadInput
from ...value_types import Type
from ..read.shader import Instruction
from .accesses import add_store, add_touch, mark_access, mask_of, written_components
from .context import Context
from .variables import Variables, storage_of


class _Path(NamedTuple):
    deref: Deref
    wildcard: bool = False  # It goes on to every element of `deref`.
    partial: bool = False  # And from there to a part of each.


class Pointers:
    def __init__(self, context: Context, variables: Variables) -> None:
        self._context, self._variables = context, variables
        self._paths: dict[Instruction, _Path] = {}
        self._members: dict[tuple[Type, str, str], int] = {}
        self._parameters: set[Deref] = set()
        self.handlers = {
            "load_deref": self._load,
            "store_deref": self._store,
            "copy_deref": self._copy,
            "memcpy_deref": self._copy_bytes,
            "decl_reg": self._declare_register,
            "load_reg": self._load_register,
            "load_reg_indirect": self._load_register,
            "store_reg": self._store_register,
            "store_reg_indirect": self._store_register,
        }

    def deref_of(self, value: Instruction) -> Deref | None:
        path = self._paths.get(value)
        return path.deref if path else None

    def computed(self) -> list[tuple[int, Deref]]:
        return [(value.id, path.deref) for value, path in self._paths.items()]

    def stand_for(self, value: Instruction, deref: Deref) -> None:
        self._paths[value] = _Path(deref)

    def root(self, id_: int, kind: str, mode: str, type_name: str, name: str) -> Deref:
        context, storage = self._context, storage_of(mode)
        type_ = context.types.named(type_name)
        marks = frozenset({"volatile"} if storage == "unknown" else ())
        root = context.derefs.pointer(id_, kind, type_, storage, marks)
        if kind == "parameter":
            self._parameters.add(root)
        return context.derefs.named(root, name)

    def use(self, user: Instruction, sources: list[Instruction], use: str) -> None:
        """`use` is as in `Meaning.pointers`."""
        for source in sources:
            if source in self._paths and use != "none":
                deref = self._paths[source].deref
                if use:
                    add_touch(self._context, user.id, deref, use)
                else:
                    self._context.facts.address_taken.append((deref.id, user.id))

    # ---- Derefs

    def export_deref(self, instruction: Instruction) -> None:
        context, form = self._context, instruction.form
        if form.op == "variable":
            root = self._variables.find(form)
            self._emit_deref(instruction, [root.id], "")
            self.stand_for(instruction, root)
            return
        parent = self._paths.get(instruction.sources[0])
        if parent is None and form.op != "cast":
            context.values(instruction)
            raise BadInput(f"{instruction.sources[0].name} is no deref")
        operands = context.values(instruction)
        if parent is None:
            id_ = self._emit_deref(instruction, operands, form.detail)
            root = self.root(id_, "unknown", form.mode, form.type_name, instruction.name)
            self.stand_for(instruction, root)
        elif path := self._step(parent, instruction):
            self._emit_deref(instruction, operands, form.detail)
            self._paths[instruction] = path
        else:
            # No two of these are known to be equal.
            self._emit_deref(instruction, operands, f"line {instruction.line}")
            self.stand_for(instruction, self._somewhere_in(parent.deref, instruction))

    def _emit_deref(self, instruction: Instruction, operands: list[int], detail: str) -> int:
        context = self._context
        type_id = context.types.pointer.id
        instruction.id = context.emit(instruction.text, "deref", "pure", type_id, operands, detail)
        return instruction.id

    def _step(self, path: _Path, instruction: Instruction) -> _Path | None:
        context, form, parent = self._context, instruction.form, path.deref
        if form.subject == "*" and form.op == "element":
            return path._replace(wildcard=True)
        if path.wildcard:
            return path._replace(partial=True)
        type_ = context.types.named(form.type_name)
        if form.op == "cast" or (form.op == "neighbour" and form.subject == "0"):
            # An equal type may have another layout, which shows in its name.
            source = instruction.sources[0].form
            same = (source.type_name, source.mode) == (form.type_name, form.mode)
            return path if same or (source.kind != "deref" and parent in self._parameters) else None
        if form.op == "member" and parent.type.kind == "struct" and form.subject:
            key = (parent.type, form.subject, form.type_name)
            position = self._members.setdefault(key, len(self._members))
            member = context.derefs.member(parent, position, type_)
            return _Path(context.derefs.named(member, f".{form.subject}"))
        if form.op == "element" and parent.type.parts:
            index = instruction.sources[1] if form.subject == "%" else int(form.subject)
            return _Path(self._element(parent, index))
        return None

    def _element(self, parent: Deref, index: Instruction | int) -> Deref:
        context = self._context
        if isinstance(index, Instruction):
            element = context.derefs.element(parent, context.value(index))
            context.derefs.steps[element] = f"[{index.name}]"
        elif 0 <= index < (parent.type.length or 1 << 31):
            element = context.derefs.member(parent, index)
        else:
            element = context.derefs.element(parent, context.number(max(-1, min(index, 1 << 31))))
            context.derefs.steps[element] = f"[{index}]"
        return element

    def _somewhere_in(self, source: Deref, instruction: Instruction) -> Deref:
        derefs, type_ = self._context.derefs, self._context.types.named(instruction.form.type_name)
        return derefs.named(derefs.offset(source, type_), instruction.name)

    # ---- Accesses

    def _path(self, value: Instruction) -> _Path:
        if value not in self._paths:
            raise BadInput(f"{value.name} is no deref")
        return self._paths[value]

    def _emit(self, access: Instruction, op: str, class_: str) -> int:
        context = self._context
        type_id = context.type_of(access).id if class_ == "read" else 0
        access.id = context.emit(access.text, op, class_, type_id, context.values(access))
        mark_access(context, access)
        return access.id

    def _load(self, load: Instruction) -> None:
        (source,) = load.sources
        self._read(load, self._path(source))

    def _read(self, load: Instruction, path: _Path) -> None:
        if _fits(path, load):
            self._context.derefs.load(self._emit(load, "load", "read"), path.deref)
        else:
            add_touch(self._context, self._emit(load, load.form.op, "read"), path.deref, "read")

    def _store(self, store: Instruction) -> None:
        target, value = store.sources
        self._write(store, self._path(target), value)

    def _write(self, store: Instruction, path: _Path, value: Instruction) -> None:
        context, mask = self._context, mask_of(written_components(store, value))
        if _fits(path, value) and mask:
            add_store(context, self._emit(store, "store", "effect"), path.deref, value.id, mask)
        else:
            add_touch(context, self._emit(store, store.form.op, "effect"), path.deref, "write")
        self.use(store, [value], "")

    def _copy(self, copy: Instruction) -> None:
        context = self._context
        target, source = map(self._path, copy.sources)
        if target.partial or source.partial:
            id_ = self._emit(copy, copy.form.op, "effect")
            add_touch(context, id_, source.deref, "read")
            add_touch(context, id_, target.deref, "write")
            return
        context.derefs.copy(self._emit(copy, "copy_memory", "effect"), target.deref, source.deref)

    def _copy_bytes(self, copy: Instruction) -> None:
        id_ = self._emit(copy, copy.form.op, "effect")
        target, source, _ = copy.sources
        for pointer, use in ((source, "read"), (target, "write")):
            reached = self._somewhere_in(self._path(pointer).deref, pointer)
            add_touch(self._context, id_, reached, use)

    # ---- Registers

    def _declare_register(self, declaration: Instruction) -> None:
        root = self._variables.register(declaration)
        declaration.id = root.id
        self.stand_for(declaration, root)

    def _register_path(self, access: Instruction, sources: list[Instruction]) -> _Path:
        context, root = self._context, self._path(sources[0]).deref
        if root.type.kind != "array":
            return _Path(root)
        base = int(access.form.indices.get("base", 0))
        if len(sources) == 1:
            return _Path(self._element(root, base))
        _, index = sources
        if base:
            name, operands = f"{base} + {index.name}", [context.value(index), context.number(base)]
            id_ = context.emit(name, "iadd", "pure", context.type_of(index).id, operands)
            index = Instruction(index.form, access.line, name, name, id=id_)
            access.sources[-1] = index
        return _Path(self._element(root, index))

    def _load_register(self, load: Instruction) -> None:
        self._read(load, self._register_path(load, load.sources))

    def _store_register(self, store: Instruction) -> None:
        self._write(store, self._register_path(store, store.sources[1:]), store.sources[0])


def _fits(path: _Path, value: Instruction) -> bool:
    """Whether `value` is just what the path leads to. A Boolean may be kept at any width."""
    type_ = path.deref.type
    if path.wildcard or type_.kind not in ("scalar", "vector"):
        return False
    return type_.components == value.components and type_.width in (1, value.width)
