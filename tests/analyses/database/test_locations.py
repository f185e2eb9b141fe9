"""Files keep their rows until they are known to be gone."""

import os
import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from collection import SOURCE, Listener, ask, fill, spirv, unprivileged, write

from shaderfacts import analyze

SHADERS = [f"shaders/00{n}.spv" for n in range(3)]


def listed(db):
    return [name for (name,) in ask(db, "SELECT module FROM modules ORDER BY module")]


def analyze_in(folder, *arguments, **options):
    with chdir(folder):
        return analyze(*arguments, **options)


def test_files_of_one_name_in_two_folders_both_stay():
    write(Path("one/shaders/a.comp"), SOURCE)
    write(Path("two/shaders/a.comp"), "\n\n" + SOURCE.replace("\n", "\n\n", 1))
    for analysed in (1, 0):
        for folder in ("one", "two"):
            summary = analyze_in(folder, "shaders", "../all.db", prune=True)
            assert (summary.modules, summary.analysed, summary.pruned) == (1, analysed, 0)
        assert ask("all.db", "SELECT module, file, line FROM dead_writes ORDER BY line") == [
            ("shaders/a.comp", "shaders/a.comp", 4),
            ("two/shaders/a.comp", "two/shaders/a.comp", 7),
        ]
    write(Path("two/shaders/a.comp"), "broken")
    (failure,) = analyze_in("two", "shaders", "../all.db").failures
    assert failure.startswith("two/shaders/a.comp:")
    assert ask("all.db", "SELECT module FROM dead_writes") == [("shaders/a.comp",)]


@pytest.mark.parametrize("first", ["stays", "is identical", "is unmounted"])
def test_a_file_outside_the_databases_folder_is_told_apart_by_its_whole_path(first):
    write(Path("one/a.spv"), spirv(1))
    second = write(Path("two/a.spv"), spirv(1 if first == "is identical" else 2)).absolute()
    analyze_in("one", "a.spv", "../db/all.db")
    if first == "is unmounted":
        os.rename("one", "away")
    analyze_in("two", "a.spv", "../db/all.db", prune=True)
    assert listed("db/all.db") == [str(second), "a.spv"]


def test_a_database_that_is_taken_to_another_folder_keeps_the_first_ones_rows():
    for number, folder in enumerate(["one", "two"]):
        write(Path(folder, "shaders/a.spv"), spirv(number))
    analyze_in("one", "shaders", "a.db")
    os.rename("one/a.db", "two/a.db")
    analyze_in("two", "shaders", "a.db")
    assert ask("two/a.db", "SELECT count(*) FROM dead_writes") == [(2,)]


def test_a_path_through_a_link_and_up_is_another_file():
    write(Path("a.spv"), spirv(1))
    write(Path("deep/a.spv"), spirv(2))
    os.mkdir("deep/er")
    os.symlink("deep/er", "link")
    assert analyze(["a.spv", "link/../a.spv"], "a.db").analysed == 2


@pytest.mark.parametrize("move", [os.rename, shutil.copytree])
def test_a_folder_that_moves_with_its_database_is_the_same_folder(move):
    fill(Path("old/shaders"), 3)
    analyze_in("old", "shaders", "a.db")
    move("old", "new")
    assert analyze(write(Path("other.spv"), spirv()), "new/a.db", prune=True).pruned == 0
    os.remove("new/shaders/000.spv")
    write(Path("new/shaders/001.spv"), spirv(9))
    assert analyze_in("new", "shaders", "a.db", prune=True).pruned == 1
    assert listed("new/a.db") == ["other.spv", *SHADERS[1:]]


def test_unchanged_files_that_move_without_their_database_keep_their_names():
    fill(Path("old/shaders"), 3)
    analyze_in("old", "shaders", "../a.db")
    os.rename("old", "new")
    analyze_in("new", "shaders", "../a.db")
    assert listed("a.db") == SHADERS


def leave_nothing(folder):
    pass


def leave_a_mount_point(folder):
    write(folder / "NOT-MOUNTED.txt", "")


def leave_a_broken_link(folder):
    folder.symlink_to("nowhere")


@pytest.mark.parametrize(
    "leave", [leave_nothing, os.mkdir, leave_a_mount_point, leave_a_broken_link]
)
@pytest.mark.parametrize("given", ["shaders", "shadres", "shaders/000.spv", "other.spv"])
def test_prune_keeps_a_folder_that_is_out_of_sight(leave, given):
    analyze([fill(Path("shaders"), 3), write(Path("other.spv"), spirv())], "a.db")
    os.rename("shaders", "away")
    leave(Path("shaders"))
    summary = analyze(given, "a.db", prune=True, observer=(listener := Listener()))
    assert (summary.pruned, len(summary.failures)) == (0, 0 if os.path.exists(given) else 1)
    assert "shaders: missing files are not pruned" in listener.lines[-1]
    assert ask("a.db", "SELECT count(*) FROM dead_writes") == [(4,)]
    assert listed("a.db") == ["other.spv", *SHADERS]


@pytest.mark.parametrize("leave", [os.mkdir, leave_a_broken_link])
def test_prune_keeps_an_inner_folder_that_is_unmounted(leave):
    fill(fill(Path("in"), 1) / "disk", 2)
    analyze("in", "a.db")
    os.rename("in/disk", "away")
    leave(Path("in/disk"))
    assert analyze("in", "a.db", prune=True).pruned == 0


def test_prune_drops_an_inner_folder_the_last_file_and_a_folder_below_the_given_one():
    fill(fill(Path("in"), 1) / "deep/er", 2)
    analyze(["in", fill(Path("other"), 3)], "a.db")
    shutil.rmtree("in/deep")
    shutil.rmtree("other")
    assert analyze("in", "a.db", prune=True).pruned == 2
    os.remove("in/000.spv")
    assert analyze("in", "a.db", prune=True).pruned == 1
    assert analyze(".", "a.db", prune=True).pruned == 3
    assert ask("a.db", "SELECT count(*) FROM instruction") == [(0,)]


@pytest.mark.parametrize("prune", [[], ["--prune"]])
def test_a_missing_input_is_status_1_and_loses_no_rows(db, cli, prune):
    analyze("shaders", db)
    os.rename("shaders", "away")
    for missing in ("shaders", "shaders/000.spv", "typo"):
        ran = cli("analyze", missing, *prune)
        assert ran.status == 1
        assert f"{missing}: cannot read it: No such file" in ran.err
    os.rename("away", "shaders")
    assert ask(db, "SELECT count(*) FROM dead_writes") == [(3,)]
    assert cli("analyze", "shaders", "--prune").status == 0
    assert listed(db) == SHADERS


@pytest.mark.parametrize("mode", [0o000, 0o444])
def test_an_unreadable_folder_fails_but_keeps_its_rows(db, mode):
    analyze(fill(Path("shaders/inner"), 2), db)
    os.chmod("shaders/inner", mode)
    ran = unprivileged("analyze", "shaders", "--prune")
    os.chmod("shaders/inner", 0o755)
    assert ran.returncode == 1
    assert "cannot read it: Permission denied" in ran.stderr
    assert ask(db, "SELECT status, count(*) FROM modules GROUP BY status") == [("ok", 5)]


def test_a_folder_is_failed_only_until_it_can_be_read(db):
    fill(Path("shaders/inner"), 1).chmod(0)
    assert unprivileged("analyze", "shaders", "later").returncode == 1
    assert ask(db, "SELECT count(*) FROM modules WHERE status = 'failed'") == [(2,)]
    os.chmod("shaders/inner", 0o755)
    analyze(["shaders", fill(Path("later"), 1)], db)
    assert ask(db, "SELECT status, count(*) FROM modules GROUP BY status") == [("ok", 5)]
