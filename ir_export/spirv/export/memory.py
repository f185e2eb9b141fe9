"""Facts about variables, pointers and the instructions that go through them."""

from ...derefs import Deref
from ...facts import RAY_STAGES
from ...value_types import Type
from ..binary.grammar import Op, enumerant_name, spelled, values
from ..binary.module import Instruction
from .context import Context
from .declarations import Decorated, marks_of
from .operations import ACCESS_CHAINS

_STORAGE = {
    "Function": "function",
    "Private": "private",
    "Workgroup": "workgroup",
    "Input": "input",
    "Output": "output",
    "Uniform": "uniform",
    "UniformConstant": "uniform",
    "PushConstant": "uniform",
    "ShaderRecordBufferKHR": "uniform",
    "StorageBuffer": "buffer",
    "PhysicalStorageBuffer": "buffer",
    "CrossWorkgroup": "buffer",
    "AtomicCounter": "buffer",
    "Image": "image",
    "RayPayloadKHR": "payload",
    "CallableDataKHR": "payload",
    "IncomingRayPayloadKHR": "incoming_payload",
    "IncomingCallableDataKHR": "incoming_payload",
    "HitAttributeKHR": "incoming_payload",
    "TaskPayloadWorkgroupEXT": "task_payload",
}
# A ray shader may resume in another subgroup after a call, and a reported hit shortens the ray.
_MOVING_BUILTINS = ("Subgroup", "SMID", "WarpID", "RayTmax")
_ACCESS = values("MemoryAccess")
_PLAIN_ACCESS = _ACCESS.Aligned | _ACCESS.Nontemporal | _ACCESS.NonPrivatePointer
_COHERENT_ACCESS = _ACCESS.MakePointerAvailable | _ACCESS.MakePointerVisible
_ORDER = values("MemorySemantics")
_ORDERING = _ORDER.Acquire | _ORDER.Release | _ORDER.AcquireRelease | _ORDER.SequentiallyConsistent
_VOLATILE = frozenset({"volatile"})
_COMPARE_EXCHANGES = (Op.AtomicCompareExchange, Op.AtomicCompareExchangeWeak)


def export_variable(context: Context, id_: int, instruction: Instruction, function: int) -> None:
    type_, storage, marks = _describe_pointer(context, instruction.type, instruction.result)
    decorations = context.declarations.decorations.get(instruction.result)
    if decorations:
        marks |= _export_decorations(context, id_, decorations)
    root = context.deref_table.variable(id_, function, type_, storage, marks)
    context.derefs[instruction.result] = root
    if len(instruction.args) > 1 and instruction.layout.ids:
        context.facts.initializer.append((id_, context.ids[instruction.args[1]]))
        root.whole = True
        keep_address(context, id_, instruction.args[1])


def _export_decorations(context: Context, id_: int, decorations: Decorated) -> frozenset[str]:
    if "Binding" in decorations:
        descriptor_set = decorations.get("DescriptorSet", [0])[0]
        context.facts.binding.append((id_, descriptor_set, decorations["Binding"][0]))
    if "BuiltIn" in decorations:
        name = enumerant_name("BuiltIn", decorations["BuiltIn"][0])
        context.facts.builtin.append((id_, spelled("BuiltIn", decorations["BuiltIn"][0])))
        moves = name.startswith(_MOVING_BUILTINS) and context.stages.intersection(RAY_STAGES)
        if moves or name in ("HelperInvocation", ""):
            return _VOLATILE
    return frozenset()


def _describe_pointer(
    context: Context, type_id: int, value: int
) -> tuple[Type, str, frozenset[str]]:
    """What a pointer leads to, where that is, and its marks."""
    declarations = context.declarations
    storage_class, pointee = declarations.pointers.get(type_id, ("", 0))
    storage = _STORAGE.get(storage_class, "unknown")
    marks = marks_of(declarations.decorations.get(value))
    if not pointee or storage == "unknown":
        # Two accesses through one untyped pointer need not cover the same bytes.
        marks |= _VOLATILE
    type_ = block = declarations.type_of(pointee) if pointee else Type(0, "opaque")
    if storage == "function":
        return type_, storage, marks
    while block.kind == "array":
        block = block.parts[0]
    if storage_class == "Uniform" and (block in declarations.buffer_blocks or not pointee):
        storage = "buffer"
    elif storage_class == "Uniform" and block not in declarations.blocks:
        # A pointer into a block does not say which kind of block.
        storage = "buffer" if declarations.buffer_blocks else storage
    elif storage == "workgroup" and block in declarations.blocks:
        marks |= {"aliased"}
    elif storage_class == "PushConstant":
        marks |= {"always_bound"}
    if block.kind == "struct" and block.member_marks:
        marks |= frozenset.intersection(*block.member_marks) & {"restrict", "read_only"}
    return type_, storage, marks


def deref_of(context: Context, value: int) -> Deref:
    """The deref that a pointer stands for; one of unknown origin becomes a root."""
    return context.derefs.get(value) or export_pointer(context, value, "unknown")


def export_pointer(context: Context, value: int, kind: str) -> Deref:
    type_, storage, marks = _describe_pointer(context, context.type_id_of(value), value)
    if context.type_of(value).words:
        kind = "unknown"  # A buffer address is a number, which may come from anywhere.
    root = context.deref_table.pointer(context.ids[value], kind, type_, storage, marks)
    context.derefs[value] = root
    return root


def export_access_chain(context: Context, id_: int, instruction: Instruction) -> None:
    table, literals = context.deref_table, context.declarations.literals
    deref, indices = deref_of(context, instruction.args[0]), instruction.args[1:]
    if instruction.op not in ACCESS_CHAINS:
        deref, indices = table.offset(deref, deref.type), indices[1:]
    for index in indices:
        type_ = deref.type
        if not type_.parts:
            # The type is one that the grammar lacks.
            type_, _, _ = _describe_pointer(context, instruction.type, instruction.result)
            deref = table.offset(deref, type_)
            break
        literal = literals.get(index)
        if type_.kind == "struct":
            deref = table.member(deref, literals[index][0].bits)
        elif literal and literal[0].bits < (type_.length or 1 << literal[0].type.width - 1):
            deref = table.member(deref, literal[0].bits)
        else:
            deref = table.element(deref, context.ids[index])
    context.derefs[instruction.result] = deref


def export_load(context: Context, id_: int, instruction: Instruction) -> None:
    deref = deref_of(context, instruction.args[0])
    context.deref_table.load(id_, deref)
    if len(instruction.args) > 1:
        _export_access_flags(context, id_, instruction, 1)
        # A uniform changes only for a load that asks to see what others write.
        if deref.storage == "uniform" and instruction.args[1] & _ACCESS.NonPrivatePointer:
            context.facts.marked.append((id_, "coherent"))


def export_store(context: Context, id_: int, instruction: Instruction) -> None:
    args = instruction.args
    context.deref_table.store(id_, deref_of(context, args[0]), context.ids[args[1]])
    keep_address(context, id_, args[1])
    if len(args) > 2:
        _export_access_flags(context, id_, instruction, 2)


def export_copy(context: Context, id_: int, instruction: Instruction) -> None:
    target, source = (deref_of(context, value) for value in instruction.args[:2])
    context.deref_table.copy(id_, target, source)
    if len(instruction.args) > 2:
        _export_access_flags(context, id_, instruction, 2)


def _export_access_flags(context: Context, id_: int, instruction: Instruction, at: int) -> None:
    args = instruction.args
    flags = args[at]
    second = at + 1 + (flags & (_ACCESS.Aligned | _COHERENT_ACCESS)).bit_count()
    if second < len(args):
        flags |= args[second]
    if flags & ~(_PLAIN_ACCESS | _COHERENT_ACCESS):
        context.facts.marked.append((id_, "volatile"))
    if flags & _COHERENT_ACCESS:
        context.facts.marked.append((id_, "coherent"))


def keep_address(context: Context, id_: int, value: int) -> None:
    """Record that an instruction lets a pointer out of sight, if `value` is one."""
    if value in context.derefs:
        context.facts.address_taken.append((context.derefs[value].id, id_))


def export_pointer_operands(context: Context, id_: int, operands: list[int], use: str) -> None:
    """`use` is as in `Meaning.pointers`."""
    pointers = context.declarations.pointers
    for value in operands if use != "none" else ():
        if context.type_id_of(value) not in pointers:
            continue
        deref = deref_of(context, value)
        if not use:
            keep_address(context, id_, value)
            continue
        if use.endswith("_on"):
            deref = context.deref_table.offset(deref, deref.type)
        context.facts.touches.append((id_, deref.id, "read"))
        if use.startswith("update"):
            context.facts.touches.append((id_, deref.id, "write"))


def orders_memory(context: Context, atomic: Instruction) -> bool:
    """Whether an atomic may acquire or release, and so act as a barrier."""
    for semantics in atomic.args[2 : 4 if atomic.op in _COMPARE_EXCHANGES else 3]:
        literal = context.declarations.literals.get(semantics)
        if not literal or literal[0].bits & _ORDERING:
            return True
    return False
