"""Files, includes, comments and the cache."""

import os
import subprocess
import sys

import pytest

from shaderfacts.datalog import RuleError, cached_evaluator, cached_program, derive, load_program


@pytest.fixture
def rules(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/base.dl").write_text(".once\n.decl r(a: number)\n.output r\nr(1).")
    (tmp_path / "main.dl").write_text('#include "base.dl"\n.include "lib/base.dl"\nr(2).')
    return tmp_path


def results(folder):
    program = cached_program([folder / "main.dl"], include_dirs=[folder / "lib"])
    return [a for (a,) in derive(program, ["r"], {})["r"]]


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_comments_and_places_survive_a_bom_and_any_line_end(tmp_path, newline):
    text = "// No.\n/// One\n/// row.\n.decl r(a: T)\n.type T <: float\n// Why.\nr(1) :-\n r(2)."
    (tmp_path / "a.dl").write_text(text, encoding="utf-8-sig", newline=newline)
    program = load_program([tmp_path / "a.dl"])
    assert program.relations["r"].doc == "One\nrow."
    assert program.relations["r"].columns == (("a", "T", "float"),)
    (rule,) = program.rules["r"]
    assert (rule.comment, rule.text, rule.location.line) == ("Why.", "r(1) :-\n r(2).", 7)
    assert program.sources == {str(tmp_path / "a.dl"): text}


def test_hints_are_accepted():
    text = '.pragma "a" "b"  .decl r(a: number) brie magic output  r(a) :- r(a). .plan 0: (1)'
    assert load_program([], texts={"a.dl": text}).outputs == ["r"]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b'.include "a.dl"', "is `.once` missing"), (b"\n\xff", "a.dl:2:1: the file is not UTF-8")],
)
def test_bad_files(tmp_path, content, message):
    (tmp_path / "a.dl").write_bytes(content)
    with pytest.raises(RuleError, match=message):
        load_program([tmp_path / "a.dl"])


def test_the_cache_notices_a_changed_include(rules):
    assert results(rules) == [1, 2]
    (rules / "lib/base.dl").write_text(".once\n.decl r(a: number)\n.output r\nr(5).")
    assert results(rules) == [2, 5]


def test_the_cache_notices_a_file_that_hides_an_include(rules):
    assert results(rules) == [1, 2]
    (rules / "base.dl").write_text("r(7).")
    assert results(rules) == [1, 2, 7]


def test_a_damaged_cache_is_no_error(rules):
    results(rules)
    for entry in (rules / "cache/shaderfacts/datalog").iterdir():
        entry.write_bytes(entry.read_bytes()[:-20])
    assert results(rules) == [1, 2]


def run_without_a_home(rules):
    """Whether a new process had to parse the rules, and what it said."""
    script = (
        "import sys; from shaderfacts.datalog import cached_program;"
        "cached_program([sys.argv[1]]); print('lark' in sys.modules)"
    )
    (rules / "tmp").mkdir(mode=0o700, exist_ok=True)
    places = {"XDG_CACHE_HOME": str(rules / "main.dl"), "TMPDIR": str(rules / "tmp")}
    command = [sys.executable, "-c", script, rules / "lib/base.dl"]
    ran = subprocess.run(command, env=os.environ | places, capture_output=True, check=True)
    return ran.stdout.strip() == b"True", ran.stderr.decode()


def test_an_unwritable_cache_moves_among_the_temporary_files(rules):
    assert [run_without_a_home(rules) for _ in range(2)] == [(True, ""), (False, "")]


@pytest.mark.parametrize("flaw", ["open", "link", "open parent"])
def test_a_folder_that_others_could_fill_is_not_read(rules, flaw):
    run_without_a_home(rules)
    (spare,) = (rules / "tmp").iterdir()
    if flaw == "link":
        spare.symlink_to(spare.rename(rules / "elsewhere"))
    else:
        (spare if flaw == "open" else spare.parent).chmod(0o777)
    parsed, said = run_without_a_home(rules)
    assert parsed
    assert said.count("set XDG_CACHE_HOME") == 1


def test_a_cached_evaluator_runs_without_the_compiler(rules):
    cached_evaluator([rules / "lib/base.dl"], ["r"])
    script = (
        "import sys; from shaderfacts.datalog import cached_evaluator;"
        "rules = cached_evaluator([sys.argv[1]], ['r']); rules.run({});"
        "print(rules.size('r'), *sys.modules)"
    )
    modules = subprocess.check_output(
        [sys.executable, "-c", script, rules / "lib/base.dl"], text=True
    ).split()
    assert modules[0] == "1"
    assert not {"lark", "shaderfacts.datalog.syntax.tree"}.intersection(modules)
