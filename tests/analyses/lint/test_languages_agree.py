"""The same shaders give the same findings as GLSL, as HLSL and as Slang."""

import re
import shutil
from pathlib import Path

import pytest

from shaderfacts import Flags, Resources, lint

FOLDER = Path(__file__).with_name("languages")
FILES = {"glsl": ("*.comp", "*.frag"), "hlsl": ("*.hlsl",), "slang": ("*.hlsl",)}


def files(language):
    return sorted(path for pattern in FILES[language] for path in FOLDER.glob(pattern))


def expected(language):
    return {
        (str(path), number, found[1]): found[2].strip()
        for path in files(language)
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if (found := re.search(r"expect: (\S+)(.*)", line))
    }


@pytest.mark.parametrize("language", FILES)
def test_the_findings_are_those_of_glsl(language):
    if language == "slang" and not shutil.which("slangc"):
        pytest.skip("`make test` installs slangc")
    words = expected(language)
    assert [check for *_, check in words] == [check for *_, check in expected("glsl")]
    if language == "slang":  # It deletes such a loop, even when told not to optimise.
        words = {at: words[at] for at in words if at[2] != "loop-never-runs"}
    found = lint(files(language), flags=Flags(language=language), resources=Resources(jobs=1))
    places = [(each["file"], each["line"], each["check"]) for each in found]
    assert sorted(places) == sorted(words)
    messages = {at: each["message"] for at, each in zip(places, found, strict=True)}
    assert [at for at in words if words[at] not in messages[at]] == []


@pytest.mark.skipif(not shutil.which("slangc"), reason="`make test` installs slangc")
def test_a_payload_that_slang_copies_from_ray_to_ray_is_no_dead_write():
    trace = "TraceRay(scene, 0, 255, 0, 0, 0, ray, hit);"
    source = f"""
        RaytracingAccelerationStructure scene; RWStructuredBuffer<float> result;
        struct Hit {{ float distance; }};
        [shader("raygeneration")] void main() {{
            RayDesc ray = {{ float3(0), 0, float3(1), 1 }}; Hit hit = {{ 0 }};
            {trace} {trace}
            result[0] = hit.distance;
        }}"""
    assert lint({"a.slang": source}) == []


@pytest.mark.skipif(not shutil.which("slangc"), reason="`make test` installs slangc")
@pytest.mark.parametrize("language", ["hlsl", "slang"])
def test_only_the_authors_slips_are_dead_writes(language):
    path = FOLDER.with_name("shaders") / "spared_writes.hlsl"
    lines = enumerate(path.read_text().splitlines(), 1)
    found = lint(path, flags=Flags(language=language), resources=Resources(jobs=1))
    assert [each["line"] for each in found] == [n for n, line in lines if "expect:" in line]


@pytest.mark.skipif(not shutil.which("slangc"), reason="`make test` installs slangc")
def test_a_finding_within_a_conditional_expression_has_its_line():
    source = """Texture2D image; SamplerState nearest;
        [shader("fragment")] float4 main(float2 uv : TEXCOORD0) : SV_Target {
            return uv.x > 0.5 ? image.Sample(nearest, uv) : 0;
        }"""
    (found,) = lint({"a.slang": source})
    assert (found["check"], found["line"]) == ("divergent-derivative", 3)
