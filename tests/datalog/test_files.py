"""Soufflé's fact files, and pyDatalog's own syntax."""

import io

import pytest
from pyDatalog import pyDatalog

from shaderfacts.datalog import (
    DatalogError,
    EngineError,
    derive,
    load_predicates,
    load_program,
    query_rows,
    read_facts,
    run_files,
    write_facts,
)

COPY = ".decl i, o(name: symbol, size: number)  o(name, size) :- i(name, size).\n"


def run(folder, directives, facts, engine="sqlite"):
    (folder / "i.facts").write_bytes(facts)
    printed = io.StringIO()
    program = load_program([], texts={"t.dl": COPY + directives})
    run_files(program, folder, folder / "out", engine, stdout=printed)
    return printed.getvalue()


def test_files_in_and_out(tmp_path, engine):
    facts = b'\xef\xbb\xbf"b" c\t2\r\n\t-1\r\n'
    assert run(tmp_path, ".input i  .output o  .printsize o", facts, engine) == "o\t2\n"
    assert (tmp_path / "out/o.csv").read_bytes() == b'\t-1\n"b" c\t2\n'


@pytest.mark.parametrize(
    ("columns", "facts", "options", "rows"),
    [
        ("a: symbol, b: number", b"\na\t1\n \n\t\nb\t2\r\n\r\n", {}, [("a", 1), ("b", 2)]),
        ("a: symbol, b: number", b"\na,b\nx,1\n,\n\n", {"rfc4180", "headers"}, [("x", 1)]),
        ("a: number", b"1\n\n", {}, [(1,)]),
        ("a: symbol", b"a\rb\r", {}, [("a",), ("b",)]),
        # Where Soufflé reads a row, so do we.
        ("a: symbol, b: symbol", b"\t\n\n", {}, [("", "")]),
        ("a: symbol", b"a\n\n", {}, [("a",), ("",)]),
        ("", b"\n", {}, [()]),
        ("", b"", {}, []),
    ],
)
def test_blank_lines_and_line_ends(tmp_path, columns, facts, options, rows):
    relation = load_program([], texts={"t.dl": f".decl r({columns})"}).relations["r"]
    (tmp_path / "r.facts").write_bytes(facts)
    assert read_facts(tmp_path / "r.facts", relation, dict.fromkeys(options, "true")) == rows


def test_options(tmp_path):
    directives = """.input i(rfc4180=true, headers=true, columns="2:0")
                    .output o(filename="o.txt", delimiter=";", headers=true)
                    .output o(IO=stdout)"""
    printed = run(tmp_path, directives, b'size,other,name\n1,x,"a,""b"""\n')
    assert (tmp_path / "out/o.txt").read_text() == 'name;size\na,"b";1\n'
    assert printed.splitlines() == ["-" * 15, "o", "=" * 15, 'a,"b"\t1', "=" * 15]


@pytest.mark.parametrize(
    ("directive", "facts", "message"),
    [
        (".input i", b"a\t1\nb\tx\n", "i.facts:2:3: column `size` of `i` is of type number: 'x'"),
        (".input i", b"a\n", "i.facts:1:1: `i` needs 2 values, and this line has 1"),
        (".input i", b"a\t99999999999999999999\n", "is of type number"),
        (".input i", b"\xff\t1\n", "is not UTF-8"),
        ('.input i(filename="absent")', b"", "cannot read .*absent"),
        (".input i(IO=sqlite)", b"", "not supported: `IO=sqlite`"),
        ('.input i(delimeter=",")', b"", "did you mean `delimiter`"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, directive, facts, message):
    with pytest.raises(DatalogError, match=message):
        run(tmp_path, f"{directive}  .output o", facts)
    assert not (tmp_path / "out").exists()


def test_a_symbol_with_a_tab_needs_quoting(tmp_path):
    relation = load_program([], texts={"t.dl": COPY}).relations["i"]
    path, rows = tmp_path / "i.facts", [("a\tb", 1)]
    with pytest.raises(DatalogError, match="rfc4180"):
        write_facts(path, relation, rows)
    write_facts(path, relation, rows, {"rfc4180": "true"})
    assert read_facts(path, relation, {"rfc4180": "true"}) == rows


def test_a_missing_souffle_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(EngineError, match="binary on PATH"):
        derive(load_program([], texts={"t.dl": COPY}), ["o"], {}, "souffle")


def test_relations_as_pydatalog_predicates():
    program = load_program([], texts={"t.dl": COPY})
    pyDatalog.clear()
    load_predicates(program.relations.values(), {"i": [("stale", 9)]})
    load_predicates(program.relations.values(), {"i": [("a", 1), ("b", 5)]})
    pyDatalog.load("big(Name) <= i(Name, Size) & (Size > 2) & ~o(Name, Size)")
    derive(program, ["o"], {}, "pydatalog")  # The engine leaves the user's clauses alone.
    assert query_rows("big(Name)") == [("b",)]
    assert query_rows("o(Name, Size)") == []
    with pytest.raises(DatalogError, match="absent"):
        query_rows("absent(X)")
