"""The shape of plans. Cost is counted in SQLite's instructions, which no other load disturbs."""

import pytest

from shaderfacts.datalog import compile_plan, load_program, prepare
from shaderfacts.datalog.check.strata import strata
from shaderfacts.datalog.engines.sqlite.indexes import choose_indexes
from shaderfacts.datalog.engines.sqlite.script import Search
from shaderfacts.datalog.plan.join_order import order_body
from shaderfacts.datalog.plan.steps import scans

PRELUDE = ".decl a, b, c, r(x: number, y: number)  .input a, b, c\n"


def load(text):
    return load_program([], texts={"t.dl": PRELUDE + text})


def in_sqlite(program):
    return prepare(compile_plan(program, ["r"]), "sqlite")


def instructions(text, size):
    """What the rule for `r` costs when `a` and `b` each have `size` rows under one key."""
    evaluator = in_sqlite(load(text))
    rows = [(0, number) for number in range(size)]
    evaluator.run({"a": rows, "b": rows, "c": [row[::-1] for row in rows]})
    assert evaluator.size("r") > 0
    ticks = []
    evaluator.connection.set_progress_handler(lambda: ticks.append(1), 10)
    for statement in evaluator.script.strata[-1].once:
        evaluator.connection.execute(statement.sql)
    return len(ticks)


@pytest.mark.parametrize(
    "rule",
    [
        "r(y, n) :- a(x, y), n = min k : { b(x, k), k > y, k <= y + 900 }.",
        "r(y, n) :- a(x, y), n = max k : { c(k, x), k <= y }.",
        "r(y, n) :- a(x, y), n = min k : { b(x, k), k > y, !c(k, 5) }.",
        "r(y, k) :- a(x, y), b(x, k), k > y, y + 2 >= k.",
        "r(x, y) :- a(x, y), b(x, k), k > y.",
        "r(x, y) :- a(x, y), b(x, k), c(k, _).",
        "r(x, y) :- a(x, y), 0 = count : { b(x, k), k > y }.",
        "r(x, y) :- a(x, y), !c(x, y), b(x, y).",
        "r(y, z) :- a(_, y), c(k, z), k = j + 1, j = y * 1.",
        "r(y, w) :- a(_, y), b(w, z), c(y, z).",
        ".decl less(x: number, y: number) inline  less(x, y) :- a(_, x), a(_, y), x < y. "
        "r(x, y) :- b(x, y), !less(y, x).",
    ],
)
def test_cost_is_linear(rule):
    assert instructions(rule, 400) < 5 * instructions(rule, 100)


def test_an_aggregate_is_computed_once_however_often_it_is_used():
    once = "r(y, 0) :- a(x, y), n = count : b(x, _), n > 1."
    often = "r(n, n + y) :- a(x, y), n = count : b(x, _), n > 1, !c(n, n)."
    assert instructions(often, 200) < 1.2 * instructions(once, 200)


def test_the_delta_goes_first_and_an_unconnected_atom_waits():
    (rule,) = load("r(x, w) :- a(x, y), b(y, z), r(z, w).").rules["r"]
    steps = order_body(rule.body, {"x", "w"}, first=rule.body[2])
    assert [(scan.atom.relation, scan.keys) for scan in scans(steps)] == [
        ("r", ()),
        ("b", (1,)),
        ("a", (1,)),
    ]


def test_only_what_is_wanted_is_compiled():
    program = load(".decl s, t(x: number)  r(x, y) :- a(x, y). s(x) :- r(x, _). t(x) :- b(x, _).")
    assert set(compile_plan(program, ["s"]).tables) == {"a", "r", "s"}
    plan = compile_plan(program, ["s"], given=["a", "b", "r"])
    assert (plan.inputs, len(plan.strata)) == (("r",), 1)


@pytest.mark.parametrize(
    ("searches", "indexes"),
    [
        ([], [(0, 1, 2)]),
        ([({0}, None), ({0, 1}, 2)], [(0, 1, 2)]),
        ([({2}, None), ({1, 2}, None)], [(2, 1, 0)]),
        ([({0}, 2), ({0}, None)], [(0, 2, 1)]),
        ([({0}, None), ({1}, None), ({0, 1}, None)], [(0, 1, 2), (1, 0, 2)]),
    ],
)
def test_index_choice(searches, indexes):
    assert list(choose_indexes([Search(frozenset(k), r) for k, r in searches], 3)) == indexes


@pytest.mark.parametrize(
    ("hint", "body", "count"),
    [
        ("", "t(x, y, 1)", 1),
        ("", "a(x, _), t(x, y, 1)", 1),
        ("", "a(x, y), t(x, _, y)", 2),
        ("btree", "a(x, y), t(x, _, y)", 1),
        ("btree", "a(y, _), t(x, _, y)", 2),
        ("", "y = range(0, 9), t(x, _, y)", 2),
    ],
)
def test_an_index_is_made_only_where_it_pays(hint, body, count):
    program = load(
        f".decl t(x: number, y: number, z: number) {hint}  .input t  r(x, y) :- {body}. "
        "r(x, z) :- a(x, y), t(x, y, z), t(y, _, _)."
    )
    assert len(in_sqlite(program).script.tables["t"].indexes) == count


def test_a_key_of_two_types_is_found_in_an_index_of_another_order():
    program = load(
        ".decl t(x: number, y: number, mode: symbol)  .decl m(mode: symbol)  .input t, m "
        'r(x, 1) :- a(x, _), t(x, _, "read").  r(x, 2) :- a(x, _), !t(x, _, "read"). '
        "r(x, 3) :- m(mode), t(x, _, mode)."
    )
    evaluator = in_sqlite(program)
    assert evaluator.script.tables["t"].indexes == ((2, 0, 1),)
    evaluator.run({"a": [(1, 0), (2, 0)], "t": [(1, 5, "read")]})
    assert sorted(evaluator.rows("r")) == [(1, 1), (2, 2)]


def test_strata_of_a_long_chain_and_a_cycle():
    graph = {str(i): [str(i + 1)] for i in range(5000)} | {"5000": ["4998"]}
    found = strata(graph, ["0"])
    assert sorted(found[0]) == ["4998", "4999", "5000"]
    assert found[1:] == [[str(i)] for i in reversed(range(4998))]
