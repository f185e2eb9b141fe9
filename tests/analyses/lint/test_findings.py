"""Each check finds what the comments in `shaders/` expect, and nothing else."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from shader_tools import CASES, assemble, assembly

SHADERS = Path(__file__).with_name("shaders")
EVERY_CHECK = (
    "dead-write,dead-initializer,invariant-work,"
    "loop-never-runs,loop-never-ends,index-out-of-bounds,undefined-math,"
    "divergent-barrier,divergent-derivative,missing-nonuniform"
)


def findings(cli, *arguments):
    return json.loads(cli("lint", *arguments, "--format", "json", "-j", "1").out)


def expectations(folder):
    return {
        (str(path), number, found[1]): found[2].strip()
        for path in folder.iterdir()
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if (found := re.search(r"expect: (\S+)(.*)", line))
    }


def test_findings_are_those_expected(cli):
    expected = expectations(SHADERS)
    found = findings(cli, SHADERS, "--select", EVERY_CHECK)
    assert sorted((f["file"], f["line"], f["check"]) for f in found) == sorted(expected)
    for finding in found:
        assert expected[finding["file"], finding["line"], finding["check"]] in finding["message"]
    assert {finding["check"] for finding in found} == set(EVERY_CHECK.split(","))


def test_labelled_cases_give_their_dead_writes_and_no_temporary(cli):
    cases = [
        str(path) for name in ("ca*", "*_out*", "out*", "*.spvasm") for path in CASES.glob(name)
    ]
    found = findings(cli, *cases, "--select", "dead-write")
    dead = [at for at in expectations(CASES) if at[0] in cases and at[2] == "dead-write"]
    assert sorted((f["file"], f["line"], f["check"]) for f in found) == sorted(dead)


@pytest.mark.parametrize("name", ["indices.comp", "loop_lengths.comp"])
def test_loops_in_ssa_form_give_the_same_findings(cli, name):
    compile_ = ["glslangValidator", "-V", "-g", SHADERS / name, "-o", "raw.spv"]
    subprocess.run(compile_, check=True, capture_output=True)
    subprocess.run(["spirv-opt", "--ssa-rewrite", "raw.spv", "-o", "ssa.spv"], check=True)
    found = findings(cli, "ssa.spv", "--ignore", "dead-write")
    expected = [place[1:] for place in expectations(SHADERS) if place[0].endswith(name)]
    assert sorted((finding["line"], finding["check"]) for finding in found) == expected


@pytest.mark.parametrize(("stored_again", "count"), [("%c1", 1), ("%sum", 0)])
def test_a_store_whose_value_was_forwarded_is_not_reported(cli, stored_again, count):
    body = f"%sum = OpIAdd %int %input %c1\nOpStore %x %sum\nOpStore %out {stored_again}"
    text = assembly(body, variables="%x = OpVariable %local_int Function")
    Path("a.spv").write_bytes(assemble(text))
    assert len(findings(cli, "a.spv")) == count


OUT_ARGUMENTS = """\
Texture2D<float4> map;
void both(float x, out float one, out float other) { one = x; other = x * 2; }
float4 main(float2 uv : TEXCOORD0, uint id : SV_SampleIndex) : SV_TARGET {
    float shade = uv.x * 2;
    shade = uv.y;
    float spare = shade + 1;
    float one, other, sine, cosine, width, height;
    both(shade, one, other);
    sincos(one, sine, cosine);
    map.GetDimensions(width, height);
    float4 colour = float4(0, 0, 0, 1);
    colour.xy = uv * width;
    if (uv.x > 0.5) colour.z = sine;
    return colour;
}
"""


@pytest.mark.parametrize("suffix", ["hlsl", "slang"])
def test_neither_out_arguments_nor_copies_for_a_debugger_are_dead_writes(cli, suffix):
    if suffix == "slang" and not shutil.which("slangc"):
        pytest.skip("`make test` installs slangc")
    Path(f"a.frag.{suffix}").write_text(OUT_ARGUMENTS)
    found = findings(cli, f"a.frag.{suffix}", "--select", "dead-write")
    assert [(f["line"], f["message"].split("`")[1]) for f in found] == [(4, "shade"), (6, "spare")]
