"""Where `optimize` writes, and what it refuses to write over."""

import os
from pathlib import Path

import pytest
from collection import ASSEMBLY, SOURCE, spirv, write

import shaderfacts
from shaderfacts.rewriter.pipeline import PASSES

ONE_PASS = ("--passes", "dead-writes")


def without_dead_write(number):
    return shaderfacts.optimize(spirv(number), ["dead-writes"])


def files(folder="."):
    return {str(path): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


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
    assert files("in/out").keys() == {"in/out/deep/A.SPV", "in/out/blur.comp.spv"}
    assert Path("in/out/deep/A.SPV").read_bytes() == without_dead_write(1) != spirv(1)


def test_in_place_keeps_links_and_permissions(cli):
    write(Path("real.spv"), spirv()).chmod(0o640)
    os.symlink("real.spv", "link.spv")
    assert cli("optimize", "link.spv", "--in-place", *ONE_PASS).status == 0
    assert files() == dict.fromkeys(["link.spv", "real.spv"], without_dead_write(0))
    assert os.path.islink("link.spv")
    assert os.stat("real.spv").st_mode & 0o777 == 0o640


def test_a_failure_leaves_an_earlier_output(cli):
    write(Path("out.spv"), spirv())
    write(Path("a.spv"), spirv()[:-4])
    assert cli("optimize", "a.spv", "-o", "out.spv", *ONE_PASS).status == 1
    assert Path("out.spv").read_bytes() == spirv()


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
        ("in -o b.comp", "these inputs need a folder"),
        ("in -o out --passes dead-write", "did you mean `dead-writes`?"),
    ],
)
def test_a_wrong_call_writes_nothing(cli, arguments, message):
    os.symlink(write(Path("in/a.spv"), spirv()), "link.spv")
    write(Path("b.comp"), SOURCE)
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
