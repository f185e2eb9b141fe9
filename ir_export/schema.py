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
    workgroup_size: list[tuple[Function, int, int, Value]]
    parameter: list[tuple[Value, Function, int]]
    call: list[tuple[Instruction, Function]]
    argument: list[tuple[Instruction, Value, Value]]
    rounding_mode: list[tuple[Module, int, str]]
    type: list[tuple[Type, str, str, int, int, int, int]]
    length_constant: list[tuple[Type, Value]]
    type_component: list[tuple[Type, int]]
    instruction: list[tuple[Instruction, Block, str, str, Type]]
    operand: list[tuple[Instruction, int, Value]]
    modifiers: list[tuple[Instruction, str]]
    phi_input: list[tuple[Value, Block, Value]]
    literal: list[tuple[Value, int, int]]
    float_literal: list[tuple[Value, int, float]]
    default_literal: list[tuple[Value, int, int]]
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
    builtin: list[tuple[Deref, str]]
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
    byte_access: list[tuple[Instruction, Value, int, int]]
    offset_bounds: list[tuple[Instruction, Value, int, int]]
    effect: list[tuple[Instruction, str]]
    barrier: list[tuple[Instruction, str, str]]
    barrier_orders: list[tuple[Instruction, str]]
    barrier_semantics: list[tuple[Instruction, str]]
    subgroup_operation: list[tuple[Instruction, str, str, str]]
    subgroup_operand: list[tuple[Instruction, str, Value]]
    image_operation: list[tuple[Instruction, str]]
    image_operand: list[tuple[Instruction, str, Value]]
    deref_instruction: list[tuple[Deref, Instruction]]
    listing: list[tuple[Id, str]]
    name: list[tuple[Id, str]]
    source_file: list[tuple[File, str, str]]
    source_line: list[tuple[Id, File, int]]
    module_header: list[tuple[Module, str, int, int]]
    capability: list[tuple[Module, str]]
    extension: list[tuple[Module, str]]
    memory_model: list[tuple[Module, str, str]]
    entry_interface: list[tuple[Function, Variable]]
    execution_mode: list[tuple[Function, str, int, int, str]]
    module_statement: list[tuple[Module, int, str, int, int, str]]
    decoration: list[tuple[Id, str, int, int, str]]
    member_decoration: list[tuple[Type, int, str, int, int, str]]
    member_name: list[tuple[Type, int, str]]
    specialization_constant: list[tuple[Value, int, int, str]]
    type_part: list[tuple[Type, int, Type]]
    type_name: list[tuple[Type, str]]
    opaque_type: list[tuple[Type, str]]
    image_type: list[tuple[Type, str, int, int, int, int, str]]
    pointer_type: list[tuple[Type, str]]
    opcode: list[tuple[Id, str]]
    literal_operand: list[tuple[Id, int, int, str]]
    declaration_operand: list[tuple[Id, int, Id]]

    def __init__(self) -> None:
        for name in RELATIONS:
            setattr(self, name, [])


RELATIONS = tuple(Relations.__annotations__)
