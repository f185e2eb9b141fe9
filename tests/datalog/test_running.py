"""The evaluator, stored tables, limits and hooks."""

import signal
import sqlite3

import pytest

from shaderfacts.datalog import (
    EngineError,
    FactError,
    LimitExceeded,
    Limits,
    Profile,
    compile_plan,
    derive,
    load_program,
    prepare,
)

PROGRAM = load_program(
    [],
    texts={
        "t.dl": """.decl edge, path(a: number, b: number)  .input edge
        path(a, b) :- edge(a, b).
        path(a, c) :- edge(a, b), path(b, c).
        .decl endless, slow(n: number)
        endless(a) :- edge(a, _).
        endless(n + 1) :- endless(n).
        slow(n) :- n = count : { edge(a, _), edge(b, _), edge(c, _), edge(d, _), a + b < c + d }.
        .decl huge(a: number, b: number, c: number, s: symbol)
        huge(a, b, c, "@") :- edge(a, _), edge(b, _), edge(c, _).""".replace("@", "x" * 500)
    },
)
CHAIN = {"edge": [(i, i + 1) for i in range(900)]}


@pytest.fixture
def evaluator_for(full_engine):
    return lambda *relations: prepare(compile_plan(PROGRAM, relations), full_engine)


def test_an_evaluator_forgets_the_last_run(evaluator_for):
    evaluator = evaluator_for("path")
    evaluator.run({"edge": CHAIN["edge"][:100] * 2})
    assert evaluator.size("path") == 5050
    evaluator.run({"edge": iter([(7, 8)])})
    assert evaluator.rows("path") == [(7, 8)]


def test_a_wrong_row_is_refused(evaluator_for):
    with pytest.raises(FactError, match="does not fit the columns of `edge`"):
        evaluator_for("path").run({"edge": [(1, 2, 3)]})


def test_hooks(evaluator_for):
    profile, positions = Profile(), []
    facts = {"edge": CHAIN["edge"][:3]}
    evaluator_for("path").run(facts, profile=profile, progress=positions.append)
    assert {cost.location.line: cost.rows for cost in profile.costs()} == {2: 3, 3: 3}
    assert [(p.relations, p.round, p.rows) for p in positions] == [
        (("path",), number, rows) for number, rows in enumerate((0, 3, 5, 6))
    ]


@pytest.mark.parametrize(
    ("relation", "limits", "message"),
    [
        ("endless", Limits(rounds=10), "t.dl:6:9: .*`endless`.* 10 rounds"),
        ("endless", Limits(rows=1000), "t.dl:6:9: .*`endless`.* 1,000 rows"),
        ("slow", Limits(seconds=0.05), "t.dl:7:9: .*`slow`.* 0.05 seconds"),
        ("huge", Limits(rows=10), "`huge`.* 10 rows"),
    ],
)
def test_a_limit_names_the_rule_and_leaves_the_evaluator_usable(
    evaluator_for, relation, limits, message
):
    evaluator = evaluator_for(relation)
    with pytest.raises(LimitExceeded, match=message):
        evaluator.run(CHAIN, limits=limits)
    evaluator.run({})
    assert evaluator.rows(relation) == ([(0,)] if relation == "slow" else [])


def test_every_engine_keeps_the_time_limit(engine):
    with pytest.raises(LimitExceeded, match=r"0\.1 seconds"):
        derive(PROGRAM, ["endless"], CHAIN, engine, limits=Limits(seconds=0.1))


def test_ctrl_c_interrupts_a_long_statement(evaluator_for):
    evaluator = evaluator_for("slow")
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            evaluator.run(CHAIN, progress=lambda _: signal.setitimer(signal.ITIMER_REAL, 0.05))
    finally:
        signal.signal(signal.SIGALRM, previous)


@pytest.fixture(params=["", "create index backwards on edge (b, a)"], ids=["copied", "in place"])
def stored(request, tmp_path):
    """A connection with a read-only database attached, in which `path` has a stale row."""
    with sqlite3.connect(tmp_path / "facts.db") as writer:
        writer.executescript(
            f"""create table edge (note, b integer, a integer, primary key (a, b)) without rowid;
                {request.param};
                insert into edge values ('', 2, 1), ('', 3, 2);
                create table path (a, b); insert into path values (9, 9);"""
        )
    writer.close()
    connection = sqlite3.connect("file::memory:", uri=True)
    connection.execute("attach ? as facts", [f"{(tmp_path / 'facts.db').as_uri()}?mode=ro"])
    yield connection
    assert connection.execute("select * from temp.sqlite_master").fetchall() == []
    assert connection.execute("select * from path").fetchall() == [(9, 9)]


def test_stored_tables_are_read_and_left_alone(evaluator_for, stored):
    with evaluator_for("path").on_database(stored):
        assert set(stored.execute("select * from temp.path")) == {(1, 2), (2, 3), (1, 3)}


def test_a_stopped_run_leaves_nothing_behind(evaluator_for, stored):
    evaluator = evaluator_for("path", "endless")
    with pytest.raises(LimitExceeded), evaluator.on_database(stored, limits=Limits(rows=50)):
        pass


def test_a_table_of_anyone_s_is_read_by_its_declared_types(full_engine):
    text = """.decl i, r(n: number, f: float, s: symbol, u: unsigned)  .input i
              r(n + 1, f * 2, cat(s, "!"), u + 1) :- i(n, f, s, u)."""
    connection = sqlite3.connect(":memory:")
    connection.executescript(
        """create table i (n, f, s, u);
           insert into i values ('4', 1, 7, -2), (2.0, '0.25', 'x', 0), (null, 1, 'y', 1);"""
    )
    evaluator = prepare(compile_plan(load_program([], texts={"t.dl": text}), ["r"]), full_engine)
    with evaluator.on_database(connection):
        assert set(connection.execute("select * from r")) == {(5, 2.0, "7!", -1), (3, 0.5, "x!", 1)}


def test_a_missing_table_is_named(evaluator_for):
    evaluator, empty = evaluator_for("path"), sqlite3.connect(":memory:")
    with pytest.raises(FactError, match="no table `edge`"), evaluator.on_database(empty):
        pass


def test_a_functor_that_fails_is_not_taken_for_ctrl_c():
    text = ".decl i, r(a: number)  .input i  r(a ^ 2) :- i(a)."
    with pytest.raises(EngineError, match=r"t\.dl:1:34: a functor failed"):
        derive(load_program([], texts={"t.dl": text}), ["r"], {"i": [("text",)]}, "sqlite")
