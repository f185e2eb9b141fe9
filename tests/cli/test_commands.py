"""What `analyze`, `query`, `relations`, `run` and `export` print, and how they exit."""

import csv
import io
import json
import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from collection import COMMAND, DEAD_LINE, RULE, SOURCE, fill, write
from shader_tools import ROOT

import shaderfacts
from shaderfacts.analyses.batches import pool
from shaderfacts.cli import progress

DOCS = ROOT / "docs"
COUNTING = ".decl n(n: number)\n.output n\nn(0).\nn(x + 1) :- n(x).\n"


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = fill(tmp_path_factory.mktemp("shaders"), 2)
    shaderfacts.analyze(folder, folder / "a.db")
    return folder / "a.db"


def test_analyze_names_a_failure_and_suggests_a_command_that_works(cli):
    write(fill(Path("in"), 2) / "bad.spv", b"")
    ran = cli("analyze", "in", "--db", "my shaders.db", "--rules", write(Path("r.dl"), RULE))
    assert ran.status == 1
    assert "in/bad.spv: the file is empty" in ran.err.splitlines()
    assert ran.out.startswith("my shaders.db: 3 modules, 3 analysed now, 1 failed\n")
    assert "wasted: 2 rows" in ran.out
    suggested = ran.out.split("Try next:\n")[1].splitlines()[0]
    answer = cli(*shlex.split(suggested)[1:]).out.splitlines()
    assert answer[2].split() == ["in/000.spv", str(DEAD_LINE), "data[0]", "overwritten"]


def test_query_keeps_text_as_it_is_in_json_and_tames_it_in_csv_and_a_table(cli, db):
    text = 'a,"b"\n\x1b[31mé'
    tamed = text.replace("\x1b", r"\x1b")
    sql = f"SELECT '{text}' AS x, NULL AS x, 4398046511104 AS id, x'ff' AS bytes"
    rows = csv.reader(io.StringIO(cli("query", db, sql, "--format", "csv").out))
    assert list(rows) == [["x", "x", "id", "bytes"], [tamed, "", "4398046511104", "ff"]]
    assert json.loads(cli("query", db, sql, "--format", "json").out) == [
        {"x": text, "x_": None, "id": 1 << 42, "bytes": "ff"}
    ]
    assert cli("query", db, sql).out.splitlines()[2].startswith(r'a,"b"\n\x1b[31mé')
    assert cli("query", db, "SELECT 1 WHERE 0", "--format", "json").out == "[]\n"


def test_piped_output_is_utf8_in_any_locale(db):
    command = [*COMMAND, "query", db, "SELECT char(233) AS x", "--format", "csv"]
    out = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert out.decode().split() == ["x", "é"]


def test_csv_holds_no_formula(cli, db):
    cells = {"'=1+1'": "'=1+1", "'+a'": "'+a", "'-a'": "'-a", "'@a'": "'@a", "' =a'": "' =a"}
    cells |= {"char(9, 61)": r"\t=", "char(13, 155, 8238)": r"\r\x9b\u202e", "'a=b'": "a=b"}
    cells |= {"-1": "-1", "-1.5": "-1.5", "-1e999": "-inf"}
    sql = f'SELECT 0 AS "=x", {", ".join(cells)}'
    header, row = csv.reader(io.StringIO(cli("query", db, sql, "--format", "csv").out))
    assert (header[0], row[1:]) == ("'=x", list(cells.values()))


def test_no_command_hands_the_terminal_a_control_character(cli, monkeypatch):
    odd = "\x1b[2J\x9b\u202e\n"
    shader = write(Path(f"in/{odd}.comp"), SOURCE.replace("1.5;", f"1.5; // {odd}"))
    write(Path(f"in/bad{odd}.comp"), f"#version 450\n#error {odd}")
    write(Path("r.facts"), odd)
    write(Path("r.dl"), ".decl r(a: symbol) .input r .output r(IO=stdout)")
    assert odd in cli("run", "r.dl").out
    cli("analyze", fill(Path("other"), 1), "--db", "b.db")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    for command in [
        ("analyze", "in", "--db", "a.db"),
        ("lint", "in"),
        ("explain", "a.db", f"{shader}:{DEAD_LINE}"),
        ("query", "a.db", "SELECT module FROM modules"),
        ("report", "a.db", "b.db"),
        ("export", "a.db", "-o", odd),
        ("optimize", "in", "-o", "out", "--passes", "dead-writes"),
        ("run", "r.dl"),
    ]:
        _, out, err = cli(*command)
        assert r"\x1b[2J\x9b\u202e" + ("" if "run" in command else r"\n") in out + err, command
        assert (out + err).replace("\n", "").isprintable(), command


@pytest.mark.parametrize("name", ["call.facts", "shaderfacts.dl"])
def test_export_replaces_only_an_earlier_export(cli, db, name):
    own = write(Path("own", name), ".once\nmine\n")
    assert cli("export", db, "-o", "own").status == 2
    assert (os.listdir("own"), own.read_text()) == ([name], ".once\nmine\n")
    assert [cli("export", db, "-o", "facts").status for _ in range(2)] == [0, 0]


@pytest.mark.parametrize(
    ("output", "status"),
    [
        ("r", 2),
        ('s(filename="r.csv", headers=true)', 2),
        ('s(filename="r.dl")', 2),
        ("r(headers=true)", 0),
    ],
)
def test_run_loses_no_file_that_it_reads(cli, output, status):
    rules = f'.decl r, s(a: number) .input r(filename="r.csv", headers=true) .output {output}'
    write(Path("r.csv"), "a\n1\n")
    assert cli("run", write(Path("r.dl"), rules)).status == status
    assert (Path("r.csv").read_text(), Path("r.dl").read_text()) == ("a\n1\n", rules)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("query {db} 'SELECT * FROM dead_writs'", "did you mean `dead_writes`?"),
        ("query {db} 'SELECT * FROM may_alias'", "not stored, but a rule can read it"),
        ("query {db} 'DROP VIEW modules'", "`query` only reads"),
        ("query {db} 'SELECT 1; SELECT 2'", "one statement at a time"),
        ("query none.db 'SELECT 1'", "none.db: there is no such database"),
        ("query r.dl 'SELECT 1'", "r.dl: cannot be opened as a shaderfacts database"),
        ("relations in_lop", "did you mean `in_loop`?"),
        ("analyze . --engine sqlit", "did you mean `sqlite`?"),
        ("analyze a.spv --rules typo.dl", "typo.dl:3:24: unknown relation `dead_wite`; did you"),
        ("analyze a.spv --rules none.dl", "cannot read none.dl"),
        ("analyze a.spv -j 0", "--jobs"),
        ("run r.dl", "in scope only with --db"),
        ("run r.dl --db none.db", "none.db: there is no such database"),
        ("run r.dl --db {db} -F .", "either --db, or -F and -D"),
        ("run counting.dl --max-rounds 9", "counting.dl:4:1: stopped: this rule for `n`"),
        ("run counting.dl --db {db} --max-rows 9", "counting.dl:4:1: stopped: this rule for `n`"),
    ],
)
def test_a_wrong_call_exits_with_2_and_makes_nothing(cli, db, command, message):
    files = {"r.dl": RULE, "typo.dl": RULE.replace("_write", "_wite"), "counting.dl": COUNTING}
    for name, text in files.items():
        write(Path(name), text)
    ran = cli(*shlex.split(command.format(db=db)))
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err
    assert sorted(os.listdir()) == sorted(files)


def test_relations_lists_and_describes(cli):
    kinds = dict(line.split()[:2] for line in cli("relations").out.splitlines())
    assert [kinds[name] for name in ("modules", "store", "dead_write")] == [
        "view",
        "fact",
        "result",
    ]
    assert cli("relations", "edge").out.startswith("edge(source: Block, target: Block)  [fact]")


def test_run_does_as_souffle_on_files_and_profiles_each_rule(cli):
    write(Path("facts/edge.facts"), '\ufeffa\t"b"\r\n"b"\tc\r\n')
    rules = ".decl edge, path(a: symbol, b: symbol)\n.input edge\n.output path\n"
    rules += "path(a, b) :- edge(a, b).\npath(a, c) :- path(a, b), edge(b, c).\n"
    ran = cli("run", write(Path("p.dl"), rules), "-F", "facts", "-D", "out", "--profile")
    assert set(Path("out/path.csv").read_text().splitlines()) == {'a\t"b"', '"b"\tc', "a\tc"}
    rows = {line.split()[-1]: line.split()[1] for line in ran.out.splitlines()[2:]}
    assert rows == {"p.dl:4:1": "2", "p.dl:5:1": "1"}
    stopped = cli("run", "p.dl", "-F", "facts", "-D", "out", "--profile", "--max-rows", "2")
    assert stopped.status == 2
    assert "path, edge  p.dl:5:1" in stopped.out


def test_exported_facts_give_what_the_database_does(cli, db):
    assert cli("export", db, "-o", "facts").status == 0
    assert cli("run", write(Path("r.dl"), RULE), "--db", db).out == "wasted: 2 rows\n"
    cli("run", write(Path("files.dl"), f'.include "shaderfacts.dl"\n{RULE}'), "-F", "facts")
    stored = cli("query", db, "SELECT * FROM wasted", "--format", "csv").out.splitlines()[1:]
    assert Path("wasted.csv").read_text().replace("\t", ",").splitlines() == stored
    assert cli("run", "r.dl", "--db", db, "--forget").out == "wasted: dropped\n"


def test_a_log_gets_plain_lines_of_progress(cli, monkeypatch):
    monkeypatch.setattr(progress.Log, "interval", 0)
    monkeypatch.setattr(pool, "_MOST_ITEMS", 1)
    assert cli("analyze", fill(Path("in"), 2)).err.startswith("1 of 2, ")
    said = cli("run", write(Path("n.dl"), COUNTING), "--max-rounds", 3).err
    assert "stratum 1 of 1 (n), round 2, " in said
    assert "\x1b" not in said


def test_a_terminal_gets_a_bar_with_rate_and_time_left(cli, monkeypatch):
    monkeypatch.setattr(progress.Bar, "interval", 0)
    monkeypatch.setattr(pool, "_MOST_ITEMS", 1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "120")
    said = cli("analyze", fill(Path("in"), 2)).err
    assert "━" in said
    assert re.search(r"1 of 2, [\d.]+ a second, \d+ s left", said)


@pytest.mark.parametrize("page", ["relations.md", "commands.md"])
def test_the_docs_agree_with_the_code(page):
    made = runpy.run_path(str(DOCS / "generate.py"))["PAGES"][page]()
    assert (DOCS / page).read_text("utf-8") == made, "run `make docs`"
