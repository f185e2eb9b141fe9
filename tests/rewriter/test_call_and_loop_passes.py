"""Known answers for inline, hoist-invariants, lcssa, the unrollers and unswitch."""

from functools import partial

import pytest
from rewriter.rewriting import glsl, optimised
from shader_tools import assemble, assembly

SEARCH = """int find(int wanted, inout int steps) {
    for (int i = 0; i < 8; i++) {
        switch (steps++) { case 9: return -2; }
        for (int j = 0; j < i; j++) if (j == wanted) return i;
    }
    return -1;
}"""
SKIP_ONE = "switch (i) { case 1: continue; }"
# It gives the function a higher peak than its loop has, and so registers to spare there.
WIDE = "{ mat4 p = mat4(r.v, a.v, b.v, u.v), q = p * p; r.v = (q * p * q)[1]; }"


@pytest.mark.parametrize("passes", ["inline", "to-ssa inline", "to-ssa fold inline"])
def test_returns_from_loops_and_switches_are_inlined(passes):
    code = optimised(glsl("int t = 0; r.n = find(u.n, t) + find(a.n, t);", SEARCH), passes)
    assert (code.count("Function"), code.count("Return")) == (1, 1)


def test_what_is_inlined_is_then_folded():
    before = "int step_on(inout int t) { if (t++ == 9) return 2; return u.n; }"
    code = optimised(glsl("int t = 9; r.n = step_on(t); r.k[0] = t;", before))
    assert (code.count("Label"), code.stored_words()) == (1, [2, 10])


def test_by_default_a_large_function_with_many_calls_stays():
    calls = " + ".join(f"find(a.k[{i}], t)" for i in range(6))
    assert optimised(glsl(f"int t = 0; r.n = {calls};", SEARCH)).count("FunctionCall") == 6


@pytest.mark.parametrize(("control", "calls"), [("None", 0), ("DontInline", 1)])
def test_dont_inline_is_honoured(control, calls):
    function = f"""%set = OpFunction %void {control} %action
    %start = OpLabel
    %place = OpAccessChain %buffer_int %data %c1
    OpStore %place %c1
    OpReturn
    OpFunctionEnd"""
    data = assemble(assembly("%done = OpFunctionCall %void %set", functions=function))
    assert optimised(data, "inline").count("FunctionCall") == calls


def test_a_discard_is_not_inlined_into_a_continue_construct():
    before = "int next(int i) { if (i == u.n) discard; return i + 1; }"
    data = glsl("for (int i = 0; i < 9; i = next(i)) r.k[0] += next(i);", before, "frag")
    assert optimised(data, "inline").count("FunctionCall") == 1


def test_a_sampled_image_stays_with_its_sample():
    before = """layout(binding = 5) uniform texture2D image;
    layout(binding = 6) uniform sampler how;
    vec2 where() { if (u.n > 0) return u.v.xy; return u.v.zw; }"""
    body = "r.v = textureLod(sampler2D(image, how), where(), 0.0);"
    assert optimised(glsl(body, before)).count("FunctionCall") == 0


@pytest.mark.parametrize("passes", ["forward-loads", "common-subexpressions", "inline", None])
def test_an_image_is_loaded_in_each_block_that_uses_it(passes):
    before = """layout(binding = 5) uniform sampler2D picture;
    vec2 where() { if (u.n > 0) return u.v.xy; return u.v.zw; }
    vec4 twice(sampler2D given) {
        vec4 first = textureLod(given, where(), 0.0);
        return a.n > 0 ? textureLod(given, first.xy, 0.0) : first;
    }"""
    body = "r.v = textureLod(picture, where(), 0.0); if (u.n > 1) b.v = twice(picture);"
    code = optimised(glsl(f"{body} a.v = twice(picture);", before), passes)
    blocks = {i: b for f in code.module.functions for b in f.blocks for i in b.body}
    samples = code.all("ImageSampleExplicitLod")
    assert len(samples) >= 3
    assert all(blocks[sample] is blocks[code.defined[sample.args[0]]] for sample in samples)


@pytest.mark.parametrize("passes", ["common-subexpressions", "inline", None])
def test_a_nonuniform_sampled_image_stays_with_its_sample(passes):
    before = """layout(binding = 5) uniform texture2D images[];
    layout(binding = 6) uniform sampler how;
    vec2 where() { if (u.n > 0) return u.v.xy; return u.v.zw; }"""
    sample = "textureLod(nonuniformEXT(sampler2D(images[u.n], how)), {}, 0.0)"
    body = f"r.v = {sample.format('where()')}; if (a.n > 0) b.v = {sample.format('a.v.xy')};"
    code = optimised(glsl(body, before), passes)
    blocks = {i: b for f in code.module.functions for b in f.blocks for i in b.body}
    first, second = code.all("ImageSampleExplicitLod")
    for sample in first, second:
        copy = code.defined[sample.args[0]]
        assert "NonUniform" in code.decorations(copy)
        assert blocks[sample] is blocks[copy] is blocks[code.defined[copy.args[0]]]


@pytest.mark.parametrize(
    ("statement", "op", "stays"),
    [
        ("r.k[i] = int(u.x * u.y);", "FMul", False),
        ("r.k[i] = a.n;", "Load", False),
        ("if (u.x * u.y > 0.0) r.k[i] = 1;", "FOrdGreaterThan", False),
        ("if (u.x > 0.0) r.k[i] = 1;", "FOrdGreaterThan", True),
        ("b.k[i] = a.n;", "Load", True),
        ("r.k[i] = a.n; barrier(); a.k[i] = 0;", "Load", True),
        ("if (i > u.n) r.k[i] = 100 / u.n;", "SDiv", True),
        ("r.k[i] = subgroupAdd(u.n);", "GroupNonUniformIAdd", True),
    ],
)
def test_what_is_safe_is_hoisted(statement, op, stays):
    data = glsl(f"{WIDE} for (int i = 0; i < 8; i++) {{ {statement} }}")
    assert optimised(data, "to-ssa hoist-invariants").in_loop(op) == stays


def test_an_invariant_leaves_the_whole_nest():
    loops = "for (int i = 0; i < 8; i++) for (int j = 0; j < 8; j++) r.k[j] += i + int(u.x * u.y);"
    assert not optimised(glsl(WIDE + loops), "to-ssa hoist-invariants").in_loop("FMul")


def test_room_in_vector_registers_is_no_room_for_uniform_values():
    lanes = "{ vec4 p = vec4(gl_LocalInvocationIndex); mat4 q = outerProduct(p, p); r.v = q * p; }"
    loop = "for (int i = 0; i < 8; i++) { r.x += u.x * u.y; r.v = u.v * u.v.wzyx + u.v * i; }"
    shader = partial(glsl, before="layout(local_size_x = 64) in;")
    for start, stays in (lanes, True), (WIDE.replace("r.v, a.v, b.v", "u.v, u.v, u.v"), False):
        code = optimised(shader(start + loop), "to-ssa hoist-invariants")
        assert code.in_loop("FMul") == stays


def test_a_counter_keeps_its_own_step():
    code = optimised(glsl("int i = 0; for (; i + u.n < 99; i += u.n) r.k[0] = i; r.n = i;"))
    assert code.count("IAdd") == 2


def test_nothing_is_hoisted_that_would_raise_the_peak():
    loop = "for (int i = 0; i < 8; i++) { r.x += u.x * u.y; r.v = r.v * r.v.wzyx + r.v.yxwz; }"
    assert optimised(glsl(loop), "to-ssa hoist-invariants").in_loop("FMul")
    assert (
        optimised(glsl(loop), "to-ssa hoist-invariants").ops == optimised(glsl(loop), "to-ssa").ops
    )


def test_a_value_leaves_each_loop_through_a_phi():
    body = "int s; do { do { s = atomicAdd(a.n, 1); } while (s < 3); } while (a.n < 9); r.n = s;"
    code = optimised(glsl(body), "to-ssa lcssa")
    (outer,) = code.stored()
    inner = code.defined[outer.args[0]]
    assert [i.name for i in (outer, inner, code.defined[inner.args[0]])] == [
        "OpPhi",
        "OpPhi",
        "OpAtomicIAdd",
    ]


@pytest.mark.parametrize(
    ("loop", "budget", "stored"),
    [
        ("[[unroll]] for (int i = 0; i < 8; i += 2) r.k[i] = i;", 0, [0, 2, 4, 6]),
        ("for (int i = 0; i < 8; i++) r.k[i] = i;", 100, list(range(8))),
        ("for (int i = 0; i < 2; i++) r.k[i] = i;", 0, [0, 1]),
        ("int s = 0; for (int i = 0; i < 100; i++) s += i; r.n = s;", 0, [4950]),
        ("[[unroll]] for (int i = 0; i < 3; i++) { if (i == 1) continue; r.k[i] = i; }", 0, [0, 2]),
        ("int i = 5; [[unroll]] do { r.k[i] = i; } while (++i < 7);", 0, [5, 6]),
        (f"[[unroll]] for (int i = 0; i < 3; i++) {{ {SKIP_ONE} r.k[i] = i; }}", 0, [0, 2]),
        (f"int i = 0; [[unroll]] do {{ {SKIP_ONE} r.k[i] = i; }} while (++i < 3);", 0, [0, 2]),
        ("[[unroll]] for (int i = 0; i < 8; i++) { r.k[i] = i; barrier(); }", 0, [None]),
        ("for (int i = 0; i < 8; i++) r.k[i] = i;", 0, [None]),
        ("[[dont_unroll]] for (int i = 0; i < 2; i++) r.k[i] = i;", 100, [None]),
        ("[[unroll]] for (int i = 0; i < u.n; i++) r.k[i] = i;", 100, [None]),
    ],
)
def test_a_counted_loop_is_unrolled_if_it_asks_or_fits(loop, budget, stored):
    code = optimised(glsl(loop), unroll_budget=budget)
    assert code.stored_words() == stored
    assert code.count("LoopMerge") == (stored == [None])


@pytest.mark.parametrize(("bound", "tests"), [("u.n", 4), ("100", 1)])
def test_a_partly_unrolled_loop_keeps_the_tests_that_it_needs(bound, tests):
    data = glsl(f"for (int i = 0; i < {bound}; i++) r.k[i & 7] += i;")
    code = optimised(data, "to-ssa partial-unroll", unroll_factor=4)
    assert [code.count(op) for op in ("LoopMerge", "Store", "BranchConditional")] == [1, 4, tests]


@pytest.mark.parametrize(
    ("condition", "rest", "loops"),
    [("u.n > 0", "", 2), ("i > 0", "", 1), ("u.n > 0", "r.n += subgroupAdd(i);", 1)],
)
def test_an_invariant_branch_is_unswitched(condition, rest, loops):
    body = f"for (int i = 0; i < 8; i++) {{ if ({condition}) r.k[i] = 1; else r.k[i] = 2; {rest} }}"
    code = optimised(glsl(body), "unswitch")
    assert code.count("LoopMerge") == loops
    assert code.in_loop("SelectionMerge") == (loops == 1)


def test_a_chain_of_calls_is_copied_once():
    links = [f"float f{n + 1}(float x) {{ return f{n}(x + 1.0) * a.y; }}" for n in range(60)]
    data = glsl("r.x = f60(u.x);", "\n".join(["float f0(float x) { return x; }", *links]))
    code = optimised(data, "inline")
    assert (code.count("Function"), code.count("FMul")) == (1, 60)
    assert code.module.bound < 3 * int.from_bytes(data[12:16], "little")  # Each copy takes new ids.


def test_a_function_that_stays_has_its_own_calls_inlined():
    before = """
    float small(float x) { if (x > u.y) return x; return x + 1.0; }
    float large(float x) { for (int i = 0; i < int(small(x)); i++) x += sin(small(x) * a.k[i]);
                           return x * cos(x) + small(x) / u.v.x; }
    float outer(float x) { return large(small(x)); }"""
    code = optimised(glsl("r.x = outer(u.x) + large(u.y) + large(a.x);", before))
    assert (code.count("Function"), code.count("FunctionCall")) == (2, 3)


def test_a_sampled_image_with_two_users_stays_with_both():
    before = """layout(binding = 5) uniform texture2D image;
    layout(binding = 6) uniform sampler how;"""
    sample = "textureLod(sampler2D(image, how), u.v.xy, {})"
    body = f"for (int i = 0; i < 9; i++) r.v += {sample.format('0.0')} * {sample.format('i')};"
    code = optimised(glsl(body, before), "to-ssa")
    first, second = code.all("ImageSampleExplicitLod")
    second.args[0] = first.args[0]
    assert optimised(code.module.to_bytes(), "hoist-invariants").in_loop("SampledImage")
