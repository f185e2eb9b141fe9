import graphlib
import json
import operator
from pathlib import Path

import pytest
from collection import ask, fill

from shaderfacts import Observer, analyze, datalog
from shaderfacts.analyses import library
from shaderfacts.analyses.results.stored import opened
from shaderfacts.datalog.syntax.tree import Atom, Comparison, Constant, Variable, written_name

COMPARISONS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le}
COMPARISONS |= {">": operator.gt, ">=": operator.ge}
RULES = """\
.decl early(write: Instruction)
// It stands in the first lines.
early(write) :- dead_write(write, _, _), source_line(write, _, line), line < 3.
.decl flagged(write: Instruction)
.output flagged
flagged(write) :- store(write, _, _, _), early(write).
.decl wasted(write: Instruction, total: number)
.output wasted
// Dead, and counted with all the others.
wasted(write, total) :- dead_write(write, _, _), !live_write(write),
    total = count : dead_write(_, _, _).
.decl plain(write: Instruction)
.output plain
plain(write) :- dead_write(write, _, "overwritten").
"""


def plain_value(term, values):
    """None for a wildcard or an expression."""
    if isinstance(term, Variable):
        return values.get(written_name(term.name))
    return term.value if isinstance(term, Constant) else None


def agrees(row, pattern):
    return all(wanted in (None, value) for value, wanted in zip(row, pattern, strict=True))


def follows(rule, step, premises):
    """Whether the step is the rule, with its values put in."""

    def is_instance(atom, other):
        pattern = [plain_value(term, step["values"]) for term in atom.arguments]
        return atom.relation == other.get("relation") and agrees(other["arguments"], pattern)

    def holds(literal, premise):
        if isinstance(literal, Atom):
            return premise["kind"] in ("derived", "given") and is_instance(literal, premise)
        if not isinstance(literal, Comparison):
            return premise["kind"] == "negation" and is_instance(literal.body[-1], premise)
        sides = [plain_value(side, step["values"]) for side in (literal.left, literal.right)]
        return None in sides or COMPARISONS[literal.operator](*sides)

    if len(rule.body) != len(premises) or not is_instance(rule.head, step):
        return False
    return all(map(holds, rule.body, premises))


@pytest.mark.parametrize(
    ("case", "query"),
    [
        ("both_branches_overwrite_element.comp", "dead_write(_, _, _)"),
        ("out_and_inout_parameters.comp", "dead_write(_, _, _)"),
        ("call_reads_global.comp", "live_write(_)"),
        ("loops_with_two_exits.comp", "trip_count(_, _)"),
    ],
)
def test_each_step_follows_from_its_rule_and_the_facts(cli, cases_db, case, query):
    ran = cli("explain", cases_db, query, "--module", case, "--depth", "0", "--format", "json")
    answer = json.loads(ran.out)
    steps, program = answer["steps"], library.program()
    assert answer["holds"] and len(steps) > 30
    graphlib.TopologicalSorter({n: step["premises"] for n, step in enumerate(steps)}).prepare()

    truth = datalog.cached_evaluator([library.RULES], [query.partition("(")[0]])
    ((module,),) = ask(cases_db, "SELECT id FROM modules WHERE module = ?", answer["module"])
    with opened(cases_db, Observer()) as stored:
        truth.run(stored.facts(truth.inputs, module), profile=datalog.Profile())  # Keeps all rows.
    for step in steps:
        name = step.get("relation")
        if name in truth.tables:
            has_row = any(agrees(row, step["arguments"]) for row in truth.rows(name))
            assert has_row == (step["kind"] != "negation"), step
        if step["kind"] == "given":
            assert program.relations[name].is_input
        if step["kind"] == "derived":
            premises = [steps[number] for number in step["premises"]]
            rules = [r for r in program.rules[name] if r.location.line == step["rule"]["line"]]
            assert any(follows(rule, step, premises) for rule in rules), step


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Three modules, analysed with `RULES`."""
    folder = tmp_path_factory.mktemp("queries")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        Path("own.dl").write_text(RULES)
        analyze(fill(Path("shaders"), 3), "shaders.db", rules=["own.dl"])
    return folder


@pytest.fixture
def explain(cli, folder, monkeypatch):
    monkeypatch.chdir(folder)
    Path("own.dl").write_text(RULES)
    return lambda *arguments: cli("explain", "shaders.db", *arguments)


def second_dead_write():
    return ask("shaders.db", "SELECT instruction FROM dead_writes ORDER BY module")[1][0]


def test_a_proof_has_comments_places_names_and_lines(explain):
    write = second_dead_write()
    text = explain(f"dead_write({write}, _, _)").out
    assert text.startswith(
        'In shaders/001.spv:\ndead_write(<store to data[0], line 4>, <data[0]>, "overwritten")\n'
        "|  A later write replaces it before anything reads it. (rules/memory/dead_writes.dl:"
    )
    assert "<store to data[0], line 5>)" in text
    assert str(write) not in text
    assert (
        f"<{write}: store to data[0], line 4>" in explain(f"dead_write({write}, _, _)", "--ids").out
    )

    shallow, whole = (explain(f"dead_write({write},_,_)", "--depth", n).out for n in ("1", "0"))
    assert len(shallow) < len(text) < len(whole)
    assert "raise --depth" in shallow
    assert "..." not in whole


def test_a_fact_that_does_not_hold_names_what_stops_each_rule(explain):
    ((live,),) = ask("shaders.db", "SELECT later FROM overwritten_by LIMIT 1")
    ran = explain(f"dead_write({live}, _, _)", "--format", "json")
    answer = json.loads(ran.out)
    steps = answer["steps"]
    rules = [steps[number] for number in steps[answer["roots"][0]]["premises"]]
    assert (ran.status, answer["holds"]) == (0, False)
    assert len(rules) == len(library.program().rules["dead_write"])
    for rule in rules:
        *held, failed = (steps[number]["holds"] for number in rule["premises"])
        assert all(held) and not failed
    assert (
        "!live_write(<store to data[0], line 5>)  [fails" in explain(f"dead_write({live},_,_)").out
    )


def test_an_empty_relation_names_the_condition_that_emptied_it(explain):
    text = explain("flagged(_)").out
    assert explain("flagged").out == text
    assert "own.dl:3: It stands in the first lines." in text
    assert text.rstrip().endswith("line < 3  with line = 4  [fails]")


def test_a_users_proof_goes_on_into_the_library_after_the_file_is_gone(explain):
    Path("own.dl").unlink()
    text = explain(f"plain({second_dead_write()})").out
    assert text.startswith("In shaders/001.spv:\nplain(<store to data[0], line 4>)\n")
    assert f"({Path('own.dl').absolute()}:14)" in text
    assert "(rules/memory/dead_writes.dl:" in text


def test_a_rule_that_counts_across_modules_is_proved_on_all(explain):
    text = explain(f"wasted({second_dead_write()}, _)").out
    assert text.startswith("wasted(<store to data[0], line 4>, 3)  [in shaders/001.spv]\n")


def test_dense_private_and_unstored_relations(explain):
    ((entry,),) = ask("shaders.db", "SELECT entry FROM function LIMIT 1")
    assert "dominator_tree(" in explain(f"dominates({entry}, _)").out
    assert "overwrites(<store to" in explain("overwrites(_, _)").out
    assert "rules/checks/dead_write.dl" in explain('finding(_, "dead-write", _)').out
    Path("check.dl").write_text('finding(at, "mine", "a store") :- store(at, _, _, _).')
    assert "(check.dl:1)" in explain("finding(_, _, _)", "--rules", "check.dl").out


def test_wrong_questions(explain):
    for arguments, message in {
        ("dead_writ(_, _, _)",): "did you mean `dead_write`?",
        ("flaged(_)",): "did you mean `flagged`?",
        ("dead_write(_)",): "3",
        ("dead_write(x, _, _)",): "constants or `_`",
        ("dead_write(1, ",): "query:1:",
        (f"dead_write({99 << 42}, _, _)",): "is not an id of any module",
        (f"dead_write({second_dead_write()}, _, _)", "--module", "000.spv"): "those of shaders/001",
    }.items():
        ran = explain(*arguments)
        assert (ran.status, ran.out) == (2, "")
        assert message in ran.err
