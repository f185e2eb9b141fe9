"""Gives the rules one kind of Boolean.

After `nir_lower_bool_to_int32` a Boolean is 0 or ~0 in a wider value. Such values become one bit
wide again, and are sign-extended for any instruction that takes them as numbers.
"""

import re
from collections import defaultdict
from dataclasses import replace

from ..read.shader import Function, Instruction
from ..read.syntax import Form
from .opcodes import alu_meaning

LOGIC = {"iand": "and", "ior": "or", "inot": "not", "ixor": "ine"}
_TAKES_CONDITION = re.compile(r"branch|b\d*csel|b2[if]\d+|demote_if")
_TO_BOOLEAN = re.compile(r"i2b\d+")
_WIDEN = Form("alu", "i2i32", 1)


def narrow_booleans(function: Function) -> None:
    instructions = list(function.instructions())
    forms = {instruction.form for instruction in instructions}
    testing = {form for form in forms if _TAKES_CONDITION.fullmatch(form.op) and form.arity}
    comparing = {f for f in forms if f.kind == "alu" and alu_meaning(f.op).result == "bool"}
    with_zero = {form for form in comparing if _TO_BOOLEAN.fullmatch(form.op)}
    for instruction in instructions:
        if instruction.form in with_zero:
            instruction.sources.append(_zero(instruction.sources[0]))
    compared = {i for i in instructions if i.form in comparing and i.width > 1}
    tested = [i.sources[0] for i in instructions if i.form in testing]
    narrow = _booleans(compared, tested)
    if narrow:
        _rewrite(function, narrow, testing)
    for instruction in instructions:
        if instruction.form in with_zero:
            instruction.form = Form("alu", "ine", 2)


def data_sources(instruction: Instruction) -> list[Instruction]:
    """The sources whose bits a phi, copy or select hands on."""
    if instruction.takes or instruction.form.kind == "phi":
        return instruction.sources
    is_select = instruction.form.kind == "alu" and alu_meaning(instruction.form.op).op == "select"
    return instruction.sources[1:] if is_select else []


def _logic_sources(instruction: Instruction) -> list[Instruction]:
    is_logic = instruction.form.kind == "alu" and instruction.form.op in LOGIC
    return instruction.sources if is_logic else data_sources(instruction)


def _is_truth(value: Instruction) -> bool:
    if value.form.kind == "constant":
        return all(bits in (0, (1 << value.width) - 1) for bits in value.form.bits)
    return value.form.kind == "undef"


def _booleans(compared: set[Instruction], tested: list[Instruction]) -> set[Instruction]:
    """The wide comparisons, and what is tested and made from those and truth values alone."""
    found, users = set(compared), defaultdict(list)
    waiting, numbers = [value for value in tested if value.width > 1], []
    while waiting:
        value = waiting.pop()
        if value in found or _is_truth(value):
            continue
        found.add(value)
        sources = _logic_sources(value)
        if not sources:
            numbers.append(value)
        for source in sources:
            users[source].append(value)
        waiting += sources
    while numbers:
        if (value := numbers.pop()) in found:
            found.remove(value)
            numbers += users[value]
    return found


def _zero(like: Instruction) -> Instruction:
    form = Form("constant", "constant", bits=(0,) * like.components)
    return Instruction(form, like.line, "0", "0", like.width, like.components)


def _rewrite(function: Function, narrow: set[Instruction], testing: set[Form]) -> None:
    # A value is widened where it is used, so that nothing new stands before a loop's test.
    before: dict[Instruction, list[Instruction]] = defaultdict(list)
    for user in function.instructions():
        sources = user.sources
        as_boolean = len(_logic_sources(user)) if user in narrow else 0
        for position, source in enumerate(sources):
            if position >= len(sources) - as_boolean or (position == 0 and user.form in testing):
                if source.width > 1 and _is_truth(source):
                    form = replace(source.form, bits=tuple(bits & 1 for bits in source.form.bits))
                    sources[position] = replace(source, form=form, width=1)
            elif source in narrow:
                place = function.ends[user.labels[position]].body[-1] if user.labels else user
                sources[position] = place.helper(_WIDEN, f"{source.name}.wide", [source])
                before[place].append(sources[position])
    for block in function.blocks:
        block.body = [step for own in block.body for step in (*before.get(own, ()), own)]
    for value in narrow:
        value.width = 1
