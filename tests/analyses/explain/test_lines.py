import configparser
import json
import re
import subprocess
from pathlib import Path

import pytest
from collection import SOURCE
from shader_tools import CASES

from shaderfacts import Observer
from shaderfacts.analyses.explain.lines.report import explain_line
from shaderfacts.analyses.results.stored import opened

HERE = Path(__file__).parent
CAUSES = configparser.ConfigParser(interpolation=None)
CAUSES.read(HERE / "causes.ini")


@pytest.fixture(scope="module")
def stored(cases_db):
    with opened(cases_db, Observer()) as stored:
        yield stored


def comments(path, pattern):
    lines = enumerate(path.read_text().splitlines(), 1)
    return {number: found for number, line in lines if (found := re.search(pattern, line))}


@pytest.mark.parametrize("case", sorted(CASES.iterdir()), ids=lambda path: path.name)
def test_each_labelled_line_has_the_right_cause(stored, case):
    for line, label in comments(case, r"expect: (dead-write|live-write|trip-count) ?(\w*)").items():
        kind, count = label.groups()
        kind = "no-trip-count" if count == "unknown" else kind
        (section,) = explain_line(stored, case.name, line, None).sections
        (statement,) = [each for each in section.statements if each.kind == kind]
        lines, words = CAUSES[case.name][str(line)].split("|")
        cited = {section.source.line(cause)[1] for cause in statement.causes}
        assert cited == set(map(int, lines.split())), statement.text
        assert words.strip() in statement.text
        assert not count.isdigit() or f"trip count of {count}:" in statement.text


def test_values_in_loops_and_other_causes(cli, cases_db):
    for line, said in comments(HERE / "shaders" / "hoisting.frag", r"// says: (.*)").items():
        ran = cli("explain", cases_db, f"hoisting.frag:{line}")
        statements = [text for text in ran.out.splitlines() if f"hoisting.frag:{line}: " in text]
        assert ran.status == 0
        assert any(said[1] in text for text in statements), statements


def test_a_barrier_keeps_a_load_in_its_loop(cli, cases_db):
    ran = cli("explain", cases_db, "past_barrier.comp:16", "--format", "json")
    (statement,) = [each for each in json.loads(ran.out) if each["kind"] == "not-hoistable"]
    assert "across the barrier at line 15" in statement["message"]
    assert [cause["line"] for cause in statement["causes"]] == [18, 15]


@pytest.fixture
def explain(cli):
    """Asks about two modules of one name, a compiled one, and one with no lines."""
    for folder in ("one", "two"):
        Path(folder).mkdir()
        Path(folder, "a.comp").write_text(SOURCE)
    Path("b.comp").write_text(SOURCE)
    for flags in (["-g", "-o", "one/built.spv"], ["-o", "one/bare.spv"]):
        subprocess.run(["glslangValidator", "--quiet", "-V", "b.comp", *flags], check=True)
    Path("one/bad.spv").write_bytes(b"junk")
    cli("analyze", "one", "two", "-j", "1")
    return lambda *arguments: cli("explain", "shaders.db", *arguments)


def test_a_file_is_a_module_or_a_source_or_an_ending_of_one(explain):
    ran = explain("one/a.comp:4")
    *lines, hint = ran.out.splitlines()
    assert lines == [
        "one/a.comp:4: the store to `data[0]` is dead: it is overwritten by the store at line 5"
        " before anything reads it",
        "     4 |     data[0] = 1.5;",
        "     5 |     data[0] = 12345.0;",
    ]
    assert explain(hint.split("'")[1]).out.startswith(
        "In one/a.comp:\ndead_write(<store to data[0]"
    )
    for name in ("./one/a.comp", "ne/a.comp", Path("one/a.comp").absolute()):
        assert explain(f"{name}:4") == ran
    assert explain("built.spv:4") == explain("b.comp:4")
    assert explain("b.comp:4").out.startswith("b.comp:4: the store to `data[0]` is dead")

    for question, message in {
        "a.comp:4": "it could be one/a.comp or two/a.comp",
        "bilt.spv:4": "did you mean one/built.spv?",
        "bare.spv:4": "it has no line information",
        "bad.spv:4": "a module that failed",
        "one/a.comp": "expected FILE:LINE",
    }.items():
        wrong = explain(question)
        assert (wrong.status, wrong.out) == (2, "")
        assert message in wrong.err


def test_a_header_is_explained_for_each_module(cli):
    Path("lib.h").write_text("int total;\nvoid set() {\n    total = 1;\n}\n")
    for name, rest in {"reads": "data[0] = total;", "ignores": "total = 2;"}.items():
        main = f'#include "lib.h"\nvoid main() {{ set(); {rest} }}\n'
        Path(f"{name}.comp").write_text(SOURCE.partition("void")[0] + main)
    cli("analyze", ".", "-j", "1")
    both = json.loads(cli("explain", "shaders.db", "lib.h:3", "--format", "json").out)
    assert [each["kind"] for each in both] == ["dead-write", "live-write"]
    one = cli("explain", "shaders.db", "lib.h:3", "--module", "reads.comp").out
    assert "the load of `total` at ./reads.comp:4 may read it" in one
    assert "is dead" not in one
