"""Users' rules on a database, from Python."""

import os
import re
import shutil
from pathlib import Path

import pytest
from collection import ASSEMBLY, DEAD_LINE, RULE, Listener, ask, spirv, write
from shader_tools import ROOT

import shaderfacts
from shaderfacts import DatalogError, Limits, Profile, ShaderfactsError, analyze, run_rules
from shaderfacts.analyses import library
from shaderfacts.analyses.run import forget_rules
from shaderfacts.ir_export.spirv.tools import assemble
from shaderfacts.rewriter.driver.pipeline import PASSES

ENDLESS = ".decl wasted(n: number)\n.output wasted\nwasted(0).\nwasted(n + 1) :- wasted(n).\n"


def rules(text, name="mine.dl"):
    return write(Path(name), text)


def tables(db):
    return {name for (name,) in ask(db, "SELECT name FROM sqlite_master WHERE type = 'table'")}


@pytest.mark.parametrize("engine", ["sqlite", "souffle", "pydatalog"])
def test_an_output_becomes_a_table_with_no_new_export(db, engine):
    if engine == "souffle" and not shutil.which("souffle"):
        pytest.skip("souffle is not on PATH")
    shutil.rmtree("shaders")
    assert run_rules(rules(RULE), db, engine=engine) == {"wasted": 3}
    found = ask(db, "SELECT module, wasted.line FROM wasted JOIN instructions ON id = write")
    assert sorted(found) == [(f"shaders/00{n}.spv", DEAD_LINE) for n in range(3)]


def test_every_public_relation_is_in_scope(db):
    public = library.public_relations()
    text = ".decl size(relation: symbol, rows: number)\n.output size\n"
    for name, relation in public.items():
        blanks = ", ".join("_" * len(relation.columns))
        text += f'size("{name}", n) :- n = count : {{ {name}({blanks}) }}.\n'
    run_rules(rules(text), db)
    sizes = dict(ask(db, "SELECT * FROM size"))
    assert sizes.keys() == public.keys()
    assert sizes["dead_write"] == 3
    assert sizes["may_alias"] > 0
    assert not tables(db) & (public.keys() - library.stored_relations().keys())


def test_module_of_takes_any_id(db):
    text = """.decl home(module: Module)
        .output home
        home(module) :- (implied_value(id, _, _, _, _) ; type(id, _, _, _, _, _, _)),
                        module_of(id, module)."""
    run_rules(rules(text), db)
    assert sorted(ask(db, "SELECT * FROM home")) == sorted(ask(db, "SELECT module FROM ir_module"))


def test_a_private_name_of_the_library_is_free(db):
    private = next(name for name, one in library.program().relations.items() if not one.doc)
    text = f".decl {private}(n: number)\n.output {private}\n{private}(7) :- may_alias(_, _)."
    assert run_rules(rules(text), db) == {private: 1}


def test_edited_rules_replace_only_their_own_results(db):
    ask(db, "CREATE TABLE notes AS SELECT 'mine' AS note")
    run_rules(rules(RULE.replace("wasted", "other"), "other.dl"), db)
    before = tables(db)
    run_rules(rules(RULE), db)
    run_rules(rules(RULE.replace("wasted", "renamed")), db)
    assert tables(db) == before | {"renamed"}
    assert forget_rules("mine.dl", db) == ["renamed"]
    assert tables(db) == before
    assert ask(db, "SELECT count(*), note FROM other, notes") == [(3, "mine")]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Dead_Writes", "taken by one of ours, which your view `noted` reads"),
        ("loops", "taken by one of ours, which other.dl reads"),
        ("shaderfacts_code", "taken by our bookkeeping"),
        ("notes", "taken by a table or view of yours"),
        ("wasted", "taken by a result of other.dl"),
    ],
)
def test_a_name_that_is_taken_is_refused(db, name, message):
    ask(db, "CREATE TABLE notes (note)")
    ask(db, "CREATE VIEW noted AS SELECT count(*) FROM dead_writes")
    run_rules(rules(f"{RULE}.decl loops(line: number)\n.input loops", "other.dl"), db)
    before = db.read_bytes()
    mine = rules(f"\n.decl {name}(n: number)\n.output {name}\n{name}(1).")
    with pytest.raises(DatalogError, match=f"^mine.dl:2:.*{message}"):
        analyze("./shaders", db, rules=[mine])
    assert db.read_bytes() == before


def test_a_renamed_file_keeps_its_tables(db):
    run_rules(rules(RULE), db)
    os.rename("mine.dl", "better.dl")
    assert run_rules("better.dl", db) == {"wasted": 3}
    assert ask(db, "SELECT name FROM shaderfacts_rules") == [("better.dl",)]


def test_results_follow_the_modules_even_when_the_file_is_gone(db):
    rules(RULE, "parts/wasted.dl")
    analyze("shaders", db, rules=[rules('\ufeff.include "parts/wasted.dl"\r\n')])
    ask(db, "CREATE INDEX by_line ON wasted (line)")
    shutil.rmtree("parts")
    write(Path("shaders/new.spv"), spirv(7))
    assert analyze("shaders", db).tables == {"wasted": 4}
    assert ask(db, "SELECT name FROM sqlite_master WHERE name = 'by_line'")


def test_rules_can_read_a_table_of_the_users(db):
    ask(db, "CREATE TABLE watched (note, line)")
    text = RULE.replace("line).", "line), watched(line).") + ".decl watched(line: number)\n"
    mine = rules(text + ".input watched")
    assert analyze("shaders", db, rules=[mine]).tables == {"wasted": 0}
    ask(db, "INSERT INTO watched VALUES ('look', ?)", DEAD_LINE)
    assert analyze("shaders", db, rules=[mine]).tables == {"wasted": 3}

    ask(db, "DROP TABLE watched")
    os.remove("shaders/000.spv")
    ask(db, "UPDATE shaderfacts_rules SET is_current = 0")
    analyze("shaders", db, observer=(listener := Listener()))
    assert "no table `watched`; so the tables of mine.dl are out of date" in listener.lines[0]


@pytest.mark.parametrize("limits", [Limits(rounds=50), Limits(rows=50), Limits(seconds=0.05)])
def test_a_rule_that_never_ends_is_named_and_changes_nothing(db, limits):
    run_rules(rules(RULE), db)
    before = db.read_bytes()
    with pytest.raises(DatalogError, match=r"^mine.dl:4:1: stopped: this rule for `wasted`"):
        run_rules(rules(ENDLESS), db, limits=limits)
    assert db.read_bytes() == before


def test_a_profile_has_the_rows_of_each_rule(db):
    run_rules(rules(RULE), db, profile=(profile := Profile()))
    assert [(str(cost.location), cost.rows) for cost in profile.costs()] == [("mine.dl:3:1", 3)]


def test_relations_are_read_from_a_sqlite_utils_database(db):
    database = shaderfacts.open_database(db)
    assert [row["line"] for row in database["dead_writes"].rows] == [DEAD_LINE] * 3
    database["notes"].insert({"note": "mine"})
    assert shaderfacts.read_relation(database, "notes") == [("mine",)]
    entry = shaderfacts.read_relation(database, "function")[0][2]
    assert (entry, entry) in shaderfacts.read_relation(database, "dominates")
    with pytest.raises(DatalogError, match="did you mean `dead_write"):
        shaderfacts.read_relation(database, "dead_wrte")
    database.close()
    assert ask(db, "SELECT * FROM notes") == [("mine",)]


def test_an_analysis_in_pydatalogs_syntax_is_saved_as_a_table(db):
    from pyDatalog import pyDatalog

    database = shaderfacts.open_database(db)
    pyDatalog.clear()
    shaderfacts.load_predicates(database, "dead_write", "source_line")
    pyDatalog.load("dead_line(W, L) <= dead_write(W, D, R) & source_line(W, F, L)")
    for _ in range(2):
        assert shaderfacts.save_table(database, "dead", ["write", "line"], "dead_line(W, L)") == 3
    assert ask(db, "SELECT line FROM dead") == [(DEAD_LINE,)] * 3
    with pytest.raises(ShaderfactsError, match="`notes` is taken"):
        database["notes"].insert({"note": "mine"})
        shaderfacts.save_table(database, "notes", ["n"], [(1,)])


def test_the_manual_names_the_whole_api_and_its_examples_run(db):
    manual = (ROOT / "docs/python.md").read_text("utf-8")
    assert sorted(re.findall(r"(?m)^\| `@?(\w+)", manual.partition("## Analysing")[2])) == sorted(
        shaderfacts.__all__
    )
    assert all(getattr(shaderfacts, name) for name in shaderfacts.__all__)
    original = write(Path("shaders/blur.spv"), assemble(ASSEMBLY)).read_bytes()
    names = {}
    try:
        exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", manual)), names)
    finally:
        PASSES.pop("unread-writes", None)
    assert ask(db, "SELECT line FROM dead_lines") == [(DEAD_LINE,)] * 3
    assert (names["finding"]["line"], names["finding"]["check"]) == (3, "short")
    assert len(names["smaller"]) < len(original)
