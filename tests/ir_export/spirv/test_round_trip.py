"""Reading and writing an untouched module gives the same bytes."""

import pytest
from differential.forms import Form, build
from shader_tools import CASES, assemble, assembly
from spirv_words import UNKNOWN_OPCODE, export, first, join, module, split, swapped

from shaderfacts.ir_export.spirv import read_module
from shaderfacts.ir_export.spirv.binary.grammar import Op

AWKWARD_OPERANDS = assembly(
    """OpSelectionMerge %done None
    OpSwitch %wide %done 0x100000001 %one -1 %done
    %one = OpLabel
    OpStore %out %sum Volatile|Aligned 4
    OpBranch %done
    %done = OpLabel""",
    capabilities="OpCapability Int64\nOpCapability Float64",
    declarations="""%long = OpTypeInt 64 1
    %double = OpTypeFloat 64
    %wide = OpConstant %long -2
    %not_a_number = OpConstant %double 0x1.8p+1024
    %sum = OpSpecConstantOp %int IAdd %c1 %c2""",
).replace("OpDecorate %Block Block", 'OpName %out "näme"\nOpDecorate %Block Block')


def assert_round_trip(data):
    assert read_module(data).to_bytes() == data
    assert read_module(swapped(data)).to_bytes() == swapped(data)
    assert export(swapped(data)) == export(data)


@pytest.mark.parametrize("minor", range(7))
def test_every_version(minor):
    data = assemble(AWKWARD_OPERANDS, f"1.{minor}")
    assert split(data)[0][1] == 0x10000 | minor << 8
    assert_round_trip(data)


@pytest.mark.parametrize("case", sorted(CASES.glob("*.spvasm")), ids=lambda case: case.name)
def test_assembly_cases(case):
    assert_round_trip(assemble(case.read_text()))


@pytest.mark.parametrize("debug", [(), ("-g",), ("-gV",), ("-gVS",)], ids=str)
def test_glslang_output(debug):
    source = (CASES / "out_and_inout_parameters.comp").read_text()
    assert_round_trip(build(source, "comp", Form("vulkan1.3", debug)))


def test_wide_switch_cases_keep_their_bits():
    cases = export(assemble(AWKWARD_OPERANDS)).facts["switch_case"]
    assert sorted(bits for _, bits, _ in cases) == [-1, 0x100000001]


def test_line_markers_anywhere():
    header, instructions = split(module())
    file, start = header[3], instructions.index(first(instructions, Op.TypeVoid))
    header[3] += 1
    marked = [*instructions[:start], [3 << 16 | Op.String, file, ord("a")]]
    for line, words in enumerate(instructions[start:], 1):
        marked += [[4 << 16 | Op.Line, file, line, 0], words]
    assert_round_trip(join(header, [*marked, [1 << 16 | Op.NoLine]]))


def test_an_unknown_opcode_anywhere():
    header, instructions = split(module())
    for at in range(len(instructions) + 1):
        unknown = [3 << 16 | UNKNOWN_OPCODE, 0xDEADBEEF, 1]
        data = join(header, [*instructions[:at], unknown, *instructions[at:]])
        assert read_module(data).to_bytes() == data
