"""HLSL and Slang beside GLSL: entry points, compilers, and what they say."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest
from collection import SOURCE, ask, spirv, write

from shaderfacts import BadInput, Flags, Resources, analyze, lint
from shaderfacts.analyses.sources.reading import read_source
from shaderfacts.analyses.sources.search import find_inputs
from shaderfacts.ir_export.spirv.targets import parse_target

ONE_JOB = Resources(jobs=1)
needs_slang = pytest.mark.skipif(not shutil.which("slangc"), reason="`make test` installs slangc")
KERNEL = '[shader("compute")] [numthreads(1, 1, 1)]\nvoid run() {}\n'
STAGES = """\
#include "inc/twice.hlsli"
#include "inc/twice.hlsli"
[shader("vertex")]
float4 vertexMain(float4 p : POSITION) : SV_Position { return p * twice(p.x); }
[shader("pixel")]
float4 pixelMain(float4 p : SV_Position) : SV_Target { return p; }
#ifdef SHADOW
[shader("pixel")] float4 shadowMain() : SV_Target { return 0; }
#endif
"""
TWICE = """\
#pragma once
float twice(float x) {
    float pair[2];
    pair[0] = 0.5;
    pair[0] = x;
    pair[1] = x;
    return pair[0] + pair[int(x) & 1];
}
"""


def entries(name, text, **flags):
    (file,) = find_inputs([write(Path(name), text)], flags := Flags(**flags))
    return [tuple(build.entry) for build in read_source(file, flags).builds]


def only_on_path(monkeypatch, **programs):
    os.mkdir("bin")
    for name, path in programs.items():
        os.symlink(path, f"bin/{name}")
    monkeypatch.setenv("PATH", os.path.abspath("bin"))


@pytest.mark.parametrize(
    ("name", "text", "flags", "expected"),
    [
        ("a.vert.hlsl", "float4 main() {}", {}, [("main", "vert")]),
        ("A.PS.HLSL", "float4 main() {}", {}, [("main", "frag")]),
        ("a.hlsl", "float4 main() {}", {"stage": "Pixel"}, [("main", "frag")]),
        ("a.hlsl", "float4 VS() {} float4 PS() {}", {"entries": ("PS:frag",)}, [("PS", "frag")]),
        (
            "a.hlsl",
            "[numthreads(N[0], 1, 1)]\n#if A\n[Root(R)]\n#endif\nvoid k() {}",
            {},
            [("k", "comp")],
        ),
        ("a.mesh.hlsl", "[numthreads(1, 1, 1)] void main() {}", {}, [("main", "mesh")]),
        ("a.slang", '[numthreads(1, 1, 1)] [shader("mesh")] void m() {}', {}, [("m", "mesh")]),
        ("a.slang", '[[shader("miss")]] Pair<A, B> m<T : I>() {}', {}, [("m", "rmiss")]),
        ("a.slang", f'// [shader("miss")] void m() {{}}\n{KERNEL}', {}, [("run", "comp")]),
        ("a.slang", STAGES, {"stage": "vert"}, [("vertexMain", "vert")]),
        ("a.slang", STAGES, {"entries": ("pixelMain",)}, [("pixelMain", "frag")]),
        ("a.glsl", "#pragma shader_stage(tesseval)\nvoid main() {}", {}, [("main", "tese")]),
        ("a.txt", "void main() {}", {"stage": "geom"}, [("main", "geom")]),
    ],
)
def test_the_stage_and_entry_point_are_found(name, text, flags, expected):
    assert entries(name, text, **flags) == expected


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("float4 main() {}", {}, "stage is not known.*--stage"),
        (KERNEL, {"entries": ("rum",)}, "no function `rum`"),
        (KERNEL.replace("compute", "compte"), {}, "did you mean `compute`"),
    ],
)
def test_an_entry_point_that_is_in_doubt_is_refused(text, flags, message):
    with pytest.raises(BadInput, match=message):
        entries("a.hlsl", text, **flags)


def test_a_search_passes_over_headers():
    files = {
        "kernel.hlsli": KERNEL,
        "wrapper.hlsl": '#include "kernel.hlsli"\n',
        "library.hlsl": TWICE,
        "module.slang": "import other;\n" + TWICE,
        "other.slang": KERNEL,
        "types.comp": "struct S { int a; };",
        "user.comp": SOURCE + '#include "types.comp"\n',
        "broken.comp": "junk",
    }
    for name, text in files.items():
        write(Path("in", name), text)
    found = {one.relative for one in find_inputs(["in"])}
    assert found == {"wrapper.hlsl", "other.slang", "user.comp", "broken.comp"}


@pytest.mark.parametrize("name", ["a b.hlsl", pytest.param("é.slang", marks=needs_slang)])
def test_each_entry_point_is_a_module_with_the_lines_of_its_source(name):
    write(Path("in", name), "\ufeff" + STAGES.replace("\n", "\r\n"))
    write(Path("in/inc/twice.hlsli"), TWICE)
    assert analyze("in", "a.db", resources=ONE_JOB).failures == []
    assert ask("a.db", "SELECT module, name FROM entry_points ORDER BY 1") == [
        (f"in/{name}#pixelMain", "pixelMain"),
        (f"in/{name}#vertexMain", "vertexMain"),
    ]
    assert ask("a.db", "SELECT file, line FROM dead_writes") == [("in/inc/twice.hlsli", 4)]
    assert set(ask("a.db", "SELECT text FROM source_file")) == {(STAGES,), (TWICE,)}
    assert analyze("in", "a.db", resources=ONE_JOB).analysed == 0


@needs_slang
def test_an_import_is_followed_and_its_error_is_placed():
    write(Path("a.slang"), "import util.my_math;\n" + KERNEL.replace("{}", "{ f(); }"))
    write(Path("lib/util/my-math.slang"), "\npublic float f() { return nope; }\n")
    (failure,) = analyze("a.slang", "a.db", flags=Flags(include_dirs=("lib",))).failures
    assert failure.startswith("a.slang: in lib/util/my-math.slang:2: undefined identifier 'nope'")


def test_hlsl_with_the_suffix_of_glsl_is_told_of_the_flag(cli):
    write(Path("a.frag"), "float4 main() : SV_Target { return 1; }\n")
    assert "use --language hlsl" in cli("lint", "a.frag").err
    assert cli("lint", "a.frag", "--language", "HLSL") == (0, "", "0 findings in 1 module\n")


def test_what_would_go_unchecked_in_silence_is_told(cli):
    text = "float4 VS() : SV_Position { return 0; }\nfloat4 PS() : SV_Target { return 1; }\n"
    write(Path("in/a.hlsl"), text)
    assert cli("lint", "in").err.startswith("in/a.hlsl: warning: passed over")
    assert cli("lint", "in", "--entry", "VS:vert", "--entry", "Ps:frag", "-j", "1").err == (
        "warning: no shader has the entry point `Ps`\n0 findings in 1 module\n"
    )


def test_glslang_goes_by_either_name_and_a_missing_compiler_is_named(monkeypatch):
    only_on_path(monkeypatch, glslang=shutil.which("glslangValidator"))
    files = {"a.comp": SOURCE, "b.slang": KERNEL, "c.rmiss.hlsl": "void main() {}"}
    assert analyze(files, "a.db", resources=ONE_JOB).failures == [
        "b.slang: needs slangc, which is not on PATH; it comes with the Vulkan SDK",
        "c.rmiss.hlsl: HLSL of the stage `rmiss` needs dxc or slangc on PATH",
    ]


def test_dxc_comes_first_and_is_told_not_to_optimise(monkeypatch, tmp_path):
    """DXC itself is not packaged for Debian, so a script takes its place."""
    script = f"""#!{sys.executable}
import json, sys
json.dump(sys.argv[1:], open({str(tmp_path / "arguments")!r}, "w"))
if "-DBROKEN" in sys.argv:
    sys.exit("./a.hlsl:2:6: error: use of undeclared identifier 'x'")
open(sys.argv[sys.argv.index("-Fo") + 1], "wb").write({spirv()!r})
"""
    write(tmp_path / "script", script).chmod(0o755)
    only_on_path(monkeypatch, dxc=tmp_path / "script", glslang=shutil.which("glslangValidator"))
    write(Path("a.hlsl"), KERNEL)
    assert analyze("a.hlsl", "a.db", flags=Flags(target_env="spirv1.4")).dead_writes == 1
    assert " ".join(json.loads(Path("arguments").read_text())).startswith(
        "-spirv -T cs_6_6 -fspv-debug=line -E run -fcgl -Vd -fspv-target-env=vulkan1.1spirv1.4 -Fo"
    )
    (failure,) = lint("a.hlsl", flags=Flags(defines=("BROKEN",)))
    assert failure["message"] == "a.hlsl:2: use of undeclared identifier 'x'"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Vulkan1.4", ("vulkan1.4", None)),
        ("spirv_1_5", (None, "1.5")),
        ("vulkan1.1spv1.4", ("vulkan1.1", "1.4")),
        ("vulkan1.1,vulkan1.2", None),
        ("vulkan1.10", None),
    ],
)
def test_a_target_has_the_spelling_of_any_tool(text, expected):
    assert parse_target(text) == expected


def test_the_version_of_spirv_reaches_the_compiler(cli):
    write(Path("a.comp"), SOURCE)
    cli(
        "optimize", "a.comp", "-o", "a.spv", "--target-env", "vulkan1.1", "--target-env", "spirv1.4"
    )
    assert Path("a.spv").read_bytes()[4:8] == bytes([0, 4, 1, 0])


def test_optimize_and_show_take_one_entry_point_at_a_time(cli):
    write(Path("a.hlsl"), STAGES)
    write(Path("inc/twice.hlsli"), TWICE)
    assert "name a folder" in cli("optimize", "a.hlsl", "-o", "a.spv").err
    assert cli("optimize", "a.hlsl", "-o", "out/", "--validate", "-j", "1").status == 0
    assert sorted(os.listdir("out")) == ["a.hlsl#pixelMain.spv", "a.hlsl#vertexMain.spv"]
    assert "a.hlsl#vertexMain, a.hlsl#pixelMain" in cli("show", "a.hlsl", "-o", "a.html").err
    assert cli("show", "a.hlsl#pixelMain", "-o", "a.html").status == 0
