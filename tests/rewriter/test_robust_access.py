"""An access through a descriptor may be out of bounds, or the descriptor null."""

import pytest
from rewriter.rewriting import glsl, optimised
from rewriter.valid_programs import optimised_file
from shader_tools import assemble, assembly

OTHERS = """#extension GL_EXT_buffer_reference : enable
layout(buffer_reference) buffer Far { int n; ivec2 pair; };
layout(push_constant) uniform P { Far far; vec4 v; } p;
layout(binding = 4) buffer Pairs { ivec2 one; ivec2 many[4]; } pairs;
shared ivec2 s;"""


def test_a_load_from_a_null_descriptor_stays(cli):
    assert optimised_file(cli, "null_descriptor.comp").count("Load") == 1


def test_narrow_accesses_stay_beside_wide_ones(cli):
    code = optimised_file(cli, "partial_oob.comp")
    assert (code.count("Load"), code.count("Store")) == (2, 4)


@pytest.mark.parametrize(
    ("body", "loads"),
    [
        ("if (u.n > 0) a.n = 1; else a.n = 2; r.n = a.n;", 2),
        ("r.v = u.v; r.x = u.v.y;", 2),
        # No bounds are checked here.
        ("r.v = p.v; r.x = p.v.y;", 1),
        ("Far far = p.far; far.n = 1; r.n = far.n;", 1),
    ],
)
def test_what_is_forwarded(body, loads):
    assert optimised(glsl(body, OTHERS)).count("Load") == loads


@pytest.mark.parametrize("passes", [None, "dead-writes"])
@pytest.mark.parametrize(
    ("body", "stays"),
    [
        ("pairs.one.x = 7; pairs.one = ivec2(2);", True),
        ("pairs.many[u.n].y = 7; pairs.many[u.n] = ivec2(2);", True),
        ("pairs.one.x = 7; fill();", True),
        ("pairs.one.x = 7; if (u.n > 0) pairs.one.x = 1; else fill();", True),
        ("pairs.many[1].x = 7; pairs.many[1].x = 2;", False),
        ("s.x = 7; s = ivec2(2); barrier(); r.n = s.x;", False),
    ],
)
def test_a_narrow_store_is_not_dropped_for_a_wide_one(body, stays, passes):
    data = glsl(body, OTHERS + "void fill() { pairs.one = ivec2(2); }")
    assert (7 in optimised(data, passes).stored_words()) == stays


def test_a_uniform_that_is_declared_aliased_may_change():
    text = assembly(
        """%seen = OpAccessChain %uniform_int %view %c0
        %old = OpLoad %int %seen
        OpStore %in %old
        %new = OpLoad %int %seen
        OpStore %out %new""",
        decorations="""OpDecorate %View Block
        OpMemberDecorate %View 0 Offset 0
        OpDecorate %view DescriptorSet 0
        OpDecorate %view Binding 1
        OpDecorate %view Aliased
        OpDecorate %data Aliased""",
        declarations="""%View = OpTypeStruct %int
        %uniform_view = OpTypePointer Uniform %View
        %uniform_int = OpTypePointer Uniform %int
        %view = OpVariable %uniform_view Uniform""",
    )
    assert len(set(optimised(assemble(text)).stored())) == 2
