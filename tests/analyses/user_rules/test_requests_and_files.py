"""`run` and `explain` on checks and rewrites, with include folders, and on exported facts."""

import os
import shutil
from pathlib import Path

from collection import DEAD_LINE, RULE, ask, spirv, write

from shaderfacts import analyze

CHECK = """
// One module at a time, as in `lint`.
finding(write, "few", cat(to_string(n), " dead")) :-
    dead_write(write, _, _), n = count : { dead_write(_, _, _) }.
"""
REMOVAL = "// It is dead.\nremove_instruction(write) :- dead_write(write, _, _)."


def test_run_shows_findings_and_rewrites_and_stores_only_outputs(cli, db):
    ran = cli("run", write(Path("a.dl"), RULE + CHECK + REMOVAL), "--db", db)
    assert ran.out.count(f"shader.comp:{DEAD_LINE}: 1 dead [few]\n") == 3
    assert ran.out.count(f"shader.comp:{DEAD_LINE}: remove_instruction(<store to data[0]") == 3
    assert ran.out.endswith("finding: 3 rows\nremove_instruction: 3 rows\nwasted: 3 rows\n")
    assert "It is dead." in cli("explain", db, "remove_instruction").out
    assert "[fails" not in cli("explain", db, 'finding(_, "dead-write", _)').out

    assert cli("run", write(Path("a.dl"), CHECK), "--db", db).out.endswith("finding: 3 rows\n")
    assert ask(db, "SELECT name FROM sqlite_master WHERE name = 'wasted'") == []
    assert ask(db, "SELECT * FROM shaderfacts_rules") == []


def test_explain_sees_the_findings_that_lint_would(cli, db):
    ran = cli("explain", db, 'finding(_, "few", "1 dead")', "--rules", write(Path("a.dl"), CHECK))
    assert "One module at a time" in ran.out
    assert "[fails" not in ran.out


def test_included_files_are_found_in_folders_and_stored(cli, db):
    write(Path("lib/parts/wasted.dl"), RULE)
    rules = write(Path("own/a.dl"), '.include "parts/wasted.dl"')
    assert cli("run", rules, "--db", db).status == 2
    assert cli("run", rules, "--db", db, "-I", "lib").out == "wasted: 3 rows\n"
    cli("export", db, "-o", "facts")
    assert cli("run", rules, "-F", "facts", "-I", "lib", "-D", "-").out.count(f"\t{DEAD_LINE}") == 3
    shutil.rmtree("lib")
    write(Path("shaders/new.spv"), spirv(7))
    assert analyze("shaders", db).tables == {"wasted": 4}
    assert "lib/parts/wasted.dl:3" in cli("explain", db, "wasted").out


def test_own_names_win_over_exported_ones(cli, db):
    cli("export", db, "-o", "facts")
    text = """
        .include "shaderfacts.dl"
        .type Block <: symbol
        .decl dominates, module_of(word: Block)
        .output module_of
        dominates("mine") :- may_alias(_, _).
        module_of(word) :- dominates(word).
    """
    assert cli("run", write(Path("a.dl"), text + REMOVAL), "-F", "facts").status == 0
    assert Path("module_of.csv").read_text() == "mine\n"
    assert len(Path("remove_instruction.csv").read_text().split()) == 3


def test_export_leaves_out_what_is_too_large_unwanted_or_the_users(cli, db):
    cli("export", db, "-o", "facts")
    whole = {path.name: path.read_text() for path in Path("facts").glob("*.facts")}
    ran = cli("export", db, "-o", "facts", "--max-rows", 10, "--without", "edge,Block")
    assert (ran.status, "`dominates` is left out" in ran.err) == (0, True)
    declarations = Path("facts/shaderfacts.dl").read_text()
    for name in ("dominates", "edge", "Block"):
        assert f" {name}" not in declarations.replace(" edge_", "")
        assert not os.path.exists(f"facts/{name}.facts")
    assert all(path.read_text() == whole[path.name] for path in Path("facts").glob("*.facts"))

    mine = write(Path("facts/edge.facts"), "mine")
    assert "our `edge` is left out" in cli("export", db, "-o", "facts").err
    assert mine.read_text() == "mine"
    assert Path("facts/dominates.facts").read_text() == whole["dominates.facts"]
    assert "did you mean `edge`" in cli("export", db, "-o", "facts", "--without", "egde").err
