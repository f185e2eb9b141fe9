"""The API on text, bytes and open databases."""

import os
import sqlite3
import struct
from contextlib import closing
from pathlib import Path

import pytest
import sqlite_utils
from collection import DEAD_LINE, RULE, SOURCE, ask, spirv, write

import shaderfacts
from shaderfacts import DatalogError, ShaderfactsError, analyze, explain, read_relation, run_rules

RECORDS = """
.type Site = [write: Instruction, note: symbol]
.type Verdict = Dead {site: Site, share: float} | Live {}
.decl verdict(verdict: Verdict)
.output verdict
verdict(found) :- dead_write(write, _, why), found = $Dead([write, why], 0.5), found != $Live().
"""


@pytest.mark.parametrize("place", [":memory:", "new.db"])
@pytest.mark.parametrize("wrap", [sqlite_utils.Database, lambda connection: connection])
def test_a_session_on_an_open_database(place, wrap):
    with closing(sqlite3.connect(place)) as connection:
        db = wrap(connection)
        assert analyze([spirv(0), spirv(1)], db, rules=RULE).tables == {"wasted": 2}
        connection.row_factory = lambda cursor, row: dict(enumerate(row))
        connection.execute("CREATE TABLE notes (note)")
        connection.execute("INSERT INTO notes VALUES ('pending')")
        assert analyze({"a.comp": SOURCE}, db, prune=True).tables == {"wasted": 3}
        assert run_rules(RULE.replace("wasted", "again"), db, engine="sqlite") == {"again": 3}
        assert "overwritten by the store at line 5" in explain(db, f"a.comp:{DEAD_LINE}")
        assert explain(db, "wasted", format="json")["holds"]
        shaderfacts.save_table(db, "saved", ["n"], [(1,)])
        connection.rollback()
        assert [read_relation(db, name) for name in ("notes", "saved")] == [[("pending",)], [(1,)]]
        assert shaderfacts.open_database(db).conn is connection
        assert connection.execute("PRAGMA automatic_index").fetchall() == [{0: 1}]
        assert connection.isolation_level == ""
    assert os.listdir() == [place] * (place != ":memory:")


def test_an_open_database_of_another_program_is_left_as_it_is():
    ask("theirs.db", "CREATE TABLE theirs (n)")
    with closing(sqlite3.connect("theirs.db")) as connection:
        with pytest.raises(ShaderfactsError, match="not a shaderfacts database"):
            analyze(spirv(), connection)
        assert connection.execute("SELECT name FROM sqlite_master").fetchall() == [("theirs",)]


def test_an_open_database_of_the_first_release_is_brought_up_to_date():
    dump = Path(__file__).parents[1].joinpath("database/formats/1.sql")
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(dump.read_text("utf-8"))
        assert read_relation(shaderfacts.open_database(connection), "noted") == [("mine", 15)]
        assert explain(connection, "wasted(_, 15)", format="json")["holds"]


def test_bytes_and_a_file_of_the_same_name_both_stay(db):
    analyze({"shaders/000.spv": spirv(8)}, db)
    assert analyze("shaders", db, prune=True).pruned == 0
    assert ask(db, "SELECT count(DISTINCT id) FROM modules") == [(4,)]


def test_edited_text_replaces_its_own_tables_and_no_others(db):
    run_rules(RULE.replace("wasted", "other"), db)
    run_rules(RULE + ".decl extra(n: number) .output extra extra(1).", db)
    assert run_rules(RULE.replace("line).\n", "line), line < 0.\n"), db) == {"wasted": 0}
    write(Path("shaders/new.spv"), spirv(7))
    assert analyze("shaders", db).tables == {"other": 4, "wasted": 0}
    with pytest.raises(DatalogError, match=r"^<rules>:3:\d+: unknown relation `dead_wrte`"):
        run_rules(RULE.replace("dead_write", "dead_wrte"), db)
    with pytest.raises(DatalogError, match=r"cannot read none\.dl"):
        run_rules("none.dl", db)


def test_lint_and_optimize_take_text_and_bytes():
    check = '#define block 0\nfinding(write, "own", why) :- dead_write(write, _, why).'
    found = shaderfacts.lint([spirv(), b"no module"], rules=check, select="own")
    assert [(each["check"], each["line"]) for each in found] == [("own", 4), ("bad-input", None)]
    removal = "remove_instruction(write) :- dead_write(write, _, _)."
    assert struct.pack("=f", 1.5) not in shaderfacts.optimize(spirv(), [], rules=removal)


def test_records_are_stored_as_json_and_shown_with_labels(cli, db):
    run_rules(RECORDS, db)
    write_, *_ = read_relation(db, "dead_write")[1]
    assert (f'{{"Dead": [[{write_}, "overwritten"], 0.5]}}',) in read_relation(db, "verdict")
    shown = '$Dead([<store to data[0], line 4>, "overwritten"], 0.5)'
    answer = explain(db, f'verdict($Dead([{write_}, "overwritten"], 0.5))', depth=1)
    assert answer.startswith(f"In shaders/001.spv:\nverdict({shown})")
    assert f"found = {shown}" in answer.partition("found != $Live")[2]
    assert "verdict($Live)  [does not hold]" in explain(db, "verdict($Live())")


def test_rules_may_be_bytes_of_utf8():
    shader = {
        "a.comp": "#version 450\nlayout(binding = 0) buffer B { int n; };\nvoid main() { n = 1; }"
    }
    rule = 'finding(s, "mine", "café") :- store(s, _, _, _).'
    (found,) = shaderfacts.lint(shader, rules=rule.encode("utf-8-sig"), select="mine")
    assert found["message"] == "café"
    with pytest.raises(shaderfacts.DatalogError, match="<rules>:1:1: the file is not UTF-8"):
        shaderfacts.lint(shader, rules=rule.encode("latin-1"))
