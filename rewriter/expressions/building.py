"""Computes a value by an expression instead."""

from functools import partial
from typing import NamedTuple

from ...ir_export.spirv.binary.grammar import GLSL, Op, extended_names
from ...ir_export.spirv.binary.layout import encode_string
from ...ir_export.spirv.binary.module import Instruction
from ...ir_export.spirv.export.operations import extended_meaning, shared_opcodes
from ..editing.declared import DECORATION, Shape
from ..editing.editor import Editor
from ..errors import Refused
from .trees import Expression, Unfit, Use, spelled, used_by
from .typed import Node, typed

_REPLACEABLE = ("pure", "may_trap", "derivative", "subgroup", "read", "call", "phi")
_EXTENDED = {extended_meaning(GLSL, number).op: number for number in extended_names(GLSL)}
_CORE = shared_opcodes()
_ON_BOOLEANS = {"ieq": Op.LogicalEqual, "ine": Op.LogicalNotEqual}


class Rewriting(NamedTuple):
    """The types fit. Ids are those of the facts."""

    value: int
    #: A `Use` is of a value with the same type, which need not be a number.
    to: Node | Use


def rewrite_to(module: Editor, value: int, expression: Expression) -> int:
    """In a pass: compute `value` by `expression` instead, and return the changes made."""
    try:
        return carry_out(module, checked(module, value, expression))
    except Unfit as cause:
        request = f"{module.name(value)} to {spelled(expression, module.name)}"
        raise Refused(f"a pass rewrites {request}, but {cause}") from None


def check_replaceable(module: Editor, value: int) -> None:
    places = module.round.places
    if not places.blocks.get(value):
        raise Unfit(f"{module.name(value)} is no instruction of a function")
    if places.classes[value] not in _REPLACEABLE:
        raise Unfit(f"an instruction of class `{places.classes[value]}` stays as it is")


def checked(module: Editor, value: int, expression: Expression) -> Rewriting:
    """Raises `Unfit` unless the module would stay valid."""
    check_replaceable(module, value)
    places = module.round.places
    for used in (value, *used_by(expression)):
        if used not in places.blocks or not module.at(used).type:
            raise Unfit(f"{module.name(used)} is no value that an instruction makes")
    rewriting = with_types(module, value, expression)
    for used in used_by(expression):
        if expression != Use(value) and not places.reaches(used, value):
            raise Unfit(f"{module.name(used)} does not dominate its use by {module.name(value)}")
    if (
        isinstance(rewriting.to, Use)
        and not module.round.context.type_of(module.at(value).result).words
    ):
        raise Unfit("a pointer, image or sampler can only be replaced by `replace_value`")
    return rewriting


def with_types(module: Editor, value: int, expression: Expression) -> Rewriting:
    if isinstance(expression, Use) and module.at(expression.value).type == module.at(value).type:
        return Rewriting(value, expression)
    return Rewriting(value, typed(expression, _shape(module, value), partial(_shape, module)))


def _shape(module: Editor, value: int) -> Shape:
    type_ = module.at(value).type
    if not (shape := module.declared.shape(type_)):
        raise Unfit(f"{module.name(value)} is no scalar or vector of numbers or Booleans")
    if module.declared.is_storage_only(type_):
        raise Unfit(f"the module lacks the capability to compute with {shape}")
    return shape


def is_as_it_stands(module: Editor, rewriting: Rewriting) -> bool:
    """Whether the value is computed in just that way already."""
    if isinstance(rewriting.to, Use):
        return rewriting.to.value == rewriting.value
    return _is_made_by(module, module.at(rewriting.value).result, rewriting.to)


def _is_made_by(module: Editor, id_: int, node: Node) -> bool:
    made = module.definition(module.resolve(id_))
    if node.op == "use":
        return made.result == module.own(node.datum)
    if module.declared.shape(made.type) != node.shape:
        return False
    if node.op == "constant":
        return module.declared.literal(made.result) == [node.datum] * node.shape.components
    op, start = _opcode(module, node)
    parts = _parts(node)
    return (
        (made.op, made.args[: len(start)], len(made.args)) == (op, start, len(start) + len(parts))
        and not module.is_gone(made)
        and all(map(partial(_is_made_by, module), made.args[len(start) :], parts))
    )


def carry_out(module: Editor, rewriting: Rewriting, rule: str = "") -> int:
    """The root keeps the value's id, and with it its name and line."""
    old, to = module.at(rewriting.value), rewriting.to
    if module.is_gone(old) or is_as_it_stands(module, rewriting):
        return 0
    module.ledger.history[old.result].append(rule)
    if isinstance(to, Use):
        return module.replace(rewriting.value, to.value)
    if not to.operands:
        return module.forward(old, _made(module, old, to))
    if module.options.prove:  # What was proved is the result with all its bits.
        module.undecorate(old, [DECORATION.RelaxedPrecision])
    return module.become(old, *_encoded(module, old, to))


def _made(module: Editor, old: Instruction, node: Node) -> int:
    declared = module.declared
    if node.op == "use":
        return module.own(node.datum)
    type_ = declared.numeric_type(node.shape)
    if node.op == "constant":
        return declared.constant(type_, [node.datum] * node.shape.components)
    op, args = _encoded(module, old, node)
    made = module.make(op, type_, args, old)
    if node.shape.scalar == "float" and op not in (Op.Select, Op.Bitcast):
        declared.decorate_like(made.result, old.result, [DECORATION.NoContraction])
    return module.insert_before(old, made)


def _encoded(module: Editor, old: Instruction, node: Node) -> tuple[int, list[int]]:
    op, start = _opcode(module, node)
    operands = {part: _made(module, old, part) for part in dict.fromkeys(node.operands)}
    return op, start + [operands[part] for part in _parts(node)]


def _parts(node: Node) -> tuple[Node, ...]:
    return node.operands * (node.shape.components if node.op == "construct" else 1)


def _opcode(module: Editor, node: Node) -> tuple[int, list[int]]:
    """With the words that come before the operands."""
    if node.op in _ON_BOOLEANS and node.operands[0].shape.scalar == "bool":
        return _ON_BOOLEANS[node.op], []
    if node.op in _EXTENDED:
        return Op.ExtInst, [_glsl_import(module), _EXTENDED[node.op]]
    return _CORE[node.op], []


def _glsl_import(module: Editor) -> int:
    code = module.code
    for id_, name in code.instruction_sets.items():
        if name == GLSL:
            return id_
    made = Instruction(Op.ExtInstImport, 0, module.new_id(), encode_string(GLSL))
    code.globals.insert([i.op for i in code.globals].index(Op.MemoryModel), made)
    code.instruction_sets[made.result] = GLSL
    return made.result
