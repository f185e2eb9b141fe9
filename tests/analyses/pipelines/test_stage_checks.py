"""`stage-mismatch` and `unused-output`, and which stages are paired."""

import json
from contextlib import chdir
from pathlib import Path

import pytest
from stage_shaders import declaring, write

import shaderfacts

BOTH = "stage-mismatch,unused-output"
VEC2_OUT = "@0 out vec2 a; | a = vec2(1);"
VEC4_IN = "@0 in vec4 a; | colour = a;"
BLOCK = "layout(binding = 0) uniform U { float x; float y; } u; | gl_Position = vec4(u.y);"
SAMPLER = "layout(binding = 0) uniform sampler2D s; | gl_Position = textureLod(s, vec2(0), 0);"

# The stages of each folder, and a part of each message that it should give.
CASES = {
    "missing": ({"a.vert": "", "a.frag": "@1 in vec2 b;"}, ["location 1 is `vec2 b`, but a.vert"]),
    "shorter": ({"a.vert": VEC2_OUT, "a.frag": VEC4_IN}, ["`vec4 a`, but a.vert gives `vec2 a`"]),
    "longer": ({"a.vert": VEC2_OUT, "a.frag": "@0 flat in float b; | colour.x = b;"}, []),
    "signedness": ({"a.vert": "@0 out int a;", "a.frag": "@0 flat in uint a;"}, ["`int a`"]),
    "width": ({"a.vert": "@0 out vec2 a;", "a.frag": "@0 flat in double a;"}, ["`double a`"]),
    "components": (
        {
            "a.vert": "@0 out float a; layout(location = 0, component = 2) out float c;",
            "a.frag": "@0 in float a; layout(location = 0, component = 1) in float b;",
        },
        ["location 0, component 1 is `float b`, but a.vert has no output"],
    ),
    "spans": (
        {"a.vert": "@0 out mat2 m; @2 out vec2 a[2];", "a.frag": "@0 in mat2 m; @2 in vec2 a[3];"},
        ["`vec2[3] a`, but a.vert gives `vec2[2] a`"],
    ),
    "members": (
        {
            "a.vert": "@0 out B { vec2 p; vec2 q; } b; | b.p = b.q = vec2(gl_VertexIndex);",
            "a.frag": "@0 in B { vec2 p; vec2 q; } b; | colour.xy = b.q;",
        },
        ["a.frag never reads the output `vec2 p`"],
    ),
    "between": (
        {
            "a.vert": VEC2_OUT,
            "a.geom": "@0 in vec2 a[]; @0 out vec4 b; | b = a[0].xyxy; EmitVertex();",
            "a.frag": VEC4_IN,
        },
        [],
    ),
    "patch": (
        {
            "a.tesc": "@0 out float a[]; @1 patch out float b;",
            "a.tese": "@0 patch in float a; @1 patch in float b;",
        },
        ["`float a` for each patch, but a.tesc gives `float a` for each vertex"],
    ),
    "mesh": (
        {
            "a.mesh": "@0 out vec4 a[]; @1 perprimitiveEXT out vec4 b[];",
            "a.frag": "@0 in vec4 a; @1 in vec4 b;",
        },
        ["a.mesh gives `vec4 b` for each primitive"],
    ),
    "barycentric": (
        {"a.vert": VEC2_OUT, "a.frag": "@0 pervertexEXT in vec2 a[]; | colour.xy = a[2];"},
        [],
    ),
    "kinds": (
        {"a.vert": BLOCK, "a.frag": SAMPLER.replace("gl_Position", "colour")},
        ["binding 0 of set 0 is the combined_image_sampler `s` here, but the uniform_buffer `u`"],
    ),
    "unused_binding": ({"a.vert": BLOCK, "a.frag": SAMPLER.partition("|")[0]}, []),
    "texture_of_combined": (
        {
            "a.vert": SAMPLER,
            "a.frag": "layout(binding = 0) uniform texture2D t; layout(binding = 0) uniform"
            " sampler s; | colour = texture(sampler2D(t, s), vec2(0));",
        },
        [],
    ),
    "shapes": (
        {
            "a.vert": SAMPLER,
            "a.frag": "layout(binding = 0) uniform samplerCube s; | colour = texture(s, vec3(1));",
        },
        ["the samplerCube `s` here, but the sampler2D `s`"],
    ),
    "offsets": (
        {"a.vert": BLOCK, "a.frag": "layout(binding = 0) uniform U { float y; }; | colour.x = y;"},
        ["`y` is at byte 0 here, but at byte 4 in a.vert"],
    ),
    "prefix": (
        {"a.vert": BLOCK, "a.frag": "layout(binding = 0) uniform U { float x; }; | colour.x = x;"},
        [],
    ),
    "by_name": (
        {
            "a.vert": "@0 in vec4 p; out vec2 a; out vec4 b; uniform float x; | a.x = b.x = x;",
            "a.frag": "in vec4 b; uniform sampler2D s; | colour = texture(s, b.xy);",
        },
        [],
    ),
    "other_stem": ({"a.vert": VEC2_OUT, "b.frag": VEC4_IN}, []),
    "stray_between": (
        {"a.vert": VEC2_OUT, "b.geom": "@0 in vec2 a[]; @0 out vec4 b;", "a.frag": VEC4_IN},
        [],
    ),
    "silenced": (
        {"a.vert": VEC2_OUT, "a.frag": f"{VEC4_IN} // shaderfacts: ignore[stage-mismatch]"},
        [],
    ),
}


@pytest.fixture(scope="module")
def messages(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("stages")):
        for case, (files, _) in CASES.items():
            write({f"{case}/{name}": text for name, text in files.items()})
        found = shaderfacts.lint(".", select=BOTH, resources=shaderfacts.Resources(jobs=1))
    assert [one["message"] for one in found if one["check"] == "bad-input"] == []
    return [(Path(one["module"]).parent.name, one["message"]) for one in found]


@pytest.mark.parametrize("case", CASES)
def test_findings(messages, case):
    found, expected = [message for folder, message in messages if folder == case], CASES[case][1]
    assert len(found) == len(expected), found
    assert all(part in message for part, message in zip(expected, found, strict=True)), found


def lint(cli, *arguments):
    ran = cli("lint", *arguments, "--format", "json", "-j", "1")
    return [(Path(one["file"]).name, one["check"]) for one in json.loads(ran.out)]


def test_a_declared_partner_is_compiled_and_takes_the_place_of_a_guess(cli):
    write({"a.vert": VEC2_OUT, "a.frag": VEC4_IN, "lit.frag": VEC4_IN})
    write({"shaderfacts.toml": declaring("lit.frag a.vert")})
    assert lint(cli, ".") == lint(cli, "a.vert") == [("lit.frag", "stage-mismatch")]


def test_an_output_is_unused_only_if_no_partner_reads_it_and_only_when_asked(cli):
    vertex = "@0 out vec4 a; @1 out vec4 b; | a = vec4(1);\nb = vec4(2);"
    write({"a.vert": vertex, "lit.frag": VEC4_IN, "dark.frag": "| colour = vec4(0);"})
    write({"shaderfacts.toml": declaring("a.vert lit.frag", "a.vert dark.frag")})
    assert lint(cli, ".") == []
    assert lint(cli, ".", "--select", BOTH) == [("a.vert", "unused-output")]


def test_no_guess_passes_over_a_stage_that_is_left_out_or_fails(cli):
    write({"a.vert": VEC2_OUT, "a.geom": "broken", "a.frag": VEC4_IN})
    assert lint(cli, "a.vert", "a.frag") == []
    assert "stage-mismatch" not in cli("lint", ".", "-j", "1").out


def test_a_comment_is_stale_only_beside_the_partner(cli):
    write(CASES["silenced"][0] | {"a.vert": "@0 out vec4 a; | a = vec4(1);"})
    assert lint(cli, "a.frag", "--stale-ignores") == []
    assert lint(cli, ".", "--stale-ignores") == [("a.frag", "stale-ignore")]


def test_sqlite_agrees(cli):
    write({f"{c}/{name}": text for c in ("members", "kinds") for name, text in CASES[c][0].items()})
    found = lint(cli, ".", "--select", BOTH, "--engine", "sqlite")
    assert found == [("a.frag", "stage-mismatch"), ("a.vert", "unused-output")]


def test_variants_pair_with_their_like(cli):
    write({"a.vert": "@0 out T a; | a = T(1);", "a.frag": "@0 flat in T a; | colour = vec4(a);"})
    project = '[[shaders]]\nfiles = ["a.*"]\ndefines = { T = ["int", "float"] }\n'
    write({"shaderfacts.toml": project})
    assert lint(cli, ".") == []
    write({"a.vert": "@0 out int a; | a = 1;"})
    assert "(in a.frag[T=float])" in cli("lint", ".", "-j", "1").out


def test_the_entry_points_of_one_file_are_paired(cli):
    Path("a.hlsl").write_text(
        '[shader("vertex")] float4 vs(out float2 uv : UV) : SV_Position { uv = 1; return 0; }\n'
        '[shader("pixel")] float4 ps(float4 uv : UV) : SV_Target { return uv; }\n'
    )
    assert lint(cli, "a.hlsl", "--select", BOTH) == [("a.hlsl", "stage-mismatch")]


@pytest.mark.parametrize(
    ("stages", "cause"),
    [
        ("a.vert b.vert a.frag", "it has two vertex stages, a.vert and b.vert"),
        ("a.vert gone.frag", "gone.frag: cannot read it"),
        ("a.vert a.frag#other", "a.frag#other is no graphics stage"),
    ],
)
def test_an_unfit_declaration_fails(cli, stages, cause):
    write({"a.vert": "", "b.vert": "", "a.frag": "", "shaderfacts.toml": declaring(stages)})
    ran = cli("lint", "a.vert", "-j", "1")
    assert ran.status == 1
    assert cause in ran.err


def test_no_guess_where_the_name_is_a_topic_or_glslang_misreads_the_interface(cli):
    write({"a.vert": "@0 out vec4 a; | a = vec4(1);", "a.mesh": "@1 out vec4 a[];"})
    write({"a.frag": VEC4_IN})
    Path("b.vert.hlsl").write_text(
        "struct Push { float4 at; }; [[vk::push_constant]] Push push;\n"
        "[[vk::binding(1)]] cbuffer Other { float4 more; };\n"
        "float4 main([[vk::location(0)]] out float2 uv : UV) : SV_Position {\n"
        "    uv = 0; return push.at + more; }\n"
    )
    Path("b.frag.hlsl").write_text(
        "[[vk::binding(0)]] Texture2D image;\n"
        "float4 main([[vk::location(0)]] float2 uv : UV, uint rate : SV_ShadingRate)\n"
        "    : SV_Target { return image.Load(int3(uv, rate)); }\n"
    )
    assert lint(cli, ".") == []
