"""Rules are cut and ordered for Soufflé, and mean what they did."""

import json

import pytest

from shaderfacts.datalog import derive, load_program
from shaderfacts.datalog.engines.souffle.order import Orderer
from shaderfacts.datalog.errors import RuleError
from shaderfacts.datalog.syntax.printer import show, show_body

DECLARATIONS = ".decl e, f, r(a: number, b: number)  .decl n, q(a: number)  .input e, f, n, q\n"
LEAST, MOST = -(2**63), 2**63 - 1


def program(rules):
    return load_program([], texts={"t.dl": DECLARATIONS + rules})


def ordered(text):
    loaded = program(text)
    (rule,) = loaded.lowered[loaded.rules["r"][0]]
    return list(Orderer().order(rule, {"r"}))


def texts(text):
    return [f"{show(rule.head)} :- {show_body(rule.body)}" for rule, _ in ordered(text)]


def test_an_aggregate_is_known_before_the_atom_that_it_is_a_key_for():
    assert texts("r(a, c) :- n(a), b = min x : e(a, x), f(b, c).") == [
        "#0(a, b) :- n(a), b = min x : { e(a, x) }",
        "r(a, c) :- #0(a, b), f(b, c)",
    ]


def test_new_rows_go_first():
    assert texts("r(a, d) :- e(a, b), f(b, c), r(c, d).") == [
        "r(a, d) :- r(c, d), f(b, c), e(a, b)"
    ]
    ((_, plans),) = ordered("r(a, d) :- r(a, b), e(b, c), r(c, d).")
    assert plans == [[0, 1, 2], [2, 1, 0]]


def test_a_recursion_passes_through_a_cut(engine):
    rules = "r(a, a) :- n(a).  r(a, d) :- r(a, b), c = max x : e(b, x), f(c, d), r(a, a)."
    facts = {"n": [(1,)], "e": [(1, 2), (1, 3), (4, 5)], "f": [(2, 9), (3, 4), (5, 6)]}
    assert sorted(derive(program(rules), ["r"], facts, engine)["r"]) == [(1, 1), (1, 4), (1, 6)]


@pytest.mark.parametrize(("pick", "test"), [(max, "<"), (max, "<="), (min, ">"), (min, ">=")])
def test_the_nearest_row_is_found_at_any_distance(engine, pick, test):
    rules = f"r(a, b) :- q(a), b = {pick.__name__} x : {{ n(x), x {test} a }}."
    assert len(ordered(rules)) > 1
    rows = [LEAST + 5, 0, 3, 100_000, MOST - 5]
    points = [LEAST + 1, LEAST + 9, -1025, -1024, 0, 2, 1027, 1028, 50_000, MOST - 9, MOST - 1]
    holds = {"<": int.__lt__, "<=": int.__le__, ">": int.__gt__, ">=": int.__ge__}[test]
    expected = [(a, pick(xs)) for a in points if (xs := [x for x in rows if holds(x, a)])]
    facts = {"n": [(x,) for x in rows], "q": [(a,) for a in points]}
    assert sorted(derive(program(rules), ["r"], facts, engine)["r"]) == expected


def test_the_nearest_row_keeps_to_a_far_bound(engine):
    rules = "r(a, b) :- e(a, last), b = min x : { n(x), x > a, x <= last }."
    assert len(ordered(rules)) > 1
    facts = {"n": [(5,), (9000,)], "e": [(1, 4), (2, 5), (6, 8999), (7, 9000)]}
    assert sorted(derive(program(rules), ["r"], facts, engine)["r"]) == [(2, 5), (7, 9000)]


def test_an_aggregate_that_souffle_gets_wrong_is_refused(engine):
    rules = """r(a, 0) :- q(a).
        r(a + 1, b) :- r(a, b), a < 5, 0 = count : { e(a, x), n(x), x != b }."""
    facts = {"q": [(1,)], "e": [(1, 0), (2, 7)], "n": [(0,), (7,)]}
    if engine == "souffle":
        with pytest.raises(RuleError, match="`b` comes from the recursion"):
            derive(program(rules), ["r"], facts, engine)
    else:
        assert sorted(derive(program(rules), ["r"], facts, engine)["r"]) == [(1, 0), (2, 0)]


PAIRS = ".type Pair = [a: number, b: number]  .decl p(pair: Pair, a: number)\n"


def test_a_record_with_a_pattern_is_still_a_key(engine):
    rules = PAIRS + "p([a, b], a + b) :- e(a, b).  r(a, c) :- f(a, b), p([a, b], c)."
    (text,) = texts(rules)
    assert "p(as(" in text
    facts = {"e": [(1, 2), (3, 4)], "f": [(1, 2), (3, 5)]}
    assert derive(program(rules), ["r"], facts, engine)["r"] == [(1, 3)]


def test_a_plan_keeps_the_written_order_after_its_start():
    ((rule, plans),) = ordered("r(a, c) :- e(b, c), r(a, b), r(a, c).")
    names = [show(atom) for atom in rule.body]
    assert [[names[at] for at in plan] for plan in plans] == [
        ["r(a, b)", "e(b, c)", "r(a, c)"],
        ["r(a, c)", "e(b, c)", "r(a, b)"],
    ]


def test_the_wildcards_of_an_inline_rule_are_its_own(engine):
    rules = """.decl second(b: number) inline
        second(b) :- p([_, b], _).
        p([a, b], 0) :- e(a, b).
        r(a, b) :- p([a, _], _), second(b), 0 = count : { n(x), q(y), x + y = a }."""
    facts = {"e": [(1, 2)], "n": [], "q": []}
    assert derive(program(PAIRS + rules), ["r"], facts, engine)["r"] == [(1, 2)]


@pytest.mark.parametrize(
    ("aggregate", "result"),
    [
        ("max b : p([_, b], _)", 7),
        ("count : { p([5, _], _) }", 3),
        ("count : { p(pair, _), pair = [_, b], b > 6 }", 2),
        ("sum a : p([a, _], _)", 16),
    ],
)
def test_an_aggregate_over_one_atom_takes_records_apart(engine, aggregate, result):
    rows = "p([1, 2], 0). p([5, 6], 0). p([5, 7], 0). p([5, 7], 1). p(nil, 0).\n"
    rules = f"{PAIRS}{rows}r(0, total) :- total = {aggregate}."
    assert derive(program(rules), ["r"], {}, engine)["r"] == [(0, result)]


def test_a_record_keeps_its_backslashes_and_quotes(engine):
    rules = ".type Named = [s: symbol]  .decl s(s: symbol)  .input s  .decl t(x: Named)"
    text = 'C:\\new\\src "a\\"b", x'
    rows = derive(program(f"{rules}  t([s]) :- s(s)."), ["t"], {"s": [(text,)]}, engine)["t"]
    assert [json.loads(row[0]) for row in rows] == [[text]]
