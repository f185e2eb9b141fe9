"""Known answers for to-ssa, copy-propagation, fold, common-subexpressions and dead-code."""

import struct

import pytest
from rewriter.rewriting import Code, glsl, optimised, outcome

from shaderfacts.ir_export.spirv.binary.grammar import Op


def bits(number):
    return struct.unpack("I", struct.pack("f", number))[0]


def test_only_phis_that_are_read_are_placed():
    body = "int s = 0, t = 0; if (u.n > 0) { s = 1; t = 2; r.k[0] = t; } r.n = s;"
    code = optimised(glsl(body), "to-ssa")
    assert (code.count("Variable"), code.count("Phi")) == (0, 1)


def test_a_path_with_no_store_gives_undef():
    code = optimised(glsl("int s; if (u.n > 0) s = 1; r.n = s;"), "to-ssa")
    (phi,) = code.all("Phi")
    assert {code.defined[value].name for value in phi.args[::2]} == {"OpUndef", "OpConstant"}


def test_a_struct_is_split_by_member():
    body = "S s; s.p = u.x; s.q = u.v; if (u.n > 0) s.p = u.y; r.x = s.p; r.v = s.q;"
    code = optimised(glsl(body, "struct S { float p; vec4 q; };"), "to-ssa")
    assert code.count("Variable") == 0
    assert [code.defined[phi.type].name for phi in code.all("Phi")] == ["OpTypeFloat"]


def test_an_array_with_a_dynamic_index_stays():
    assert optimised(glsl("int t[2] = {1, 2}; r.n = t[u.n];"), "to-ssa").count("Variable") == 1


def test_a_private_variable_is_promoted_unless_a_callee_has_it():
    before = "int mine, ours; void bump() { ours++; }"
    code = optimised(glsl("mine = u.n; ours = 1; bump(); r.n = mine + ours;", before), "to-ssa")
    variables = [str(i) for i in code.module.globals if i.name == "OpVariable"]
    assert sum("Private" in text for text in variables) == 1


def test_swizzles_are_composed():
    body = "vec4 p = u.v.wzyx; vec3 q = p.yxw; r.v = q.zzxy;"
    code = optimised(glsl(body), "to-ssa copy-propagation dead-code")
    (shuffle,) = code.all("VectorShuffle")
    assert code.defined[shuffle.args[0]].name == "OpLoad"
    assert shuffle.args[2:] == [0, 0, 2, 3]


def test_a_vector_that_is_taken_apart_and_put_together_is_itself():
    body = "vec4 p = u.v, q; q.x = p.x; q.zy = p.zy; q.w = p.w; r.v = q;"
    assert [made.name for made in optimised(glsl(body)).stored()] == ["OpLoad"]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("int p = 7, q = -2; r.n = p / q;", -3 & 0xFFFFFFFF),
        ("int p = 0x7fffffff; r.n = p + 1;", 0x80000000),
        ("int p = -8; r.n = p >> 1;", -4 & 0xFFFFFFFF),
        ("int p = 0; r.n = u.n * p;", 0),
        ("float p = 0.1, q = 0.2; r.x = p + q;", bits(0.30000001192092896)),
        ("float p = 16777216.0; r.x = (p + 1.0) - p;", 0),
        ("float p = -2.75; r.n = int(p);", -2 & 0xFFFFFFFF),
        ("float p = -0.5; r.x = ceil(p);", 0x80000000),
        ("float p = 1.17549435e-38; r.x = -p;", 0x80800000),
        ("float p = 3.40282347e38; r.x = -p;", 0xFF7FFFFF),
        # These are undefined, or differ between devices.
        ("float p = 1.17549421e-38; r.x = p * 4.0;", None),
        ("float p = 3e38; r.x = p + p;", None),
        ("float p = 1.0 / 0.0; r.x = min(p, 1.0);", None),
        ("int p = 0; r.n = 1 / p;", None),
        ("int p = 32; r.n = 1 << p;", None),
        ("float p = 0.0; r.x = 1.0 / p;", None),
        ("float p = 1e-30; r.x = p * 1e-10;", None),
        ("float p = 1e20; r.n = int(p);", None),
    ],
)
def test_constants_are_folded(statement, expected):
    assert optimised(glsl(statement)).stored_words() == [expected]


@pytest.mark.parametrize(
    ("expression", "left"),
    [
        ("u.x * one", "OpLoad"),
        ("u.x - zero", "OpLoad"),
        ("-(-u.x)", "OpLoad"),
        ("u.x + zero", "OpFAdd"),  # It turns a negative zero positive.
        ("u.x * zero", "OpFMul"),  # It is NaN for an infinity.
        ("u.x - u.x", "OpFSub"),
    ],
)
def test_only_exact_identities_are_used(expression, left):
    code = optimised(glsl(f"float one = 1.0, zero = 0.0; r.x = {expression};"))
    assert code.stored()[0].name == left


def test_a_constant_branch_and_its_blocks_go():
    body = "int c = 2; if (c > 1) r.n = 1; else r.n = 2; switch (c) { case 2: r.k[0] = 3; break;"
    code = optimised(glsl(body + " default: r.k[0] = 4; }"))
    assert (code.count("Label"), code.stored_words()) == (1, [1, 3])


def test_a_specialisation_constant_decides_nothing():
    before = "layout(constant_id = 0) const bool ON = true;"
    assert optimised(glsl("if (ON) r.n = 1; else r.n = 2;", before)).stored_words() == [1, 2]


def test_a_loop_that_never_repeats_is_unwrapped():
    assert optimised(glsl("do { r.n = u.n; } while (false);")).count("Label") == 1


@pytest.mark.parametrize(
    ("hint", "expression", "branches"),
    [("", "q + 1", 0), ("[[dont_flatten]]", "q + 1", 1), ("", "7 / q", 1), ("", "a.k[q]", 1)],
)
def test_a_short_choice_becomes_a_select_if_both_arms_may_run(hint, expression, branches):
    body = f"int q = u.n, s = 0; {hint} if (q != 0) s = {expression}; r.n = s;"
    assert optimised(glsl(body)).count("BranchConditional") == branches


@pytest.mark.parametrize(
    "body",
    [
        "int s; if (u.n != 0) s = u_n + 1; r.n = s;",
        "int t, s = t; if (u.n != 0) s = u_n + 1; r.n = s;",
        "ivec2 s; s.x = u_n; if (u.n != 0) s = ivec2(u_n + 1); r.n = s.y; r.k[0] = s.x;",
    ],
)
def test_a_choice_with_an_undefined_side_stays_a_branch(body):
    assert optimised(glsl("int u_n = u.n;" + body)).count("BranchConditional") == 1


def test_an_operation_is_reused_only_where_it_has_surely_run():
    body = """float p = u.x, q = u.y;
    if (u.n > 0) r.x = p / q; else r.y = p / q;
    a.x = p * q; if (u.n > 1) a.y = q * p;"""
    code = optimised(glsl(body), "to-ssa common-subexpressions")
    assert (code.count("FDiv"), code.count("FMul")) == (2, 1)


@pytest.mark.parametrize(
    ("body", "left"),
    [
        ("float p = u.x, q = p; r.x = p * u.y; r.y = u.y * q;", 1),
        ("vec4 p = u.v.wzyx; r.x = p.x * u.y; r.y = u.v.w * u.y;", 2),
        ("vec4 p = a.v, q = p.wzyx; r.x = p.x * u.y; r.y = q.w * u.y;", 1),
        ("float p = u.x; r.x = p * u.y; if (u.n > 0) p = a.x; r.y = p * u.y;", 2),
        ("r.x = a.x * u.y; b.x = 0.0; r.y = a.x * u.y;", 2),
        ("r.x = u.x * u.y; precise float p = u.x * u.y; r.y = p;", 2),
    ],
)
def test_common_expressions_are_found_through_variables(body, left):
    assert optimised(glsl(body), "common-subexpressions").count("FMul") == left


def test_an_fma_that_may_round_twice_does_not_stand_for_a_fused_one():
    code = Code(glsl("r.x = fma(u.x, u.y, u.x); r.y = fma(u.x, u.y, u.x);"))
    fused = code.all("ExtInst")[1]
    fused.become(Op.FmaKHR, fused.args[2:])
    assert Code(outcome(code.module.to_bytes()).data).count("FmaKHR") == 1


def test_dead_values_variables_and_functions_go():
    body = "int t[4]; t[u.n] = twice(u.n); t[0] = t[u.n] + 1; r.n = 1;"
    code = optimised(glsl(body, "int twice(int p) { return 2 * p; }"), "dead-code dead-code")
    assert code.count("Function") == 1
    assert "IAdd" not in code.ops


@pytest.mark.parametrize(
    ("loop", "left"),
    [
        ("for (int i = 0; i < 1000; i++) s += i;", 0),
        ("for (int i = 0; i < u.n; i++) if (s++ > 3) break;", 0),
        ("for (int i = 0; i != u.n; i += 2) s += i;", 1),  # It may never end.
        ("for (int i = 0; i < 1000; i++) if (i == u.n) return;", 1),
    ],
)
def test_a_loop_with_no_effect_goes_if_it_ends(loop, left):
    code = optimised(glsl(f"int s = 0; {loop} r.n = 1;"), "to-ssa dead-code")
    assert code.count("LoopMerge") == left


def test_a_path_with_no_store_does_not_take_the_other_path_s_value():
    """That would be allowed, but shaders do rely on a driver's zero there."""
    (stored,) = optimised(glsl("int p = a.n, s; if (u.n > 0) s = p; r.n = s;")).stored()
    assert stored.name == "OpPhi"
