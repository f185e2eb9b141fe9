"""The files beside a database, and databases that cannot be written."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from collection import RULE, ask, spirv, unprivileged, write

from shaderfacts import RunFailed, ShaderfactsError, analyze, open_database, run_rules

COUNT = "SELECT count(*) FROM dead_writes"


@pytest.mark.parametrize("suffix", ["-new", "-lock"])
@pytest.mark.parametrize("content", ["mine", ""])
def test_a_file_with_a_name_like_the_databases_stays(suffix, content):
    mine = write(Path("results" + suffix), content)
    for _ in range(2):
        analyze(write(Path("a.spv"), spirv()), "results")
    assert mine.read_text() == content
    assert sorted(os.listdir()) == ["a.spv", "results", mine.name]


@pytest.mark.parametrize("suffix", ["-wal", "-shm", "-journal"])
@pytest.mark.parametrize("name", ["new.db", "shaders.db"])
def test_a_file_that_sqlite_would_take_for_its_own_is_refused(db, cli, name, suffix):
    mine = write(Path(name + suffix), "my notes")
    before = sorted(os.listdir())
    with pytest.raises(ShaderfactsError, match=f"{mine}: SQLite needs this name"):
        analyze("shaders", name)
    assert cli("query", name, COUNT).status == 2
    assert (mine.read_text(), sorted(os.listdir())) == ("my notes", before)


def copy_with_log(db, name):
    with closing(sqlite3.connect(db, isolation_level=None)) as connection:
        connection.execute("CREATE TABLE notes AS SELECT 'in the log'")
        for suffix in ("", "-wal"):
            shutil.copy(f"{db}{suffix}", name + suffix)


def test_the_log_of_a_deleted_database_is_not_played_into_the_next(db):
    copy_with_log(db, "a.db")
    os.remove("a.db")
    analyze("shaders/000.spv", "a.db")
    assert ask("a.db", COUNT) == [(1,)]


def test_reading_a_read_only_database_leaves_nothing(db):
    db.chmod(0o444)
    assert unprivileged("query", db, COUNT).stdout.split()[-1] == "3"
    refused = unprivileged("analyze", write(Path("shaders/new.spv"), spirv(9)))
    assert (refused.returncode, refused.stderr) == (
        2,
        "shaders.db: it is read-only; work on a copy\n",
    )
    assert sorted(os.listdir()) == ["shaders", "shaders.db"]


def test_reading_a_read_only_log_leaves_nothing_in_a_writers_way(db):
    copy_with_log(db, "a.db")
    for name in ("a.db", "a.db-wal"):
        os.chmod(name, 0o444)
    assert "in the log" in unprivileged("query", "a.db", "SELECT * FROM notes").stdout
    assert all(path.stat().st_mode & 0o200 for path in Path().glob("a.db-*"))


def test_read_only_files_that_another_reader_left_do_not_block_a_write(db):
    write(Path("shaders.db-wal"), b"").chmod(0o444)
    write(Path("shaders.db-shm"), bytes(32768)).chmod(0o444)
    assert unprivileged("analyze", write(Path("new.spv"), spirv(9))).returncode == 0
    assert ask(db, COUNT) == [(4,)]


def test_a_read_only_database_that_its_owner_changes_meanwhile_is_not_trusted(db, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda *_: False)
        reader = open_database(db)
    analyze(write(Path("new.spv"), spirv(9)), db)
    with pytest.raises(RunFailed, match="it changed while it was read"):
        reader.close()


def test_a_read_only_database_of_another_release_is_read_through_a_copy(db):
    run_rules(write(Path("wasted.dl"), RULE), db)
    ask(db, "UPDATE shaderfacts_settings SET value = 'an earlier one' WHERE name = 'release'")
    ask(db, "DELETE FROM wasted")
    db.chmod(0o444)
    before = db.read_bytes(), os.listdir()
    assert unprivileged("query", db, "SELECT count(*) FROM wasted").stdout.split()[-1] == "3"
    assert unprivileged("explain", db, "shader.comp:4").returncode == 0
    assert (db.read_bytes(), os.listdir()) == before
