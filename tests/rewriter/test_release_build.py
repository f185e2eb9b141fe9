"""Stripping, pipes, CMake, and what a debugger sees."""

import shutil
import struct
import subprocess

import pytest
from rewriter.rewriting import Code, glsl, optimised, outcome
from shader_tools import ROOT, assemble, assembly

from shaderfacts.ir_export.spirv.binary.markers import debug_name

BEFORE = """#extension GL_EXT_debug_printf : enable
layout(constant_id = 3) const int UNUSED = 7;
struct Secret { float kept; int other; };
float secret_helper(Secret s) { return s.kept * 1234.0; }"""
BODY = 'Secret s = Secret(u.x, 1); r.x = secret_helper(s); debugPrintfEXT("secret %f", u.x);'


def run(*arguments, data=b"", cwd=None):
    command = ["shaderfacts", *map(str, arguments)]
    return subprocess.run(command, input=data, capture_output=True, cwd=cwd)


@pytest.mark.parametrize("passes", [None, ""])
@pytest.mark.parametrize("flag", ["-g", "-gVS"])
def test_stripping_leaves_the_interface_and_no_word_of_the_source(flag, passes):
    data = glsl(BODY, BEFORE, flags=(flag,))
    before, code = Code(data), optimised(data, passes, strip=True)
    assert b"ecret" not in code.data and b"on_semantic" not in code.data

    def interface(one):
        lines = (str(i).split()[2:] for i in one.module.globals if i.name == "OpDecorate")
        return sorted(line for line in lines if line[0] in ("SpecId", "Binding", "DescriptorSet"))

    assert interface(code) == interface(before) != []
    results = [i.result for i in code.module.instructions() if i.result]
    assert results == list(range(1, code.module.bound))
    used = {id_ for i in code.module.instructions() for id_ in (i.type, *i.ids())}
    assert all(i.result in used for i in code.module.globals if i.name[2:6] in ("Type", "Cons"))


def test_a_module_with_unknown_operands_still_loses_its_names():
    text = assembly("OpStore %out %c1\nOpNop", decorations='OpName %data "secret"')
    nop, unknown = (struct.pack("<II", 1 << 16 | op, 1 << 16 | 253) for op in (0, 65000))
    data = assemble(text).replace(nop, unknown)
    result = outcome(data, strip=True)
    assert result.warning and b"secret" in data and b"secret" not in result.data


@pytest.mark.parametrize("out", ["-", "/dev/stdout"])
def test_a_module_goes_through_a_pipe(out, tmp_path):
    data = glsl("int q = u.n; r.n = q + 0;")
    done = run("optimize", "-", "-o", out, data=data, cwd=tmp_path)
    assert done.stdout == outcome(data).data and b"1 module written" in done.stderr
    assert not list(tmp_path.iterdir())


def test_the_other_commands_read_standard_input(tmp_path):
    source = (ROOT / "examples/blur.comp").read_bytes()
    assert b"<stdin>:13: " in run("lint", "-", "--stage", "comp", data=source).stdout
    page = run("show", "-", "--stage", "comp", "-o", "-", data=source, cwd=tmp_path).stdout
    assert page.startswith(b"<!doctype html>") and not list(tmp_path.iterdir())
    assert run("analyze", "-", "--db", tmp_path / "a.db", data=glsl("r.n = 1;")).returncode == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-", "--in-place"], "standard input has no name"),
        (["-", "-o", "."], "standard input has no name"),
        ([".", "-o", "-"], "takes one module, and there are 2"),
        (["-", "-o", "-"], "<stdin>: "),
    ],
)
def test_what_a_pipe_cannot_do_is_refused(arguments, cause, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.spv").write_bytes(glsl("r.n = 1;"))
    done = run("optimize", *arguments, data=b"void main() {}", cwd=tmp_path)
    assert done.returncode and cause in done.stderr.decode() and not done.stdout


def test_the_cmake_example_builds(tmp_path):
    example = ROOT / "examples/cmake"
    function = (ROOT / "docs/build.md").read_text().split("```cmake\n")[1].split("```")[0]
    assert function in (example / "CMakeLists.txt").read_text()
    for kind in ("Release", "Debug"):
        program = f"-DSHADERFACTS={shutil.which('shaderfacts')}"
        configure = ["-S", example, "-B", kind, f"-DCMAKE_BUILD_TYPE={kind}", program]
        for arguments in (configure, ["--build", kind]):
            subprocess.run(["cmake", *arguments], cwd=tmp_path, check=True, capture_output=True)
        assert (b"colour" in (tmp_path / kind / "blur.comp.spv").read_bytes()) == (kind == "Debug")


def test_a_promoted_variable_keeps_its_values_for_a_debugger():
    body = """float total = u.x * 2.0, idle = sin(u.y);
        vec2 pair; pair.y = total;
        for (int i = 0; i < u.n; i++) total = twice(total) + pair.y;
        r.x = total;"""
    code = optimised(glsl(body, "float twice(float p) { return p + p; }", flags=("-gVS",)))
    seen = {}
    for note in code.module.instructions():
        if debug_name(code.module, note) == "DebugValue":
            name = str(code.defined[code.defined[note.args[2]].args[2]]).split('"')[1]
            path = [code.defined[index].args[0] for index in note.args[5:]]
            seen.setdefault(name, []).append((code.defined[note.args[3]].name[2:], *path))
    assert not code.count("Variable")
    assert seen["total"] == [("FMul",), ("Phi",), ("FAdd",)]
    assert (seen["pair"], seen["idle"]) == ([("FMul", 1)], [("Undef",)])
    assert seen["i"] == [("Constant",), ("Phi",), ("IAdd",)]


def test_packing_keeps_the_notes_true():
    body = """float p = u.x, q = u.y;
        for (int i = 0; i < u.n; i++) { p = sin(p) + q; q = cos(q) * p; }
        r.x = p; r.y = q;"""
    data = glsl(body, flags=("-gVS",))
    result = outcome(data, "to-ssa pack-variables", validate=True)
    assert result.changes["pack-variables"] and not result.warnings
