"""A database opens, whole, in every later release.

`formats/N.sql` is a database of format N, as the first release with that format wrote it. When a
new format is released, add it by running this file, with `PYTHONPATH=tests`.
"""

import os
import sqlite3
from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from collection import ASSEMBLY, RULE, Listener, ask, spirv, write
from shader_tools import assembly

import shaderfacts
from shaderfacts.analyses.database import schema
from shaderfacts.analyses.database.connection import open_for_writing
from shaderfacts.analyses.results.query import query

FORMATS = Path(__file__).with_name("formats").resolve()
RELEASED = sorted(int(path.stem) for path in FORMATS.glob("*.sql"))
USERS = """
CREATE TABLE notes (module TEXT, note TEXT);
INSERT INTO notes VALUES ('kept.spvasm', 'mine');
CREATE VIEW noted AS SELECT note, line FROM notes JOIN dead_writes USING (module);
CREATE INDEX by_op ON instruction (op);
"""


def freeze():
    with TemporaryDirectory() as folder, chdir(folder):
        files = [write(Path("kept.spvasm"), ASSEMBLY), write(Path("empty.spv"), b"")]
        shaderfacts.analyze(files, "a.db", rules=[write(Path("wasted.dl"), RULE)])
        with closing(sqlite3.connect("a.db")) as connection:
            connection.executescript(USERS)
            place = os.getcwd()
            dump = "\n".join(connection.iterdump()).replace(place, "/project")
            dump = dump.replace(place.encode().hex().upper(), b"/project".hex().upper())
    pragmas = f"application_id = {schema.APPLICATION_ID};\nPRAGMA user_version = {schema.FORMAT}"
    write(FORMATS / f"{schema.FORMAT}.sql", f"PRAGMA {pragmas};\n{dump}\n")


def thaw(version):
    """With its rows gone, so that any which come back were derived from the stored bytes."""
    with closing(sqlite3.connect("old.db")) as connection:
        connection.executescript((FORMATS / f"{version}.sql").read_text("utf-8"))
        connection.executescript(
            "UPDATE shaderfacts_settings SET value = 'an earlier one' WHERE name = 'release';"
            "DELETE FROM dead_write; DELETE FROM wasted;"
        )
    return "old.db"


def columns(db):
    return set(
        ask(
            db,
            "SELECT object.name, own.name FROM sqlite_master AS object,"
            " pragma_table_info(object.name) AS own WHERE object.name NOT LIKE 'shaderfacts%'",
        )
    )


def check_whole(db):
    assert ask(db, "SELECT * FROM noted") == [("mine", 15)]
    assert ask(db, "SELECT line FROM wasted") == [(15,)]
    assert ask(db, "SELECT error FROM modules WHERE status = 'failed'") == [
        ("empty.spv: the file is empty",)
    ]
    assert ask(db, "SELECT tbl_name FROM sqlite_master WHERE name = 'by_op'") == [("instruction",)]
    assert ask(db, "PRAGMA user_version") == [(schema.FORMAT,)]


@pytest.mark.parametrize("version", RELEASED)
def test_each_format_opens_whole_and_loses_no_table_or_column(version):
    promised = columns(db := thaw(version))
    shaderfacts.open_database(db).close()
    check_whole(db)
    assert promised - columns(db) == set()


@pytest.mark.parametrize("version", RELEASED)
def test_a_change_to_the_bookkeeping_needs_a_migration(db, version):
    shaderfacts.open_database(old := thaw(version)).close()
    ours = "SELECT sql FROM sqlite_master WHERE name LIKE 'shaderfacts%' ORDER BY name"
    assert ask(old, ours) == ask(db, ours)


@pytest.mark.parametrize("kind", ["INTEGER", "TEXT"])
def test_an_id_that_format_1_pruned_is_not_used_again_if_a_table_has_it(kind):
    ask(db := thaw(1), f"CREATE TABLE marks (id {kind})")
    ask(db, "INSERT INTO marks VALUES (?), (?), ('text'), (NULL)", (5 << 42) + 20, (1 << 63) - 1)
    shaderfacts.analyze(write(Path("new.spv"), spirv()), db)
    assert ask(db, "SELECT id >> 42 FROM modules WHERE module = 'new.spv'") == [(6,)]


def upgrade_by_opening(db):
    shaderfacts.open_database(db).close()


def upgrade_by_analysing(db):
    shaderfacts.analyze("shaders", db)


def upgrade_after_an_interruption(db):
    with open_for_writing(db, Listener()):
        pass
    ask(db, "UPDATE shaderfacts_settings SET value = 'yet another' WHERE name = 'release'")
    upgrade_by_opening(db)


@pytest.mark.parametrize(
    "upgrade", [upgrade_by_opening, upgrade_by_analysing, upgrade_after_an_interruption]
)
def test_an_upgrade_keeps_a_modules_ids_only_if_they_mean_the_same(db, upgrade):
    # That release gave the first module fewer ids, and the second other ones.
    ask(db, "DELETE FROM listing WHERE id IN (SELECT store FROM store WHERE store >> 42 = 1)")
    for step in ("-id", "1 - id"):
        ask(db, f"UPDATE listing SET id = {step} WHERE abs(id) >> 42 = 2")
    ask(db, "CREATE TABLE notes AS SELECT id, text FROM listing")
    ask(db, "UPDATE shaderfacts_settings SET value = 'an earlier one' WHERE name = 'release'")
    upgrade(db)
    joined = (
        "SELECT DISTINCT id >> 42, notes.text = listing.text FROM notes JOIN listing USING (id)"
    )
    assert sorted(ask(db, joined)) == [(1, 1), (3, 1)]
    assert ask(db, "SELECT id >> 42 FROM modules ORDER BY module") == [(1,), (4,), (3,)]
    assert ask(db, "SELECT count(*) FROM dead_writes") == [(3,)]
    assert ask(db, "SELECT count(*) FROM shaderfacts_former_ids") == [(0,)]


def test_an_upgrade_keeps_the_id_of_a_deref_that_only_gets_another_name():
    shaderfacts.analyze(write(Path("a.spvasm"), assembly("OpStore %out %input")), db := "a.db")
    derefs = ask(db, "SELECT deref FROM deref_member")
    ask(db, "UPDATE name SET name = 'older' WHERE id IN (SELECT deref FROM deref_member)")
    ask(db, "UPDATE shaderfacts_settings SET value = 'an earlier one' WHERE name = 'release'")
    upgrade_by_opening(db)
    assert ask(db, "SELECT deref FROM deref_member") == derefs != []


@pytest.mark.parametrize("version", RELEASED)
def test_an_earlier_format_gains_the_views_of_this_release(version):
    with query(thaw(version), "SELECT module, local_size_x FROM entry_points", Listener()) as found:
        assert list(found[1]) == [("kept.spvasm", 1)]


def test_a_folder_that_moved_with_a_database_of_format_1_is_the_same_folder():
    shaderfacts.analyze(write(Path("kept.spvasm"), "\n" + ASSEMBLY), db := thaw(1))
    assert ask(db, "SELECT module, line FROM dead_writes") == [("kept.spvasm", 16)]


def test_a_query_finishes_an_upgrade_that_was_cut_short():
    with open_for_writing(db := thaw(1), Listener()):
        pass
    with query(db, "SELECT count(*) FROM dead_writes", Listener()) as (_, rows):
        assert list(rows) == [(1,)]


def test_analysing_another_file_finishes_an_upgrade_that_was_cut_short():
    with open_for_writing(db := thaw(1), Listener()):
        pass
    shaderfacts.analyze(write(Path("other.spv"), b""), db)
    os.remove("other.spv")
    ask(db, "DELETE FROM shaderfacts_inputs WHERE module = 'other.spv'")
    check_whole(db)


def test_a_query_reads_the_old_rows_unless_it_needs_what_they_lack():
    db, listener = thaw(1), Listener()
    ask(db, "DROP VIEW instructions")
    with query(db, "SELECT count(*) FROM dead_writes", listener) as (_, rows):
        assert list(rows) == [(0,)]
    assert "from another release" in listener.lines[0]
    with query(
        db, "SELECT line FROM dead_write JOIN instructions ON id = write", listener
    ) as found:
        assert list(found[1]) == [(15,)]
    check_whole(db)


def test_a_name_that_a_release_needs_is_never_taken_from_the_user():
    db = thaw(1)
    ask(db, "DROP VIEW instructions")
    ask(db, "CREATE TABLE instructions AS SELECT 'mine'")
    shaderfacts.open_database(db).close()
    assert ask(db, "SELECT * FROM instructions") == [("mine",)]
    check_whole(db)


if __name__ == "__main__":
    freeze()
