"""Known answers for forward-loads and dead-writes."""

import pytest
from rewriter.rewriting import glsl, optimised

SHARED = "shared int s[8]; shared vec4 v; layout(binding = 4) coherent buffer C { int n; } c;"


@pytest.mark.parametrize(
    ("body", "loads"),
    [
        ("s[2] = 1; s[3] = 2; r.n = s[2];", 0),
        ("r.n = a.n; r.k[0] = a.n;", 1),
        ("r.v = v; r.x = v.y;", 1),
        ("s[0] = 1; if (gl_LocalInvocationIndex > 0) r.n = s[0];", 1),
        ("int old = a.n; r.n = 2; r.k[0] = a.n;", 1),
        ("if (gl_LocalInvocationIndex > 0) s[0] = 1; else s[0] = 2; r.n = s[0];", 1),
        ("s[gl_LocalInvocationIndex] = 1; r.n = s[gl_LocalInvocationIndex];", 1),
        # Something may have changed it.
        ("b.n = a.n; r.n = a.n;", 2),
        ("s[0] = 1; s[gl_LocalInvocationIndex] = 2; r.n = s[0];", 2),
        ("if (gl_LocalInvocationIndex > 0) s[0] = 1; r.n = s[0];", 2),
        ("s[2] = 1; barrier(); r.n = s[2];", 1),
        ("s[0] = 1; atomicAdd(s[0], 1); r.n = s[0];", 1),
        ("c.n = 1; r.n = c.n; r.k[0] = c.n;", 2),
        ("r.n = a.n; do { r.n = a.n; } while (atomicAdd(b.n, 1) > 0);", 2),
    ],
)
def test_loads_are_forwarded_where_nothing_comes_between(body, loads):
    assert optimised(glsl(body, SHARED), "forward-loads").count("Load") == loads


def test_a_helper_invocation_does_not_see_its_own_buffer_store():
    before = """#extension GL_EXT_buffer_reference : enable
    layout(buffer_reference) buffer Far { float x; };
    layout(push_constant) uniform P { Far far; } p;
    layout(location = 0) out float colour;"""
    code = optimised(glsl("Far far = p.far; far.x = 1.0; colour = dFdx(far.x);", before, "frag"))
    assert code.count("Load") == 2


def test_an_output_is_forwarded_and_its_first_store_then_dies():
    before = "layout(location = 0) out float colour;"
    code = optimised(glsl("colour = u.x; colour += u.y;", before, "frag"))
    assert (code.count("Load"), code.count("Store")) == (2, 1)


def test_dead_writes_alone_removes_nothing_else():
    data = glsl("a.n = 1; if (u.n > 0) a.n = 2; else a.n = 3;")
    before, after = optimised(data, ""), optimised(data, "dead-writes")
    assert after.stored_words() == [2, 3]
    assert len(after.ops) == len(before.ops) - 1


def test_a_table_of_constants_needs_no_store():
    code = optimised(glsl("const int table[3] = {5, 7, 9}; r.n = table[u.n];"))
    assert code.count("Store") == 1


@pytest.mark.parametrize(("change", "variables"), [("", 0), ("copy[u.n] = 1.0;", 1)])
def test_a_copy_of_an_input_array_is_read_from_the_input(change, variables):
    before = "layout(location = 0) in float given[4]; layout(location = 0) out float colour;"
    data = glsl(f"float copy[4] = given; {change} colour = copy[a.n];", before, "frag")
    assert optimised(data).count("Variable") == variables
