"""The shaders in `unwritten/` give just the findings that their comments expect, in any form."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import shaderfacts

SHADERS = sorted(Path(__file__).with_name("unwritten").iterdir())
EXPECTED = {
    (path.name, number): (found[1], found[2].strip())
    for path in SHADERS
    for number, line in enumerate(path.read_text().splitlines(), 1)
    if (found := re.search(r"expect: (\S+)(.*)", line))
}
# These are run in GLSL alone. An optimiser drops most plain faults, and the others take long.
AS_GLSL = "plain.comp", "shading.frag", "kernels.comp"
VERDICTS = {at: check for at, (check, _) in EXPECTED.items() if at[0] not in AS_GLSL}
CHECKS = "unwritten-read,maybe-unwritten-read,unwritten-output"


def lint(inputs):
    return shaderfacts.lint(inputs, select=CHECKS, resources=shaderfacts.Resources(jobs=1))


def place(finding):
    return Path(finding["file"]).name, finding["line"]


def optimised(shader, passes):
    module = f"{shader.name}.spv"
    compile_ = ["glslangValidator", "--quiet", "-g", "--target-env", "vulkan1.2", shader]
    subprocess.run([*compile_, "-o", module], check=True)
    subprocess.run(["spirv-opt", passes, module, "-o", module], check=True)
    return module


def verdicts(passes):
    """With no variable to read, a finding may stand at a call, and have the use in a note."""
    found = lint([optimised(shader, passes) for shader in SHADERS if shader.name not in AS_GLSL])
    uses = ((f, [place(n) for n in f["notes"] if "used here" in n["message"]]) for f in found)
    return {(place(f) if place(f) in VERDICTS or not at else at[0]): f["check"] for f, at in uses}


def test_findings_are_those_expected():
    found = lint(SHADERS)
    assert sorted((place(f), f["check"]) for f in found) == sorted(
        (at, check) for at, (check, _) in EXPECTED.items()
    )
    for finding in found:
        assert EXPECTED[place(finding)][1] in finding["message"]


def test_ssa_form_gives_the_same_verdicts():
    assert verdicts("--ssa-rewrite") == VERDICTS


def test_faults_outlive_the_optimiser_and_none_is_added():
    expected = dict(VERDICTS)
    # Inlining leaves no trace of a struct that was returned, nor of an `out` argument.
    lines = (SHADERS[0].parent / "calls.comp").read_text().splitlines()
    returned, used = (
        next(("calls.comp", n) for n, line in enumerate(lines, 1) if text in line)
        for text in ("`hit.t`", "traceCarelessly(given")
    )
    expected[used] = expected.pop(returned)
    expected |= {at: "maybe-unwritten-read" for at in EXPECTED if "byHelper" in EXPECTED[at][1]}
    assert verdicts("-O") == expected


def test_notes_lead_from_the_read_to_its_cause():
    Path("a.frag").write_text(
        """#version 450
        layout(location = 0) in float x;
        layout(location = 0) out float y;
        bool root(float of, out float t) {
            if (of < 0.0)
                return false;
            t = sqrt(of);
            return true;
        }
        float twice(float t) { return t * 2.0; }
        void main() {
            float t;
            root(x, t);
            y = twice(t);
        }"""
    )
    (finding,) = lint("a.frag")
    notes = {(note["line"], note["message"]) for note in finding["notes"]}
    assert finding["line"] == 14
    assert {(6, "this return leaves it unwritten"), (10, "it is used here")} <= notes


STAGE = """\
struct Out { float4 place : SV_Position; float2 uv : TEXCOORD0; float3 tint : COLOR0; };
bool root(float x, out float t) {
    if (x < 0) return false;
    t = sqrt(x);
    return true;
}
Out main(float4 p : POSITION) {
    Out o;
    float tested, untested;
    float3 v;
    o.uv = 0;
    if (root(p.x, tested)) o.uv.x = tested;
    root(p.y, untested);
    o.uv.y = untested * 2;
    v.xy = p.xy;
    o.place = p * length(v);
    return o;
}
"""


@pytest.mark.parametrize("suffix", ["hlsl", "slang"])
def test_other_languages_give_the_same_verdicts(suffix):
    if suffix == "slang" and not shutil.which("slangc"):
        pytest.skip("`make test` installs slangc")
    Path(f"a.vert.{suffix}").write_text(STAGE)
    found = {finding["check"]: finding for finding in lint(f"a.vert.{suffix}")}
    assert (found["maybe-unwritten-read"]["line"], found["unwritten-read"]["line"]) == (14, 16)
    assert "tint" in found["unwritten-output"]["message"]
