"""Every opcode, operand and enumerant of the grammar is in some relation, other than `listing`."""

from itertools import count

import pytest
from shader_tools import assemble
from spirv_words import export

from shaderfacts.ir_export.spirv import read_module
from shaderfacts.ir_export.spirv.binary import grammar
from shaderfacts.ir_export.spirv.binary.grammar import OPCODES, Op, bases, category, enumerants
from shaderfacts.ir_export.spirv.binary.layout import encode_string
from shaderfacts.ir_export.spirv.binary.module import TERMINATORS, Instruction
from shaderfacts.ir_export.spirv.export.operations import MEANINGS

POOL = 40
BLANK = assemble(
    """OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %1 "main"
    %2 = OpTypeVoid
    %3 = OpTypeFunction %2
    %4 = OpTypeInt 32 0
    """
    + "".join(f"%{5 + n} = OpConstant %4 {n}\n" for n in range(POOL))
    + "%1 = OpFunction %2 None %3\n%99 = OpLabel\nOpReturn\nOpFunctionEnd"
)

#: Opcodes whose operands cannot be just any ids and numbers, and the relations that tell them.
STRUCTURED = """
    OpCapability Shader                                  ; capability
    %set = OpExtInstImport "GLSL.std.450"                ; literal_operand
    %notes = OpExtInstImport "NonSemantic.Notes"
    OpMemoryModel Logical GLSL450                        ; memory_model
    OpEntryPoint GLCompute %main "main" %input           ; entry_point entry_interface
    %file = OpString "a.comp"
    OpName %Pair "Pair"                                  ; name
    OpMemberName %Pair 0 "first"                         ; member_name
    %group = OpDecorationGroup
    OpDecorate %group Offset 0
    OpGroupDecorate %group %input                        ; decoration
    OpGroupMemberDecorate %group %Pair 0                 ; member_decoration
    %void = OpTypeVoid                                   ; opaque_type
    %bool = OpTypeBool                                   ; type
    %int = OpTypeInt 32 1                                ; type
    %float = OpTypeFloat 32                              ; type
    %one = OpConstant %int 1                             ; literal
    %yes = OpConstantTrue %bool                          ; literal
    %no = OpConstantFalse %bool                          ; literal
    %vec2 = OpTypeVector %int 2                          ; type type_part
    %mat2 = OpTypeMatrix %vec2 2                         ; type type_part
    %Row = OpTypeArray %int %one                         ; type type_part
    OpTypeForwardPointer %far PhysicalStorageBuffer      ; module_statement
    %Pair = OpTypeStruct %int %far                       ; type type_part
    %far = OpTypePointer PhysicalStorageBuffer %Pair     ; pointer_type type_part
    %image = OpTypeImage %float 2D 0 0 0 1 Unknown       ; image_type type_part
    %sampled = OpTypeSampledImage %image                 ; opaque_type type_part
    %pointer = OpTypePointer Input %vec2
    %local = OpTypePointer Function %vec2
    %signature = OpTypeFunction %int %int                ; opaque_type type_part
    %ones = OpConstantComposite %vec2 %one %one          ; literal
    %zero = OpConstantNull %int                          ; literal
    %two = OpSpecConstantOp %int IAdd %one %one          ; literal_operand declaration_operand
    %input = OpVariable %pointer Input                   ; variable
    %main = OpFunction %int None %signature              ; function declaration_operand
    %given = OpFunctionParameter %int                    ; parameter
    %start = OpLabel                                     ; block
    OpLine %file 1 1                                     ; source_line
    %own = OpVariable %local Function
    OpNoLine                                             ; source_line
    OpCopyMemory %own %input                             ; copy_memory
    %a = OpAccessChain %local %own                       ; instruction operand
    %b = OpInBoundsAccessChain %local %own               ; opcode operand
    %c = OpPtrAccessChain %local %own %one               ; deref_instruction operand
    %d = OpInBoundsPtrAccessChain %local %own %one       ; deref_instruction operand
    %e = OpCompositeExtract %int %ones 1                 ; literal_operand takes_component
    %f = OpCompositeInsert %vec2 %e %ones 0              ; literal_operand takes_component
    %g = OpExtInst %int %set SAbs %one                   ; instruction operand
    %h = OpExtInstWithForwardRefsKHR %int %notes 1 %one  ; instruction literal_operand
    %i = OpFunctionCall %int %main %one                  ; call argument
    OpBranch %loop                                       ; edge
    %loop = OpLabel
    %j = OpPhi %int %one %start %j %next                 ; phi_input
    OpLoopMerge %after %next Unroll                      ; loop_construct literal_operand
    OpBranchConditional %yes %next %after 1 2            ; branch literal_operand
    %next = OpLabel
    OpBranch %loop
    %after = OpLabel
    OpSelectionMerge %end Flatten                        ; selection literal_operand
    OpSwitch %j %end 3 %end                              ; switch switch_case
    %end = OpLabel
    OpReturnValue %j
    OpFunctionEnd                                        ; function
"""
TOLD_BY = {
    next(word for word in code.split() if word.startswith("Op"))[2:]: relations.split()
    for code, _, relations in (line.partition(";") for line in STRUCTURED.splitlines())
    if relations
}
#: Statements that have a relation of their own. Any other is a `module_statement`.
OWN_RELATION = {"Extension": "extension"}
OWN_RELATION |= dict.fromkeys(("ExecutionMode", "ExecutionModeId"), "execution_mode")
OWN_RELATION |= dict.fromkeys(("Decorate", "DecorateId", "DecorateString"), "decoration")
OWN_RELATION |= dict.fromkeys(("MemberDecorate", "MemberDecorateString"), "member_decoration")
GLOBAL_GROUPS = ("Annotation", "Debug", "Extension", "Mode-Setting", "Constant-Creation")


class Operands:
    """Words for a list of operands, each different, and what the facts should have of them."""

    def __init__(self, constants, choice):
        self.words, self.ids, self.cells, self.kinds = [], [], [], set()
        self._constants, self._numbers, self._choice = iter(constants), count(7001), choice

    def add(self, kind):
        self.kinds.add(kind)
        if category(kind) == "Id":
            self.ids.append(next(self._constants))
            self.words.append(self.ids[-1])
        elif category(kind) == "Composite":
            for base in bases(kind):
                self.add(base)
        elif kind == "LiteralString":
            self.cells.append(f"text {next(self._numbers)}")
            self.words += encode_string(self.cells[-1])
        elif category(kind) == "Literal":
            self.cells.append(next(self._numbers))
            self.words.append(self.cells[-1])
        else:
            value = self._choice.get(kind, max(enumerants(kind)))
            name, parameters = enumerants(kind)[value]
            self.cells.append(name)
            self.words.append(value)
            for parameter in parameters:
                self.add(parameter["kind"])


def missing_from_facts(op, choice):
    """What of one made-up instruction is in no relation, and the kinds of its operands."""
    opcode, module = OPCODES[op], read_module(BLANK)
    (int_, *constants) = [one.result for one in module.globals[-1 - POOL :]]
    operands = Operands(constants, choice)
    for operand in opcode.operands:
        operands.add(operand["kind"])
    result, module.bound = module.bound * opcode.has_result, module.bound + 1
    made = Instruction(op, int_ * opcode.has_type, result, operands.words)
    is_global = opcode.group in GLOBAL_GROUPS or opcode.name.startswith("Type")
    body = module.functions[0].blocks[0].body
    (module.globals if is_global else body).insert(len(module.globals) if is_global else 0, made)
    if op in TERMINATORS:
        body.pop()
    facts = export(module.to_bytes()).facts
    ids = {text.partition(" ")[0]: id_ for id_, text in facts.pop("listing")}
    expected = {*operands.cells, *(ids[f"%{word}"] for word in operands.ids)}
    if is_global and not result:
        relation = OWN_RELATION.get(opcode.name, "module_statement")
        cells = {cell for row in facts[relation] for cell in row}
        is_named = opcode.name in OWN_RELATION or opcode.name in cells
    else:
        own = ids[f"%{constants[-1]}"] + 1 if is_global else facts["block"][0][0] + 1
        cells = {cell for rows in facts.values() for row in rows if row[0] == own for cell in row}
        is_named = bool({opcode.name, MEANINGS[op].op} & cells)
    return expected - cells | ({opcode.name} if not is_named else set()), operands.kinds


@pytest.fixture(scope="module")
def walked():
    """For each opcode that takes any operands: what the facts lack, and the kinds that it has."""
    return {op: missing_from_facts(op, {}) for op in OPCODES if OPCODES[op].name not in TOLD_BY}


def test_every_opcode_with_all_its_operands(walked):
    assert len(walked) > 700
    assert {OPCODES[op].name: lost for op, (lost, _) in walked.items() if lost} == {}


def test_the_opcodes_that_give_a_module_its_structure():
    text = STRUCTURED.replace("OpExtInstWithForwardRefsKHR", "OpExtInst")
    module = read_module(assemble(text))
    [one for one in module.instructions() if one.op == Op.ExtInst][
        -1
    ].op = Op.ExtInstWithForwardRefsKHR
    facts = export(module.to_bytes()).facts
    texts = dict(facts["listing"])
    for name, relations in TOLD_BY.items():
        own = {id_ for id_, text in texts.items() if f"Op{name}" in text.split()}
        for relation in relations:
            # A branch, a merge or a statement is told of its block, its target or the module.
            cells = {cell for row in facts[relation] for cell in row}
            is_of_other = not own or relation in ("edge", "branch", "selection") or name == "Switch"
            assert cells if is_of_other else own & cells, (name, relation)


def test_every_enumerant(walked):
    carriers = {}
    for op, (_, kinds) in walked.items():
        carriers |= {kind: (op, {}) for kind in kinds if kind not in carriers}
    for kind, (op, _) in list(carriers.items()):
        for value, (_, parameters) in enumerants(kind).items():
            inner = {parameter["kind"] for parameter in parameters} - carriers.keys()
            carriers |= dict.fromkeys(inner, (op, {kind: value}))
    lost = {
        name
        for kind, (op, choice) in carriers.items()
        for value, (name, _) in enumerants(kind).items()
        if (value or category(kind) == "ValueEnum")
        and missing_from_facts(op, choice | {kind: value})[0]
    }
    assert lost == set()
    structural = {one["kind"] for op in OPCODES.values() for one in op.operands} - carriers.keys()
    assert structural == {*STRUCTURAL_KINDS, *OTHER_KINDS}
    # The rest are the meanings of constants' bits, and no operand has them.
    named = {one["kind"] for k in carriers for _, some in enumerants(k).values() for one in some}
    assert named <= carriers.keys() <= grammar._KINDS.keys()


#: For each kind that only a structural opcode has: an instruction with one, and where it is found.
STRUCTURAL_KINDS = {
    "AddressingModel": (Op.MemoryModel, 0, "memory_model"),
    "MemoryModel": (Op.MemoryModel, 1, "memory_model"),
    "Dim": (Op.TypeImage, 1, "image_type"),
    "ImageFormat": (Op.TypeImage, 6, "image_type"),
    "FunctionControl": (Op.Function, 0, "literal_operand"),
    "SelectionControl": (Op.SelectionMerge, 1, "literal_operand"),
    "LoopControl": (Op.LoopMerge, 2, "literal_operand"),
    "FPEncoding": (Op.TypeFloat, 1, "literal_operand"),
}
#: Those of `OpExtInst`, `OpSpecConstantOp`, `OpPhi`, `OpSwitch` and `OpGroupMemberDecorate`.
OTHER_KINDS = (
    *("LiteralExtInstInteger", "LiteralSpecConstantOpInteger"),
    *("PairIdRefIdRef", "PairLiteralIntegerIdRef", "PairIdRefLiteralInteger"),
)


@pytest.mark.parametrize("kind", STRUCTURAL_KINDS)
def test_every_enumerant_of_the_structural_opcodes(kind):
    op, at, relation = STRUCTURAL_KINDS[kind]
    data = assemble(STRUCTURED.replace("OpExtInstWithForwardRefsKHR", "OpExtInst"))
    for value, (name, parameters) in enumerants(kind).items():
        module = read_module(data)
        args = next(one for one in module.instructions() if one.op == op).args
        args[at : at + 1] = [value, *[1] * len(parameters)]
        cells = {cell for row in export(module.to_bytes()).facts[relation] for cell in row}
        assert name in cells or (name, value) == ("None", 0)
