"""Decorations stay true, and variables keep their place and their initializers."""

import pytest
from rewriter.rewriting import Code, glsl, optimised, outcome
from rewriter.valid_programs import FAULTS, is_guarded, optimised_file
from shader_tools import assemble, assembly

from shaderfacts.analyses.user_rules.files import RuleFile
from shaderfacts.ir_export.spirv import tools

LOOP = """OpBranch %head
%head = OpLabel
%i = OpPhi %int %c0 %entry %next %latch
OpLoopMerge %end %latch None
OpBranch %body
%body = OpLabel
{body}
%next = OpIAdd %int %i %c1
%more = OpSLessThan %bool %next %input
OpBranchConditional %more %latch %end
%latch = OpLabel
OpBranch %head
%end = OpLabel
{after}"""


def test_a_flattened_value_is_no_longer_uniform(cli):
    code = optimised_file(cli, "uniform_deco.spvasm")
    (total,) = code.all("IAdd")
    assert not is_guarded(code, total) and not code.decorations(total)


@pytest.mark.parametrize("passes", ["hoist-invariants", "unswitch"])
def test_a_value_that_leaves_its_loop_is_no_longer_uniform(passes):
    body = """%bits = OpBitwiseAnd %int %once %c3
    %odd = OpIEqual %bool %bits %c1
    OpSelectionMerge %join None
    OpBranchConditional %odd %then %join
    %then = OpLabel
    OpStore %out %bits
    OpBranch %join
    %join = OpLabel"""
    text = assembly(
        "%once = OpIAdd %int %input %c1\n" + LOOP.format(body=body, after=""),
        decorations="OpDecorate %bits Uniform\nOpDecorate %bits RelaxedPrecision",
    )
    code = optimised(assemble(text), passes)
    assert not code.in_loop("BitwiseAnd")
    assert code.decorations(*code.all("BitwiseAnd")) == {"RelaxedPrecision"}


def test_a_path_that_is_made_again_after_its_loop_is_no_longer_uniform():
    loop = LOOP.format(body="%at = OpAccessChain %buffer_int %data %c2 %i", after="OpStore %at %c1")
    code = optimised(assemble(assembly(loop, decorations="OpDecorate %at Uniform")), "lcssa")
    assert not code.decorations(code.defined[code.all("Store")[0].args[0]])


def test_a_replaced_operation_loses_its_promise_not_to_wrap(cli):
    code = optimised_file(cli, "nsw.spvasm", "--rules", FAULTS / "nsw.dl")
    assert not code.decorations(*code.all("BitwiseOr"))


@pytest.mark.parametrize(
    ("op", "second", "name", "marks"),
    [("fadd", "x", "FAdd", {"NoContraction"}), ("copy", "0", "CopyObject", set())],
)
def test_only_arithmetic_stays_precise(tmp_path, op, second, name, marks):
    rules = tmp_path / "twice.dl"
    rules.write_text(
        f'replace_operation(i, "{op}", x, {second}, 0) :- '
        'instruction(i, _, "fmul", _, _), operand(i, 0, x).'
    )
    code = optimised(glsl("precise float p = u.x * 2.0; r.x = p;"), "", rules=(RuleFile(rules),))
    assert code.decorations(*code.all(name)) == marks


def callee(variable, body, **sections):
    function = f"""%callee = OpFunction %void None %action
    %start = OpLabel
    {variable}
    {body}
    OpReturn
    OpFunctionEnd"""
    text = assembly("%call = OpFunctionCall %void %callee", functions=function, **sections)
    return Code(outcome(assemble(text.replace('"main"', '"main" %data'), "1.5"), "inline").data)


def test_an_inlined_table_is_still_not_written():
    code = callee(
        "%table = OpVariable %local_int Function %c3",
        "",
        decorations="OpDecorate %table NonWritable",
    )
    assert not code.count("FunctionCall") and not code.count("Store")
    assert len(code.all("Variable")[0].args) == 2


def test_an_inlined_pointer_is_no_longer_restricted():
    code = callee(
        "%held = OpVariable %holder Function",
        "",
        capabilities="OpCapability PhysicalStorageBufferAddresses",
        models="PhysicalStorageBuffer64 GLSL450",
        decorations="OpDecorate %held RestrictPointer",
        declarations="""%address = OpTypePointer PhysicalStorageBuffer %int
        %holder = OpTypePointer Function %address""",
    )
    assert tools.validate(code.data) is None
    assert code.decorations(*code.all("Variable")) == {"AliasedPointer"}


def test_an_inlined_untyped_variable_goes_to_the_start_and_is_initialised_at_the_call():
    # By number, for assemblers that lack OpTypeUntypedPointerKHR and OpUntypedVariableKHR.
    code = callee(
        "!0x00061142 %untyped %local !7 %int %c3",
        "%got = OpLoad %int %local",
        declarations="%last = OpTypeFloat 32\n!0x00031141 %untyped !7",
    )
    assert code.ops[1:4] == ["Label", "UntypedVariableKHR", "AccessChain"]
    assert code.stored_words() == [3] and len(code.all("UntypedVariableKHR")[0].args) == 2


@pytest.mark.parametrize("flags", [(), ("--passes", "dead-code")])
def test_a_block_that_zeroes_its_aliases_stays(cli, flags):
    code = optimised_file(cli, "zero_block.spvasm", *flags)
    assert [len(i.args) for i in code.module.globals if i.name == "OpVariable"] == [1, 2, 1]


def test_assembly_without_a_header_gets_a_version_in_which_it_is_valid(cli):
    assert optimised_file(cli, "headerless.spvasm").module.version == 0x10400
