"""What `fold` and its neighbours make of the kinds of code that they know."""

import struct
import subprocess

import pytest
from rewriter.rewriting import Code, glsl, optimised
from shader_tools import assemble, assembly

import shaderfacts


def bits(number):
    return struct.unpack("<I", struct.pack("<f", number))[0]


@pytest.mark.parametrize(
    ("expression", "left"),
    [
        ("(zero << x) + (zero >> x) + x % one + (x - x)", ""),
        ("x / 16u", "ShiftRightLogical"),
        ("x % 16u", "BitwiseAnd"),
        ("x / 12u", "UDiv"),
        ("((x + 3u) + 4u) - 9u", "IAdd"),
        ("(x + 3u) - 3u", ""),
        ("((x * 3u) * 5u >> 2) >> 3", "IMul ShiftRightLogical"),
        ("(x << 20) << 20", "ShiftLeftLogical ShiftLeftLogical"),
    ],
)
def test_integer_algebra(expression, left):
    body = f"uint x = gl_WorkGroupID.x, zero = 0u, one = 1u; r.n = int({expression});"
    plain = (
        "Function",
        "Label",
        "AccessChain",
        "Load",
        "Bitcast",
        "Store",
        "Return",
        "FunctionEnd",
    )
    assert [op for op in optimised(glsl(body)).ops if op not in plain] == left.split()


@pytest.mark.parametrize(
    ("call", "argument", "result"),
    [
        ("sqrt(c)", 6.25, 2.5),
        ("sqrt(c)", 2.0, None),
        ("sqrt(c)", -4.0, None),
        ("inversesqrt(c)", 16.0, 0.25),
        ("inversesqrt(c)", 9.0, None),
        ("inversesqrt(c)", 0.0, None),
        ("pow(c, 1.5)", 4.0, 8.0),
        ("pow(c, 2.0)", -2.0, None),
        ("pow(c, 20.0)", 3.0, None),
        ("pow(c, 0.0)", 0.0, None),
        ("exp2(c)", -3.0, 0.125),
        ("exp2(c)", 0.5, None),
        ("exp2(c)", 200.0, None),
        ("exp2(c)", -140.0, None),
        ("log2(c)", 0.25, -2.0),
        ("log2(c)", 3.0, None),
        ("cos(c)", 0.0, 1.0),
        ("exp(c)", 1.0, None),
    ],
)
def test_a_function_is_folded_only_where_it_is_exact(call, argument, result):
    code = optimised(glsl(f"float c = {argument}; r.x = {call};"))
    assert code.stored_words() == [None if result is None else bits(result)]


def test_a_constant_vector_is_cast_to_another_number_of_components():
    declarations = """%short = OpTypeInt 16 0
        %pair = OpTypeVector %short 2
        %low = OpConstant %short 1
        %high = OpConstant %short 2
        %both = OpConstantComposite %pair %low %high"""
    body = "%cast = OpBitcast %int %both\nOpStore %out %cast"
    data = assemble(assembly(body, capabilities="OpCapability Int16", declarations=declarations))
    assert optimised(data).stored_words() == [0x20001]


@pytest.mark.parametrize("target", ["vulkan1.0", "vulkan1.2"])
def test_little_of_a_large_aggregate_is_loaded(tmp_path, target):
    (tmp_path / "big.comp").write_text("""#version 450
        struct Table { uint head; uint rows[200]; };
        layout(std430, binding = 0) readonly buffer In { Table table; };
        layout(std430, binding = 1) buffer Out { uint result; };
        Table fetch() { return table; }
        void main() { result = fetch().head * fetch().rows[5] + fetch().rows[7]; }""")
    command = ["glslangValidator", "--target-env", target, "big.comp"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    code = Code(shaderfacts.optimize((tmp_path / "comp.spv").read_bytes(), validate=True))
    paths = [code.defined[load.args[0]].args[2:] for load in code.all("Load")]
    assert [[code.defined[id_].args[0] for id_ in path] for path in paths] == [[0], [1, 5], [1, 7]]
    assert len(code.ops) < 20


@pytest.mark.parametrize(
    ("body", "switches", "branches"),
    [
        ("if (p < 0.0) return 0.0; return p * 2.0;", 0, 0),
        ("if (p < 0.0) return 0.0; if (p > 9.0) return log(p); a.x = p; return sqrt(p);", 0, 2),
        ("if (p < 5.0) { if (p < 0.0) return 1.0; a.x = p; } else return 2.0; return p;", 0, 2),
        ("for (int i = 0; i < u.n; i++) if (a.k[i] > 0) return p; return sqrt(p);", 0, 3),
        ("if (p < 5.0) { if (p < 0.0) return 1.0; a.x = p; } return sqrt(p);", 1, 2),
    ],
)
def test_an_inlined_early_return_needs_no_switch(body, switches, branches):
    data = glsl("r.x = early(u.x);", f"float early(float p) {{ {body} }}")
    assert optimised(data, "inline").count("Switch") == switches
    code = optimised(data)
    assert (code.count("Switch"), code.count("BranchConditional")) == (switches, branches)


def test_a_choice_by_a_specialisation_constant_needs_no_branch_for_a_push_constant():
    before = """layout(constant_id = 0) const int W = 0;
        layout(push_constant) uniform P { int w; } p;"""
    for choice, branches in (
        ("W == 0 ? p.w : W", 0),
        ("W == 0 ? u.n : W", 1),
        ("a.n > 0 ? p.w : W", 1),
    ):
        code = optimised(glsl(f"r.n = {choice};", before))
        assert code.count("BranchConditional") == branches, choice


def test_a_loop_is_not_unrolled_around_a_large_call():
    helper = "float large(float p) {" + "p = sin(p) * a.x + b.y;" * 20 + "return p; }"
    body = "for (int i = 0; i < 2; i++) r.x += large(float(i)); r.y = large(u.x);"
    code = optimised(glsl(body, helper))
    assert (code.count("LoopMerge"), code.count("FunctionCall")) == (1, 2)


@pytest.mark.parametrize(("size", "tests"), [("layout(local_size_x = 64) in;", 0), ("", 1)])
def test_only_a_size_that_was_declared_decides_a_comparison(size, tests):
    code = optimised(glsl("if (gl_LocalInvocationID.x < 64u) r.n = 1;", size))
    assert code.count("ULessThan") == tests


@pytest.mark.parametrize(
    ("more", "left"), [("", "SGreaterThanEqual"), ("a.n = int(c);", "LogicalNot")]
)
def test_a_negated_comparison_is_turned_round_unless_that_makes_two(more, left):
    ops = optimised(glsl(f"bool c = u.n < b.n; if (!c) r.n = 1; {more}")).ops
    assert {"SGreaterThanEqual", "LogicalNot"}.intersection(ops) == {left}
