"""The facts that lead from an id back to its text, its name and its source line."""

from ...derefs import LONGEST_NAME, Deref
from ...facts import FIRST_LOCAL_ID
from ..binary.assembly import aligned
from ..binary.grammar import Op, extended_names
from ..binary.layout import decode_string, string_bytes
from ..binary.markers import debug_name
from ..binary.module import Instruction
from ..export.context import Context
from ..export.declarations import NAMES
from ..export.operations import ALL_CHAINS

# glslang and Slang wrap a structured buffer in a block, whose one member the source never names.
_WRAPPED = ("@data", "__member0")
_SPELT_OUT = frozenset({Op.Constant, Op.ExtInst})


def export_deref_instructions(context: Context) -> None:
    chains = [
        (id_, context.derefs[i.result]) for id_, i in context.with_ids() if i.op in ALL_CHAINS
    ]
    context.deref_table.export_instructions(chains)


def export_source(context: Context) -> None:
    assembly = context.assembly
    names, member_names = _names(context)
    own_lines: dict[Instruction, int] = {}
    if assembly:
        for instruction, (line, name) in aligned(context.module, assembly[1]):
            own_lines[instruction] = line
            if name and not name.isdigit() and instruction.result in context.ids:
                names.setdefault(context.ids[instruction.result], name)
    _export_listing(context)
    if assembly or context.module.has_markers:
        _export_lines(context, assembly, own_lines)
    _name_derefs(context, names, member_names)
    context.facts.name = [row for row in names.items() if row[1]]


def _names(context: Context) -> tuple[dict[int, str], dict[tuple[int, int], str]]:
    """By fact id, and by that of a struct with a member's position."""
    names, member_names, ids = {}, {}, context.ids
    for instruction in [i for i in context.module.globals if i.op in NAMES and i.args[0] in ids]:
        args = instruction.args
        if instruction.op == Op.Name:
            name = decode_string(args[1:])
            # glslang appends a function's parameter types to its name.
            is_function = context.definitions[args[0]].op == Op.Function
            names[ids[args[0]]] = name.partition("(")[0] if is_function else name
        else:
            member_names[ids[args[0]], args[1]] = decode_string(args[2:])
    for function, _, name in context.facts.entry_point:
        names.setdefault(function, name)
    return names, member_names


def _export_listing(context: Context) -> None:
    texts = [
        i.text() if i.op not in _SPELT_OUT else _spelt_out(context, i) for i in context.numbered
    ]
    context.facts.listing += enumerate(texts, context.base + FIRST_LOCAL_ID)


def _spelt_out(context: Context, instruction: Instruction) -> str:
    """With a constant's value, or an extended instruction's name, in place of its words."""
    if instruction.op == Op.ExtInst:
        set_, number = instruction.args[:2]
        name = extended_names(context.module.instruction_sets.get(set_, "")).get(number)
        return instruction.text().replace(f"%{set_} {number}", f"%{set_} {name or number}", 1)
    if literal := context.declarations.literals.get(instruction.result):
        return f"%{instruction.result} = OpConstant %{instruction.type} {literal[0]}"
    return instruction.text()


def _export_lines(
    context: Context, assembly: tuple[str, str] | None, own_lines: dict[Instruction, int]
) -> None:
    files = _Files(context)
    rows = context.facts.source_line
    own_file = files.add(*assembly) if assembly else 0
    places: dict[Instruction, tuple[int, int] | None] = {}
    for id_, instruction in context.with_ids():
        if marker := instruction.line:
            if marker not in places:
                context.current = marker
                places[marker] = files.place(marker)
            if place := places[marker]:
                rows.append((id_, place[0], place[1]))
        elif instruction in own_lines:
            rows.append((id_, own_file, own_lines[instruction]))


class _Files:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.ids: dict[str, int] = {}
        self.texts: dict[str, str] | None = None

    def add(self, path: str, text: str) -> int:
        self.ids[path] = self.context.facts.other_ids.take()
        self.context.facts.source_file.append((self.ids[path], path, text))
        return self.ids[path]

    def place(self, marker: Instruction) -> tuple[int, int] | None:
        if marker.op == Op.Line:
            path, line = self._string(marker.args[0]), marker.args[1]
        else:
            path = self._string(self.context.definitions[marker.args[2]].args[2])
            line = self.context.declarations.literals[marker.args[3]][0].bits
        if not line:
            return None
        return self.ids.get(path) or self.add(path, self._text(path)), line

    def _string(self, id_: int) -> str:
        return decode_string(self.context.definitions[id_].args)

    def _text(self, path: str) -> str:
        if self.texts is None:
            self.texts = self._embedded_texts()
        text = self.texts.get(path, "")
        # For SPIR-V 1.0, glslang puts its options ahead of the text, and then restarts the count.
        if text.startswith("// OpModuleProcessed"):
            return text.partition("#line 1\n")[2]
        return text

    def _embedded_texts(self) -> dict[str, str]:
        texts, path = {"": b""}, ""
        definitions = self.context.definitions
        for instruction in self.context.module.globals:
            args, debug = instruction.args, debug_name(self.context.module, instruction)
            if instruction.op == Op.Source and len(args) > 3:
                path = self._string(args[2])
                texts[path] = string_bytes(args[3:])
            elif instruction.op == Op.SourceContinued:
                texts[path] += string_bytes(args)
            elif debug == "DebugSource" and len(args) > 3:
                path = self._string(args[2])
                texts[path] = string_bytes(definitions[args[3]].args)
            elif debug == "DebugSourceContinued":
                texts[path] += string_bytes(definitions[args[2]].args)
        return {path: _unspoilt(text).decode(errors="replace") for path, text in texts.items()}


def _unspoilt(text: bytes) -> bytes:
    """glslang 12 puts 0xff over what follows a non-ASCII byte in its word, line ends included.

    From there on no line can be told by its number, and no quote is better than a wrong one.
    """
    good, spoilt, _ = text.partition(b"\xff")
    return good[: good.rfind(b"\n") + 1] if spoilt else text


def _name_derefs(
    context: Context, names: dict[int, str], member_names: dict[tuple[int, int], str]
) -> None:
    loaded: dict[int, int] = dict(context.facts.load)
    sources: dict[int, int] = dict(context.facts.pointer_source)
    last_numbered = context.base + FIRST_LOCAL_ID + len(context.numbered) - 1

    def value_name(id_: int) -> str:
        name = names.get(id_) or names.get(loaded.get(id_, 0))
        return name or (f"%{context.instruction(id_).result}" if id_ <= last_numbered else "?")

    paths: dict[Deref, str] = {}
    for deref in context.deref_table.all:
        parent = deref.parent
        if parent is None and deref.id > last_numbered:
            names[deref.id] = paths[deref] = f"{value_name(sources[deref.id])}+?"
        elif parent is None:
            # The members of a block with no instance name go by their own names.
            is_bare = names.get(deref.id) == "" and deref.type.kind == "struct"
            paths[deref] = "" if is_bare else value_name(deref.id)
        else:
            if deref.index:
                step = f"[{value_name(deref.index)}]"
            elif parent.type.kind == "struct":
                member = member_names.get((parent.type.id, deref.position))
                step = "" if member in _WRAPPED else f".{member or deref.position}"
            elif parent.type.kind == "vector" and deref.position < 4:
                step = f".{'xyzw'[deref.position]}"
            else:
                step = f"[{deref.position}]"
            path = (paths[parent] + step).removeprefix(".")[:LONGEST_NAME]
            names[deref.id] = paths[deref] = path
