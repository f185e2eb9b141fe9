"""The file: whose it is, who may open it when, and how its views find rows."""

import os
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest
from collection import DEAD_LINE, Listener, ask, fill, spirv, write

from shaderfacts import Observer, ShaderfactsError, analyze, optimize
from shaderfacts.analyses import library
from shaderfacts.analyses.database import schema
from shaderfacts.analyses.database.connection import open_for_writing

VIEWS = sorted(path.stem for path in library.VIEWS.glob("*.sql"))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda db: write(db, "some notes"), "cannot be opened as a shaderfacts database"),
        (lambda db: write(db, "\n"), "not a shaderfacts database"),
        (lambda db: (db.unlink(), ask(db, "CREATE TABLE modules (x)")), "not a shaderfacts data"),
        (lambda db: ask(db, f"PRAGMA user_version = {schema.FORMAT + 1}"), "upgrade shaderfacts"),
    ],
)
def test_a_file_that_is_not_for_us_is_refused_untouched(db, make, message):
    make(db)
    before = db.read_bytes(), os.listdir()
    with pytest.raises(ShaderfactsError, match=message):
        analyze("shaders", db)
    assert (db.read_bytes(), os.listdir()) == before


def test_an_old_sqlite_is_named(db, cli, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    message = "shaderfacts needs SQLite 3.35 or later, and this Python has SQLite 3.34.1"
    assert cli("lint", "shaders") == (2, "", message + "\n")
    with pytest.raises(ShaderfactsError, match=message):
        analyze("shaders", "new.db")
    with pytest.raises(ShaderfactsError, match=message):
        optimize(spirv())


def test_an_empty_file_becomes_a_database(db):
    assert analyze("shaders/000.spv", write(Path("made.db"), b"")).dead_writes == 1
    assert sorted(os.listdir()) == ["made.db", "shaders", "shaders.db"]


def test_tables_have_the_columns_of_their_declarations(db):
    for name, relation in library.stored_relations().items():
        columns = [column for (column,) in ask(db, "SELECT name FROM pragma_table_info(?)", name)]
        assert columns == [column.name for column in relation.columns]


def test_every_stored_row_starts_with_an_id_of_its_module(db):
    for name, relation in library.stored_relations().items():
        strays = f'SELECT * FROM "{name}" WHERE "{relation.columns[0].name}" >> 42 NOT IN (1, 2, 3)'
        assert ask(db, strays) == [], name


def test_an_id_leads_back_to_its_module_text_and_line(db):
    found = ask(
        db,
        "SELECT module, substr(text, 1, 7), line FROM dead_write JOIN instructions ON id = write",
    )
    assert found == [(f"shaders/00{n}.spv", "OpStore", DEAD_LINE) for n in range(3)]


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_scans_no_table_for_one_module(db, view):
    plan = ask(db, f"EXPLAIN QUERY PLAN SELECT * FROM {view} WHERE module = 'shaders/001.spv'")
    steps = [step.split() for *_, step in plan]
    made_on_the_way = {step[1] for step in steps if step[0] in ("CO-ROUTINE", "MATERIALIZE")}
    scanned = {step[1] for step in steps if step[0] == "SCAN" or "AUTOMATIC" in step}
    made_on_the_way |= {step[1] for step in steps if "VIRTUAL" in step}
    assert any(step[0] == "SEARCH" for step in steps)
    assert scanned - made_on_the_way <= {"CONSTANT"}


def test_a_join_with_instructions_looks_the_ids_up(db):
    join = "loop JOIN instructions a ON a.id = loop.loop JOIN instructions b ON b.id = loop.loop"
    plan = [step for *_, step in ask(db, f"EXPLAIN QUERY PLAN SELECT * FROM {join}")]
    assert {step for step in plan if step.startswith("SCAN")} == {"SCAN loop"}


def test_a_view_takes_the_same_steps_however_many_other_modules_there_are(db):
    def steps(view):
        counted = []
        with closing(sqlite3.connect(db)) as connection:
            connection.set_progress_handler(lambda: counted.append(1), 1)
            connection.execute(f"SELECT * FROM {view} WHERE module = 'shaders/001.spv'").fetchall()
        return len(counted)

    few = list(map(steps, VIEWS))
    analyze(fill(Path("more"), 12), db)
    assert list(map(steps, VIEWS)) == few


def test_a_reader_sees_whole_modules_during_a_run(monkeypatch):
    monkeypatch.setattr("shaderfacts.analyses.batches.pool._MOST_ITEMS", 4)
    seen = []

    class Reader(Observer):
        def advance(self, count):
            counts = "SELECT (SELECT count(*) FROM modules), (SELECT count(*) FROM dead_writes)"
            seen.extend(ask("a.db", counts))

    analyze(fill(Path("in"), 12), "a.db", observer=Reader())
    assert 0 < seen[0][0] < seen[-1][0] == 12
    assert all(modules == writes for modules, writes in seen)


def test_an_open_reader_does_not_hold_up_a_run(db):
    with closing(sqlite3.connect(db)) as reader:
        reader.execute("BEGIN")
        assert reader.execute("SELECT count(*) FROM modules").fetchall() == [(3,)]
        assert analyze(fill(Path("more"), 4), db).analysed == 1
        assert reader.execute("SELECT count(*) FROM modules").fetchall() == [(3,)]


def test_a_second_writer_waits_and_says_so(db):
    told = threading.Event()
    listener = Listener()
    listener.message = lambda line: "waiting for another" in line and told.set()
    second = threading.Thread(target=lambda: analyze("./shaders", db, observer=listener))
    with open_for_writing(db, Observer()):
        second.start()
        assert told.wait(60)
        assert second.is_alive()
    second.join()
    assert ask(db, "SELECT count(*) FROM modules WHERE module LIKE './%'") == [(3,)]
