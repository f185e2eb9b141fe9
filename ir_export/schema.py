"""The relations of `rules/facts.dl` as typed lists, so that mypy checks the shape of each row."""

from __future__ import annotations

from typing import TypeAlias

Id: TypeAlias = int
Module: TypeAlias = int
File: TypeAlias = int
Type: TypeAlias = int
Function: TypeAlias = int
Block: TypeAlias = int
Loop: TypeAlias = int
Instruction: TypeAlias = int
Value: TypeAlias = int
Variable: TypeAlias = int
Deref: TypeAlias = int


class Relations:
    ir_module: list[tuple[Module, str]]
    function: list[tuple[Function, Module, Block, Instruction]]
    entry_point: list[tuple[Function, str, str]]
    parameter: list[tuple[Value, Function, int]]
    call: list[tuple[Instruction, Function]]
    argument: list[tuple[Instruction, Value, Value]]
    rounding_mode: list[tuple[Module, int, str]]
    type: list[tuple[Type, str, str, int, int, int, int]]
    type_component: list[tuple[Type, int]]
    instruction: list[tuple[Instruction, Block, str, str, Type]]
    operand: list[tuple[Instruction, int, Value]]
    modifiers: list[tuple[Instruction, str]]
    phi_input: list[tuple[Value, Block, Value]]
    literal: list[tuple[Value, int, int]]
    float_literal: list[tuple[Value, int, float]]
    takes_component: list[tuple[Value, int, Value, int]]
    marked: list[tuple[Id, str]]
    block: list[tuple[Block, Function, Instruction]]
    edge: list[tuple[Block, Block]]
    branch: list[tuple[Block, Value, Block, Block]]
    switch: list[tuple[Block, Value, Block]]
    switch_case: list[tuple[Block, int, Block]]
    block_exit: list[tuple[Block, str]]
    dominator_tree: list[tuple[Block, Block, int, int]]
    selection: list[tuple[Block, Block]]
    loop_construct: list[tuple[Loop, Block, Block, Instruction, Instruction]]
    variable: list[tuple[Variable, Function, str, Type]]
    initializer: list[tuple[Variable, Value]]
    binding: list[tuple[Variable, int, int]]
    builtin: list[tuple[Variable, str]]
    pointer: list[tuple[Deref, str, str, Type]]
    pointer_source: list[tuple[Deref, Deref]]
    deref_member: list[tuple[Deref, Deref, int, int, Type]]
    deref_index: list[tuple[Deref, Deref, Value, Type]]
    points_to: list[tuple[Value, Deref]]
    address_taken: list[tuple[Deref, Instruction]]
    load: list[tuple[Instruction, Deref]]
    store: list[tuple[Instruction, Deref, Value, int]]
    copy_memory: list[tuple[Instruction, Deref, Deref]]
    touches: list[tuple[Instruction, Deref, str]]
    effect: list[tuple[Instruction, str]]
    listing: list[tuple[Id, str]]
    name: list[tuple[Id, str]]
    source_file: list[tuple[File, str, str]]
    source_line: list[tuple[Id, File, int]]

    def __init__(self) -> None:
        for name in RELATIONS:
            setattr(self, name, [])


RELATIONS = tuple(Relations.__annotations__)
