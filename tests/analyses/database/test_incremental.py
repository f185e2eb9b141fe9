"""A run does only what has changed, and leaves what a first run would."""

import os
import shutil
from pathlib import Path

import pytest
from collection import ASSEMBLY, SOURCE, ask, compiled, contents, spirv, write

from shaderfacts import analyze
from shaderfacts.analyses import library
from shaderfacts.analyses.batches import local

RESULTS = "SELECT module, line, target, reason FROM dead_writes ORDER BY module"


def modules_with_rows(db):
    tables = contents(db)
    return {row[0] >> 42 for name in library.stored_relations() for row in tables[name]}


def test_an_unchanged_collection_needs_no_worker(db, monkeypatch):
    monkeypatch.delattr(local, "WorkerProcess")
    os.utime("shaders/000.spv", (0, 0))
    summary = analyze("shaders", db)
    assert (summary.modules, summary.analysed, summary.dead_writes) == (3, 0, 3)
    before = db.read_bytes()
    analyze("shaders", db)
    assert db.read_bytes() == before


def test_a_change_is_seen_by_content_and_replaces_the_rows(db):
    changed = Path("shaders/001.spv")
    status = changed.stat()
    write(changed, spirv(50))
    os.utime(changed, ns=(status.st_atime_ns, status.st_mtime_ns))
    write(Path("shaders/002.spv"), compiled(SOURCE.replace("data[0] = 1.5;", "")))
    assert analyze("shaders", db).analysed == 2
    analyze("shaders", "fresh.db")
    assert ask(db, RESULTS) == ask("fresh.db", RESULTS)
    assert len(ask(db, RESULTS)) == 2
    assert modules_with_rows(db) == {1, 4, 5}


def test_a_module_that_goes_bad_loses_its_rows(db):
    write(Path("shaders/001.spv"), spirv(1)[:-4])
    for _ in range(2):
        (failure,) = analyze("shaders", db).failures
        assert failure.startswith("shaders/001.spv: ")
    assert modules_with_rows(db) == {1, 3}


def test_identical_modules_are_analysed_once_and_each_is_listed(db):
    analyze("shaders", db)
    shutil.copy("shaders/000.spv", "shaders/copy.spv")
    os.rename("shaders/001.spv", "shaders/renamed.spv")
    for name in ("new", "twin"):
        write(Path(f"shaders/{name}.spv"), spirv(9))
    summary = analyze("shaders", db, prune=True)
    assert (summary.modules, summary.analysed, summary.pruned) == (6, 1, 1)
    assert [row[0] for row in ask(db, RESULTS)] == sorted(map(str, Path("shaders").iterdir()))

    os.remove("shaders/new.spv")
    analyze("shaders", db, prune=True)
    assert ask(db, "SELECT count(*) FROM dead_writes WHERE module LIKE '%twin%'") == [(1,)]


def test_only_prune_drops_a_file_and_only_one_that_is_gone(db):
    analyze("shaders", db)
    os.remove("shaders/000.spv")
    analyze("shaders", db)
    assert len(ask(db, RESULTS)) == 3
    assert analyze("shaders/001.spv", db, prune=True).pruned == 1
    assert modules_with_rows(db) == {2, 3}


@pytest.mark.parametrize("how", ["pruned", "edited"])
def test_the_ids_of_a_module_that_is_gone_are_not_used_again(db, how):
    if how == "pruned":
        os.remove("shaders/002.spv")
    else:
        write(Path("shaders/002.spv"), spirv(0))
    analyze("shaders", db, prune=True)
    analyze(write(Path("new.spv"), spirv(9)), db)
    assert modules_with_rows(db) == {1, 2, 4}


@pytest.mark.parametrize(
    ("tool", "name", "text"),
    [("glslangValidator", "a.comp", SOURCE), ("spirv-as", "a.spvasm", ASSEMBLY)],
    ids=["glslang", "spirv-as"],
)
def test_a_new_version_of_a_compiler_is_noticed(monkeypatch, tmp_path, tool, name, text):
    script = f"""#!/bin/sh
        [ "$1" = --version ] && exec cat '{tmp_path}/version'
        echo >> '{tmp_path}/runs'
        exec '{shutil.which(tool)}' "$@"
    """
    write(tmp_path / "bin" / tool, script).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)

    def is_compiled(version):
        write(Path("version"), version)
        runs = write(Path("runs"), "")
        assert analyze(write(Path(name), text), "a.db").dead_writes == 1
        return bool(runs.read_text())

    assert [is_compiled(version) for version in "1122"] == [True, False, True, False]
    write(tmp_path / "bin" / tool, script + "# patched")
    assert is_compiled("2")
    monkeypatch.setenv("PATH", "")
    assert not is_compiled("2")


def test_a_file_goes_by_the_path_that_it_was_last_given(db):
    analyze("shaders", db)
    assert analyze("./shaders/", db).analysed == 0
    assert [row[0] for row in ask(db, RESULTS)] == [f"./shaders/00{n}.spv" for n in range(3)]


@pytest.mark.parametrize("engine", ["souffle", "pydatalog"])
def test_another_engine_derives_the_same_rows_again(db, engine):
    if engine == "souffle" and not shutil.which("souffle"):
        pytest.skip("souffle is not on PATH")
    before = contents(db)
    summary = analyze("shaders/000.spv", db, engine=engine)
    assert (summary.analysed, summary.failures) == (1, [])
    after = contents(db)
    assert [name for name in library.stored_relations() if before[name] != after[name]] == []
