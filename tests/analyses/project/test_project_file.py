"""`shaderfacts.toml`: what it selects and sets, what it may not do, and its mistakes."""

import json
import os
import sys
from pathlib import Path

import pytest
from collection import SOURCE, ask, spirv, write

from shaderfacts import Flags, ShaderfactsError, read_project
from shaderfacts.analyses.project import globs
from shaderfacts.analyses.sources.reading import read_source
from shaderfacts.analyses.sources.search import find_inputs

KERNEL = """\
#version 450
#include "store.h"
layout(constant_id = 0) const int BLOCK = 1;
layout(binding = 0) buffer Data { TYPE data[]; };
void main() {
    for (int i = 0; i < BLOCK; i++) STORE(i);
}
"""
TABLE = '[[shaders]]\nfiles = ["*.comp"]\n'


def settle(text, folder="."):
    write(Path(folder, "shaderfacts.toml"), text)


def found(*arguments, **flags):
    return [one.path for one in find_inputs(arguments, Flags(project=read_project(), **flags))]


def builds(**given):
    flags = Flags(project=read_project(), **given)
    (file,) = find_inputs([write(Path("a.comp"), SOURCE)], flags)
    return {build.suffix: build.defines for build in read_source(file, flags).builds}


@pytest.mark.parametrize(
    ("pattern", "path", "matches", "covers"),
    [
        ("*.comp", "a.comp", True, True),
        ("*.comp", "sub/a.comp", False, True),
        ("**/*.comp", "A.COMP", True, True),
        ("./a/**/b.{vert,frag}", "a/x/y/b.frag", True, True),
        ("a\\*.comp", "a/b.comp", True, True),
        ("a/*.comp", "x/a/b.comp", False, False),
        ("third_party/", "x/third_party/b.comp", False, True),
        ("**/*.comp", "../a.comp", False, False),
        ("../b/*", "../b/a.comp", True, True),
    ],
)
def test_patterns(pattern, path, matches, covers):
    assert (globs.matches(pattern, path), globs.covers(pattern, path)) == (matches, covers)


def test_the_file_is_found_from_below_and_what_is_named_is_not_excluded(monkeypatch):
    settle('exclude = ["third_party/**", "**/*.spv"]\n[[shaders]]\nfiles = "*.vs"\nstage = "vert"')
    for name in ("a.comp", "b.vs", "c.fs", "sub/d.comp", "sub/d.spv", "third_party/e.comp"):
        write(Path(name), SOURCE)
    write(Path(".venv/f.comp"), SOURCE)
    assert found() == ["a.comp", "b.vs", "sub/d.comp"]
    assert found(exclude=("sub", "*.vs")) == ["a.comp"]
    assert found("sub/d.spv", "third_party") == ["sub/d.spv", "third_party/e.comp"]
    monkeypatch.chdir("sub")
    assert found() == ["../a.comp", "../b.vs", "../sub/d.comp"]
    assert found(".") == ["./d.comp"]


def test_lists_give_variants_and_later_tables_and_flags_override():
    settle(f'\ufeff{TABLE}defines = {{ T = ["a/b", 2], F = [true, false], K = "1" }}\r\n')
    assert builds() == {
        "[T=a%2Fb,F=1]": ("T=a/b", "F=1", "K=1"),
        "[T=a%2Fb,!F]": ("T=a/b", "K=1"),
        "[T=2,F=1]": ("T=2", "F=1", "K=1"),
        "[T=2,!F]": ("T=2", "K=1"),
    }
    assert builds(defines=("T=3", "F")) == {"": ("K=1", "T=3", "F")}
    settle(
        f"{TABLE}defines = {{ K = 1, A = 0 }}\n{TABLE}defines = [{{ A = 1, B = 1 }}, {{ A = 2 }}]"
    )
    assert builds() == {"[A=1,B=1]": ("K=1", "A=1", "B=1"), "[A=2,!B]": ("K=1", "A=2")}


def test_a_database_follows_the_settings(cli):
    write(Path("k.comp"), KERNEL)
    for folder, value in (("one", 1), ("two", 2)):
        write(Path(folder, "store.h"), f"#define STORE(i) data[i] = {value}\n")

    def run(types, block, folder):
        settings = f"defines = {{ TYPE = {types} }}\nspecialize = {{ BLOCK = {block} }}\n"
        settle(f'{TABLE}{settings}include_dirs = ["{folder}"]')
        said = cli("analyze", "-j", "1").out.partition("\n")[0]
        return said, ask("shaders.db", "SELECT module, trip_count FROM loops ORDER BY 1")

    both = [("k.comp[TYPE=float]", 4), ("k.comp[TYPE=int]", 4)]
    assert run(["float", "int"], 4, "one") == ("shaders.db: 2 modules, 2 analysed now", both)
    assert run(["float", "int"], 4, "one") == ("shaders.db: 2 modules, 0 analysed now", both)
    assert run(["int"], 8, "one") == ("shaders.db: 1 module, 1 analysed now", [("k.comp", 8)])
    assert run(["int"], 8, "two")[0] == "shaders.db: 1 module, 1 analysed now"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exlude = []", ": unknown key `exlude`; did you mean `exclude`?"),
        (f"{TABLE}{TABLE}Define = 1", ": in [[shaders]] number 2: unknown key `Define`; did you"),
        ("[lint]\nexclude = []", ": in [lint]: the key `exclude` belongs above all tables"),
        ("\n[lint\n", ":2:6: Expected ']'"),
        ("exclude = [1]", "`exclude` must be a list of strings"),
        ("[[shaders]]", "it needs `files`"),
        (f'{TABLE}language = "hsl"', "unknown language `hsl`; did you mean `hlsl`?"),
        (f'{TABLE}defines = ["A=1"]', "`defines` must be a table"),
        (f"{TABLE}defines = {{ A = [] }}", "`A` in `defines` must be a string"),
        (f'{TABLE}defines = {{ A = "1\\n#include <x>" }}', "must be one line"),
        (f'{TABLE}defines = {{ "-o" = 1 }}', "`-o`, which cannot be a name"),
        (f'{TABLE}specialize = {{ A = "big" }}', "`A` in `specialize` must be a number"),
        (f'{TABLE}entry = "-o"', "cannot be a function's name"),
        (f'{TABLE}command = "naga {{input}} {{output}}"', "with no shell"),
        (f'{TABLE}command = ["naga", "{{inpt}}"]', "did you mean `input`?"),
        (
            f"{TABLE}defines = {{ {', '.join(f'M{n} = [0, 1]' for n in range(40))} }}",
            "it has 1,099,511,627,776 variants, and the limit is 256",
        ),
    ],
)
def test_a_mistake_is_named(text, message):
    settle(text)
    with pytest.raises(ShaderfactsError) as raised:
        read_project()
    assert str(raised.value).startswith("shaderfacts.toml:")
    assert message in str(raised.value)


@pytest.mark.parametrize(
    "text",
    [
        f'{TABLE}include_dirs = [".."]',
        f'{TABLE}include_dirs = ["link"]',
        '[[shaders]]\nfiles = ["../*"]\nlanguage = "hlsl"',
        '[[pipelines]]\nstages = ["a.vert", "link/a.frag"]',
        '[lint]\nbaseline = "link/a.json"',
    ],
)
def test_a_file_that_was_only_found_stays_in_its_checkout(text, monkeypatch):
    settle(text, "checkout/")
    monkeypatch.chdir("checkout")
    os.symlink("..", "link")
    with pytest.raises(ShaderfactsError, match="leads out of the checkout"):
        read_project()
    assert read_project("shaderfacts.toml")
    os.mkdir("../.git")
    assert read_project()


def test_no_link_makes_a_shader_of_a_file_outside(monkeypatch):
    write(Path("private.txt"), "void main() {}")
    settle('[[shaders]]\nfiles = ["**"]\nstage = "comp"', "checkout")
    monkeypatch.chdir("checkout")
    os.symlink("../private.txt", "notes.txt")
    write(Path("own.txt"), SOURCE)
    assert (found(), found(".")) == (["own.txt"], ["./own.txt"])


def test_a_command_runs_only_for_a_file_that_is_named(cli):
    write(Path("a $(b).wgsl"), "fn main() {}")
    script = "import sys\nopen('ran', 'w').write(repr(sys.argv[1:-1]))\n"
    write(Path("build.py"), f"{script}open(sys.argv[-1], 'wb').write({spirv()!r})")
    command = json.dumps([sys.executable, "build.py", "{defines}", "{input}", "{output}"])
    settle(f'[[shaders]]\nfiles = ["*.wgsl"]\ndefines = {{ A = 1 }}\ncommand = {command}')
    refused = cli("lint")
    assert (refused.status, Path("ran").exists()) == (1, False)
    assert "--config shaderfacts.toml" in refused.err
    assert "[dead-write]" in cli("lint", "--config", "shaderfacts.toml").out
    assert Path("ran").read_text() == repr(["-DA=1", os.path.abspath("a $(b).wgsl")])


def test_lint_takes_its_checks_from_the_file_unless_flags_choose(cli):
    write(Path("a.comp"), SOURCE)
    settle('[lint]\nignore = ["dead-write"]\n[[shaders]]\nfiles = ["kernals/*"]')
    idle = "shaderfacts.toml: warning: `kernals/*` matches no shader\n"
    assert cli("lint") == (0, "", f"{idle}0 findings in 1 module\n")
    assert (
        cli("lint", "--select", "dead-write").status == cli("lint", ".", "--no-config").status == 1
    )
    settle('[lint]\nignore = ["dead-writes"]')
    assert cli("lint").err.startswith(
        "shaderfacts.toml: in [lint]: unknown check `dead-writes`; did"
    )


def test_a_constant_that_no_shader_has_is_refused(cli):
    write(Path("k.comp"), KERNEL)
    write(Path("store.h"), "#define STORE(i) data[i] = 1\n")
    settle(f'{TABLE}defines = {{ TYPE = "int" }}\nspecialize = {{ BLOK = 4 }}')
    ran = cli("lint")
    assert (ran.status, "did you mean `BLOCK`?" in ran.err) == (2, True)


def test_a_variant_has_the_value_that_its_name_shows(cli):
    write(Path("k.comp"), KERNEL)
    write(Path("store.h"), "#define STORE(i) data[i] = 1\n")
    settle(f'{TABLE}defines = {{ TYPE = "int" }}\nspecialize = {{ BLOCK = [4, 8] }}')
    ran = cli("analyze", "--specialize", "0=2")
    assert (ran.status, "`0` sets the same constant as `BLOCK`" in ran.err) == (2, True)
    cli("analyze", "--specialize", "BLOCK=2")
    assert ask("shaders.db", "SELECT module, trip_count FROM loops") == [("k.comp", 2)]
