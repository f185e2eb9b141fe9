"""The order of a rule's atoms is the planner's, unless `.plan` gives one."""

import re
import sqlite3
from itertools import permutations

import pytest
from datalog.random_programs import RandomProgram

from shaderfacts.datalog import (
    LimitExceeded,
    Limits,
    Profile,
    compile_plan,
    fit_to_rows,
    fit_to_tables,
    load_program,
    prepare,
)

PRELUDE = ".decl big, kind, small, r(x: number, y: number)  .input big, kind, small\n"
FACTS = {
    "big": [(n, n + 1) for n in range(3000)],
    "kind": [(n, n % 2) for n in range(3000)],
    "small": [(7, 0), (8, 0)],
}


def plan_of(rule):
    return compile_plan(load_program([], texts={"t.dl": PRELUDE + rule}), ["r"])


def orders(plan):
    return [re.sub(r"@[\d:]+", "", origin.order) for origin in prepare(plan).origins]


@pytest.mark.parametrize(
    ("atoms", "order"),
    [
        (["kind(x, k)", "kind(y, k)", "big(x, y)", "small(x, _)"], "small, big, kind, kind"),
        (["kind(x, k)", "kind(y, k)", "big(x, y)"], "big, kind, kind"),
        (["small(x, _)", "big(y, _)", "y > x", "y < x + 3"], "small, big"),
        (["big(z, y)", "z = x * 2", "small(x, _)"], "small, big"),
        (
            ["big(x, _)", "y = count : { kind(z, k), big(x, z), kind(x, k) }"],
            "big, count{big, kind, kind}",
        ),
    ],
)
def test_every_way_to_write_a_body_gets_the_same_good_order(atoms, order):
    found = {
        orders(fit_to_rows(plan_of(f"r(x, y) :- {', '.join(body)}."), FACTS))[0]
        for body in permutations(atoms)
    }
    assert len(found) == 1
    assert found.pop().replace("kind, big, kind", "big, kind, kind") == order


def test_sizes_of_tables_decide_too():
    connection = sqlite3.connect(":memory:")
    for swapped in (False, True):
        for name, rows in zip(
            ("big", "small")[:: -1 if swapped else 1], (FACTS["big"], FACTS["small"]), strict=True
        ):
            connection.executescript(f"drop table if exists {name}; create table {name} (x, y)")
            connection.executemany(f"insert into {name} values (?, ?)", rows)
        plan = fit_to_tables(plan_of("r(x, z) :- big(x, y), small(x, z)."), connection)
        assert orders(plan) == ["big, small" if swapped else "small, big"]


def test_a_plan_overrides_the_planner(full_engine):
    rules = """r(x, y) :- small(x, _), kind(x, y). .plan 0: (2, 1)
               r(y, k) :- r(x, k), big(x, y), y < 11. .plan 0: (2, 1)"""
    evaluator = prepare(fit_to_rows(plan_of(rules), FACTS), full_engine)
    assert [origin.order for origin in evaluator.origins] == ["kind, small", "big, r"]
    evaluator.run(FACTS)
    assert evaluator.rows("r") == [(7, 1), *((n, k) for n in (8, 9, 10) for k in (0, 1))]


def test_a_stopped_run_has_its_order_in_the_profile(full_engine):
    plan, profile = plan_of("r(x, y) :- kind(x, k), big(y, _), k < y."), Profile()
    with pytest.raises(LimitExceeded):
        prepare(plan, full_engine).run(FACTS, limits=Limits(rows=10), profile=profile)
    assert [cost.orders for cost in profile.costs()] == [("kind, big",)]


def test_planned_programs_give_the_same_rows(engine):
    for seed in range({"native": 60, "sqlite": 20}.get(engine, 8)):
        sample = RandomProgram(seed, for_souffle=engine == "souffle")
        plan = compile_plan(load_program([], texts={"p": sample.text()}), sample.wanted)
        facts = {name: list(rows) for name, rows in sample.facts.items()}
        evaluator = prepare(fit_to_rows(plan, facts), engine)
        evaluator.run(facts)
        expected = sample.evaluate()
        assert all(evaluator.rows(name) == sorted(expected[name]) for name in sample.wanted), seed


def test_the_profile_tells_the_atoms_of_one_relation_apart(full_engine):
    plan, profile = plan_of("r(x, y) :- kind(x, k), kind(y, k). .plan 0: (2, 1)"), Profile()
    prepare(plan, full_engine).run({"kind": [(1, 2)]}, profile=profile)
    ((order,),) = (cost.orders for cost in profile.costs())
    assert re.fullmatch(r"kind@\d+:24, kind@\d+:12", order)
