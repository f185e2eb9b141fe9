"""Where `optimize` writes, and what it refuses to write over."""

import os
import struct
from pathlib import Path

import pytest
from collection import ASSEMBLY, SOURCE, spirv, write

import shaderfacts
from shaderfacts.ir_export.spirv import tools
from shaderfacts.rewriter.driver.pipeline import PASSES

ONE_PASS = ("--passes", "dead-writes")


def without_dead_write(number):
    return shaderfacts.optimize(spirv(number), ["dead-writes"])


def files(folder="."):
    return {str(path): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def shaders(folder):
    return {name for name in files(folder) if not name.endswith("/.shaderfacts-outputs")}


def test_a_folder_is_mirrored_and_a_bad_input_stops_only_itself(cli):
    write(Path("in/deep/A.SPV"), spirv(1))
    write(Path("in/blur.comp"), SOURCE)
    write(Path("in/bad.spvasm"), ASSEMBLY.replace("d %one", "d %two"))
    for _ in range(2):  # The second run must not take the first one's results for inputs.
        ran = cli("optimize", "in", "-o", "in/out", *ONE_PASS)
        assert (ran.status, ran.out) == (
            1,
            "2 modules written, 1 failed\n  dead-writes: 2 changes\n",
        )
    assert "in/bad.spvasm:15: OpStore uses %two, which is undefined" in ran.err.splitlines()
    assert shaders("in/out") == {"in/out/deep/A.SPV", "in/out/blur.comp.spv"}
    assert Path("in/out/deep/A.SPV").read_bytes() == without_dead_write(1) != spirv(1)


def test_in_place_keeps_links_and_permissions(cli):
    write(Path("real.spv"), spirv()).chmod(0o640)
    os.symlink("real.spv", "link.spv")
    assert cli("optimize", "link.spv", "--in-place", *ONE_PASS).status == 0
    assert files() == dict.fromkeys(["link.spv", "real.spv"], without_dead_write(0))
    assert os.path.islink("link.spv")
    assert os.stat("real.spv").st_mode & 0o777 == 0o640


def test_a_failure_leaves_an_earlier_output_and_says_so(cli):
    write(Path("a.frag"), "#version 450\nbroken")
    assert "stale" not in cli("optimize", "a.frag", "-o", "out.spv", *ONE_PASS).err
    write(Path("out.spv"), spirv())
    ran = cli("optimize", "a.frag", "-o", "out.spv", *ONE_PASS)
    assert (ran.status, Path("out.spv").read_bytes()) == (1, spirv())
    assert ran.err.endswith("; its old output out.spv is left as it was, and is stale\n")


@pytest.mark.parametrize(
    ("arguments", "result"),
    [
        ("s --in-place", "s/a.comp.spv"),
        ("s -o s", "s/a.comp.spv"),
        ("s -o s/release", "s/release/a.comp.spv"),
    ],
)
def test_a_second_run_picks_up_an_edit(cli, arguments, result):
    for number in (111, 222):
        write(Path("s/a.comp"), SOURCE.replace("12345", str(number)))
        ran = cli("optimize", *arguments.split(), *ONE_PASS)
        assert (ran.status, ran.out.splitlines()[0]) == (0, "1 module written")
        assert struct.pack("=f", number) in Path(result).read_bytes()
    assert shaders("s") == {"s/a.comp", result}


def test_a_result_beside_its_source_is_no_input(cli):
    write(Path("s/a.comp"), SOURCE)
    cli("optimize", "s/a.comp", "--in-place", *ONE_PASS)
    assert "1 change" in cli("optimize", "s/a.comp.spv", "--in-place", "--passes", "to-ssa").out
    write(Path("s/a.comp"), SOURCE.replace("12345", "222"))
    assert cli("optimize", "s", "-o", "out", *ONE_PASS).status == 0
    assert struct.pack("=f", 222) in files("out").pop("out/a.comp.spv")


def test_a_file_that_was_put_in_the_place_of_a_result_is_kept(cli):
    write(Path("s/a.comp"), SOURCE)
    for arguments, result, status in [("-o s/r", "s/r", 2), ("--in-place", "s", 1)]:
        assert cli("optimize", "s", *arguments.split(), *ONE_PASS).status == 0
        own = write(Path(result, "a.comp.spv"), without_dead_write(7))
        assert cli("optimize", "s", *arguments.split(), *ONE_PASS).status == status
        assert own.read_bytes() == without_dead_write(7)


@pytest.mark.parametrize("target", ["vulkan1.0", "vulkan1.1"])
@pytest.mark.parametrize("passes", ["dead-writes", "lcssa"], ids=["changed", "unchanged"])
def test_glsl_is_shipped_only_with_g(cli, target, passes):
    write(Path("secret/secret.h"), "// secret\nfloat f() { float y = 0; y = 1; return y; }\n")
    source = """#version 450
        #extension GL_EXT_debug_printf : enable
        #include "secret.h"
        void main() { // secret
        #line 7 "secret.txt"
            debugPrintfEXT("shown %f", f());
        }"""
    write(Path("secret/a.comp"), source + "// secret\n" * 30_000)
    command = ["optimize", "secret/a.comp", "-DKEY=secret", "--target-env", target, "-o"]
    assert cli(*command, "a.spv", "--passes", passes).status == 0
    assert cli(*command, "g.spv", "--passes", passes, "-g").status == 0
    assert cli("optimize", "g.spv", "-o", "again.spv", "--passes", "to-ssa").status == 0
    for name in ("a.spv", "g.spv", "again.spv"):
        data = Path(name).read_bytes()
        assert tools.validate(data) is None
        assert b"shown %f" in data
        for secret in (b"secret", b"secret/a.comp", source.encode()):
            assert (secret in data) == (name != "a.spv")


def test_assembly_gains_nothing_and_keeps_its_own_debug_information(cli):
    text = ASSEMBLY.replace("%void =", 'OpSourceExtension "own" ; secret\n%void =')
    cli("optimize", write(Path("secret.spvasm"), text), "-o", "a.spv", *ONE_PASS)
    data = Path("a.spv").read_bytes()
    assert (b"own" in data, b"secret" in data, b"unused" in data) == (True, False, False)


def test_two_inputs_never_share_an_output(cli):
    for number, folder in enumerate("ab"):
        write(Path(folder, "main.spv"), spirv(number))
    ran = cli("optimize", "a", "b", "-o", "out", *ONE_PASS)
    assert ran.status == 1
    assert "b/main.spv: its output, out/main.spv, is also that of a/main.spv" in ran.err
    assert files("out") == {"out/main.spv": without_dead_write(0)}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in/a.spv", "say where to write"),
        ("in/a.spv -o in/../in/a.spv", "to write over it, use --in-place"),
        ("in/a.spv -o link.spv", "to write over it, use --in-place"),
        ("in -o in", "to write over it, use --in-place"),
        ("b.comp -o b.comp --in-place", "it is source text"),
        ("in/a.spv -o b.comp", "b.comp: it is not SPIR-V"),
        ("in/a.spv -o text.spv --in-place", "text.spv: it is not SPIR-V"),
        ("in -o in/release", "in/release/a.spv: it is an input"),
        ("in -o b.comp", "these inputs need a folder"),
        ("in -o out --passes dead-write", "did you mean `dead-writes`?"),
    ],
)
def test_a_wrong_call_writes_nothing(cli, arguments, message):
    os.symlink(write(Path("in/a.spv"), spirv()), "link.spv")
    os.symlink(write(Path("b.comp"), SOURCE), "text.spv")
    write(Path("in/release/a.spv"), spirv(1))
    before = files()
    ran = cli("optimize", *arguments.split())
    assert (ran.status, files()) == (2, before)
    assert message in ran.err


def test_list_passes_needs_no_input(cli):
    ran = cli("optimize", "--list-passes")
    assert (ran.status, [line.split()[0] for line in ran.out.splitlines()[2:]]) == (0, [*PASSES])


def test_a_pass_can_be_registered_from_python():
    texts = []

    @shaderfacts.rewrite("noisy", reads=["dead_write"])
    def noisy(module, facts):
        texts.extend(module.text(write) for write, _, _ in facts["dead_write"])
        return module.remove(write for write, _, _ in facts["dead_write"])

    try:
        assert shaderfacts.optimize(spirv(), ["noisy"]) == without_dead_write(0)
    finally:
        del PASSES["noisy"]
    assert [text.split()[0] for text in texts] == ["OpStore"]
    with pytest.raises(shaderfacts.BadInput, match="not SPIR-V"):
        shaderfacts.optimize(b"text")
