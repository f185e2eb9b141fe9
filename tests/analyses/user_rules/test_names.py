"""A user's relation, type or table wins over one of ours, and ours goes on working."""

import os
import shutil
import sqlite3
import struct
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from collection import COMMAND, DEAD_LINE, RULE, SOURCE, ask, spirv, write
from shader_tools import ROOT

import shaderfacts
from shaderfacts import analyze, read_relation, run_rules
from shaderfacts.analyses import library
from shaderfacts.analyses.run import forget_rules

VIEWS = sorted(path.stem for path in library.VIEWS.glob("*.sql"))
SCHEMA = "SELECT type, name, tbl_name FROM sqlite_master ORDER BY name"


def own(*names):
    return "".join(
        f'.decl {name}(word: symbol)\n.output {name}\n{name}("mine").\n' for name in names
    )


def views(db, prefix=""):
    return {view: sorted(ask(db, f"SELECT * FROM {prefix}{view}"), key=str) for view in VIEWS}


def test_every_name_can_be_taken_and_is_given_back(cli, db):
    ask(db, "CREATE INDEX by_op ON instruction (op)")
    rows, objects = views(db), ask(db, SCHEMA)
    answers = [cli("explain", db, "000.spv:4").out, cli("report", db, db).out]
    names = [*library.public_relations(), *library.formulas(), *VIEWS]
    run_rules(write(Path("all.dl"), own(*names)), db)

    assert views(db, "shaderfacts_library_") == rows
    assert cli("report", db, db).out == answers[1]
    assert cli("explain", db, "000.spv:4").out == answers[0].replace("'dead", "'shaderfacts.dead")
    assert '"overwritten"' in cli("explain", db, "shaderfacts.dead_write").out
    assert 'dead_write("mine")' in cli("explain", db, "dead_write").out
    write(Path("shaders/000.spv"), spirv(7))
    reader = write(Path("reader.dl"), RULE.replace("line).", "line), may_alias(_, _)."))
    summary = analyze("shaders", db, rules=[reader])
    assert (summary.dead_writes, summary.tables["wasted"]) == (3, 3)
    assert "overwritten_by(" in cli("explain", db, "wasted").out
    assert cli("export", db, "-o", "facts").status == 0
    assert Path("facts/dead_write.facts").read_text().count("overwritten") == 3
    with closing(shaderfacts.open_database(db)) as database:
        assert all(read_relation(database, name) == [("mine",)] for name in names)

    forget_rules("all.dl", db)
    forget_rules(reader, db)
    assert ask(db, SCHEMA) == objects
    assert ask(db, "SELECT line FROM dead_writes") == [(DEAD_LINE,)] * 3


@pytest.mark.parametrize("engine", ["native", "sqlite"])
@pytest.mark.parametrize("name", ["Dead_Write", "Dominates"])
def test_a_name_that_differs_only_in_case_stands_beside_ours(db, name, engine):
    text = own(name) + RULE.replace("line).", "line), dominates(_, _).")
    for _ in range(2):
        assert run_rules(write(Path("a.dl"), text), db, engine=engine) == {name: 1, "wasted": 3}
    assert ask(db, f"SELECT * FROM {name.lower()}") == [("mine",)]
    assert ask(db, "SELECT count(*) FROM dead_writes") == [(3,)]


@pytest.mark.parametrize(("kind", "name"), [("VIEW", "loops"), ("TABLE", "trip_count")])
def test_sql_may_put_its_own_in_the_place_of_ours(cli, db, kind, name):
    ask(db, f"DROP {kind} {name}")
    ask(db, f"CREATE TABLE {name} AS SELECT 'mine' AS word")
    text = f".decl {name}(word: symbol)\n.input {name}\n.decl copy(w: symbol)\n.output copy\n"
    run_rules(write(Path("a.dl"), f"{text}copy(word) :- {name}(word)."), db)
    assert ask(db, "SELECT * FROM copy") == [("mine",)]
    forget_rules("a.dl", db)
    ask(db, f"DROP TABLE {name}")
    assert cli("query", db, "SELECT sum(trip_count) FROM loops").out.split()[-1] == "9"


def test_a_saved_table_takes_a_name_and_a_view_of_it_is_no_obstacle_later(db):
    for _ in range(2):
        with closing(shaderfacts.open_database(db)) as database:
            shaderfacts.save_table(database, "Loops", ["word"], [("mine",)])
            database.execute("CREATE VIEW IF NOT EXISTS mine AS SELECT * FROM loops")
            assert read_relation(database, "mine") == [("mine",)]
            database.execute("DROP TABLE loops")


def test_stored_rules_do_not_take_ours_for_a_table_that_is_gone(cli, db):
    shaderfacts.save_table(db, "loops", ["line"], [(99,)])
    text = ".decl loops, copy(line: number)\n.input loops\n.output copy\ncopy(n) :- loops(n)."
    run_rules(text, db)
    ask(db, "DROP TABLE loops")
    ran = cli("query", db, "SELECT * FROM copy")
    assert (ran.status, "your table `loops` is gone" in ran.err) == (2, True)
    run_rules(text, db)
    write(Path("shaders/new.spv"), spirv(7))
    assert analyze("shaders", db).tables == {"copy": 1}
    assert ask(db, "SELECT * FROM copy") == [(6,)]


def test_lint_and_optimize_take_rules_with_their_own_relations_and_types(cli):
    declarations = """
        .type Id <: symbol
        .type Deref = symbol
        .decl loop(word: Id, other: Deref)
        loop("mine", "too").
    """
    check = 'finding(write, "own", word) :- dead_write(write, _, _), loop(word, _).'
    write(Path("a.comp"), SOURCE)
    found = cli("lint", "a.comp", "--rules", write(Path("a.dl"), declarations + check), "-j", 1)
    assert f"a.comp:{DEAD_LINE}: mine [own]" in found.out
    removal = 'remove_instruction(write) :- dead_write(write, _, _), loop("mine", _).'
    rules = [write(Path("b.dl"), declarations + removal)]
    assert struct.pack("=f", 1.5) not in shaderfacts.optimize(spirv(), [], rules=rules)


def test_a_later_release_adds_names_that_a_database_of_the_first_has(tmp_path):
    later = tmp_path / "later" / "shaderfacts"
    for part in ("analyses", "cli", "datalog", "ir_export", "rewriter", "rules"):
        shutil.copytree(ROOT / part, later / part)
    for file in ROOT.glob("*.py"):
        shutil.copy(file, later)
    with (later / "rules" / "all.dl").open("a") as rules:
        rules.write(
            ".type Word = Id\n/// Stored.\n.decl wasted(id: Word)\n.output wasted\n"
            "/// On demand.\n.decl words(id: Word)\n"
            "wasted(id), words(id) :- dead_write(id, _, _).\n"
            "/// Algebraic.\n.type Tag = Said {text: symbol}\n    | Mute {}\n"
            "/// Tags.\n.decl tagged(id: Word, tag: Tag)\n"
            'tagged(id, $Said("a\\tb")) :- words(id).\n'
        )
    for view in ("notes", "noted", "by_op"):
        text = f"CREATE VIEW {view} AS\n-- New.\nSELECT count(*) FROM wasted WHERE id"
        write(later / "analyses" / "views" / f"{view}.sql", text)

    def run(*arguments):
        environment = os.environ | {"PYTHONPATH": str(later.parent)}
        done = subprocess.run([*COMMAND, *arguments], env=environment, capture_output=True)
        assert (done.returncode, done.stderr.count(b"warning")) == (0, 0), done.stderr
        return done.stdout.decode().split()

    with closing(sqlite3.connect("old.db")) as connection:
        connection.executescript((ROOT / "tests/analyses/database/formats/1.sql").read_text())
    text = ".type Word = Mute {} | Loud {}\n.decl words(w: Word)\n.output words\n"
    text += "words($Mute()) :- wasted(_), tagged(_, $Said(_))."
    assert run("run", write(Path("a.dl"), text), "--db", "old.db") == ["words:", "1", "row"]
    assert ask("old.db", "SELECT * FROM noted, wasted")[0][::3] == ("mine", 15)
    assert ask("old.db", "SELECT * FROM shaderfacts_library_notes") == [(1,)]
    run("export", "old.db", "-o", "facts")
    assert Path("facts/tagged.facts").read_text().split("\t")[1:] == ["$Said(a\\tb)\n"]
    assert "$Mute" in run("run", "a.dl", "-F", "facts", "-D", "-")
    ask("old.db", "DROP TABLE notes")
    assert run("query", "old.db", "SELECT * FROM notes")[-1] == "1"
