"""Which outputs `optimize` removes, by what spirv-dis shows of its results."""

import re
import subprocess
from pathlib import Path

import pytest
from stage_shaders import declaring, write

from shaderfacts.ir_export.spirv import tools

VERTEX = """@0 in vec4 p; @0 out vec4 used; @1 out vec4 declared; @2 out vec4 lone; |
    gl_Position = p; used = p; declared = sin(p); lone = cos(p);"""
FRAGMENT = "@0 in vec4 used; @1 in vec4 declared; | colour = used;"
ALL = {"used", "declared", "lone", "Sin", "Cos"}


def words(name):
    """The names that a result declares, and its extended instructions."""
    data = Path(f"out/{name.removesuffix('.spv')}.spv").read_bytes()
    assert tools.validate(data) is None
    text = subprocess.run(["spirv-dis", "-"], input=data, capture_output=True).stdout.decode()
    return set(re.findall(r'(?:OpName %\w+ "|OpExtInst %\w+ %\w+ )(\w+)', text))


@pytest.fixture
def optimize(cli):
    def run(*arguments):
        ran = cli("optimize", *arguments, "-o", "out/", "-j", "1")
        assert ran.status == 0, ran.err
        return ran

    return run


def test_unread_outputs_go_with_their_work_and_their_inputs(optimize):
    write({"a.vert": VERTEX, "b.frag": FRAGMENT})
    optimize("--pipeline", "b.frag", "a.vert")
    assert words("a.vert") & ALL == words("b.frag") & ALL == {"used"}


def test_a_guess_changes_nothing(optimize):
    write({"a.vert": VERTEX, "a.frag": FRAGMENT})
    optimize(".")
    assert words("a.vert") >= ALL


def test_an_input_that_is_not_rewritten_keeps_its_output_declared(optimize):
    write({"a.vert": VERTEX, "b.frag": FRAGMENT, "shaderfacts.toml": declaring("a.vert b.frag")})
    optimize("a.vert")
    assert words("a.vert") & ALL == {"used", "declared"}
    assert not Path("out/b.frag.spv").exists()


@pytest.mark.parametrize(
    "project",
    [
        declaring("a.vert c.frag"),
        declaring("a.vert gone.frag"),
        '[[shaders]]\nfiles = ["b.frag"]\ndefines = { A = ["0", "1"] }\n',
    ],
)
def test_a_stage_with_several_partners_keeps_its_outputs(optimize, project):
    write({"a.vert": VERTEX, "b.frag": FRAGMENT, "c.frag": "", "shaderfacts.toml": project})
    optimize("--pipeline", "a.vert", "b.frag")
    assert words("a.vert") >= ALL


@pytest.mark.parametrize(
    "inputs",
    ["@0 flat in int used;", "layout(constant_id = 0) const int N = 1; @0 in vec4 used[N];"],
)
def test_a_stage_that_may_not_fit_keeps_its_outputs(optimize, inputs):
    write({"a.vert": VERTEX, "b.frag": inputs})
    assert "a.vert: warning: its outputs stay" in optimize("--pipeline", "a.vert", "b.frag").err
    assert words("a.vert") >= ALL


def test_a_read_under_a_constant_counts_until_that_is_fixed(optimize):
    reader = FRAGMENT + "if (ON) colour += interpolateAtCentroid(declared);"
    write({"a.vert": VERTEX, "b.frag": f"layout(constant_id = 0) const bool ON = false; {reader}"})
    optimize("--pipeline", "a.vert", "b.frag")
    assert words("a.vert") & ALL == {"used", "declared", "Sin"}
    optimize("--pipeline", "a.vert", "b.frag", "--specialize", "ON=false")
    assert words("a.vert") & ALL == {"used"}


def test_what_has_another_purpose_stays(optimize):
    vertex = """@0 in vec4 p; layout(location = 0, xfb_offset = 0) out vec4 captured;
        @4 out vec4 read_back[2]; @2 out vec4 per_sample; @3 out vec4 lone;
        layout(binding = 0) buffer Log { int count; }; |
        captured = sin(p); read_back[0] = read_back[1] = cos(p); per_sample = tan(p);
        gl_Position = read_back[gl_VertexIndex]; gl_PointSize = exp(p.x);
        lone = vec4(atomicAdd(count, int(sqrt(p.x))));"""
    write({"a.vert": vertex, "b.frag": "@2 sample in vec4 per_sample;"})
    optimize("--pipeline", "a.vert", "b.frag")
    assert words("a.vert") >= {"captured", "Sin", "read_back", "Cos", "per_sample", "Exp", "Sqrt"}
    assert not words("a.vert") & {"Tan", "lone"}
    assert "per_sample" in words("b.frag")


def test_mesh_outputs_go(optimize):
    mesh = """@0 out vec4 used[]; @1 perprimitiveEXT out vec4 lone[]; |
        SetMeshOutputsEXT(1, 1); used[0] = vec4(1); lone[0] = cos(vec4(gl_WorkGroupID.x));"""
    write({"a.mesh": mesh, "b.frag": "@0 in vec4 used; | colour = used;"})
    optimize("--pipeline", "a.mesh", "b.frag")
    assert words("a.mesh") & ALL == {"used"}


def test_the_stages_of_one_module_are_linked_only_when_asked(optimize):
    write({"a.vert": VERTEX, "b.frag": FRAGMENT})
    optimize("a.vert", "b.frag")
    subprocess.run(["spirv-link", "out/a.vert.spv", "out/b.frag.spv", "-o", "both.spv"], check=True)
    optimize("both.spv")
    assert words("both") >= ALL
    optimize("--pipeline", "both.spv")
    assert words("both") & ALL - {"declared"} == {"used"}  # spirv-link unlists that input.


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ("a.vert", "it needs two graphics stages or more"),
        ("a.vert b.frag c.frag", "it has two fragment stages, b.frag and c.frag"),
        ("a.vert d.tesc b.frag", "none for evaluation"),
    ],
)
def test_what_is_no_pipeline_is_refused(cli, inputs, cause):
    write(dict.fromkeys(inputs.split(), ""))
    ran = cli("optimize", "--pipeline", *inputs.split(), "-o", "out/", "-j", "1")
    assert (ran.status, cause in ran.err, Path("out").exists()) == (2, True, False)
