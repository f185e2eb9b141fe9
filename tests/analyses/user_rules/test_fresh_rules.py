"""The tables of users' rules follow whatever they were derived from."""

import os
from pathlib import Path

import pytest
from collection import RULE, Listener, ask, spirv, write

from shaderfacts import (
    DatalogError,
    Observer,
    ShaderfactsError,
    analyze,
    open_database,
    read_relation,
    run_rules,
)


def copier(target, source, facts=""):
    text = f".decl {source}(n: number)\n.input {source}\n.decl {target}(n: number)\n"
    text += f".output {target}\n{target}(n) :- {source}(n).\n{facts}"
    return write(Path(f"{target}.dl"), text)


def constant(name, number):
    return write(Path(f"{name}.dl"), f".decl {name}(n: number)\n.output {name}\n{name}({number}).")


def test_a_change_reaches_each_file_that_reads_it_whatever_their_order(db):
    for name in "cba":
        run_rules(constant(name, 0), db)
    ask(db, "CREATE VIEW through AS SELECT n FROM b")
    run_rules(copier("c", "through"), db)
    run_rules(copier("b", "a"), db)
    assert run_rules(constant("a", 7), db) == {"a": 1}
    assert ask(db, "SELECT * FROM b, c") == [(7, 7)]


def test_files_may_be_given_in_any_order_and_run_only_when_they_must(db):
    files = [copier("b", "a"), constant("a", 7)]
    assert analyze("shaders", db, rules=files).tables == {"a": 1, "b": 1}
    before = db.read_bytes()
    assert analyze("shaders", db, rules=files).tables == {"a": 1, "b": 1}
    assert db.read_bytes() == before


def test_files_that_read_each_other_run_until_they_settle(db):
    run_rules(constant("a", 1), db)
    run_rules(copier("b", "a", "b(2)."), db)
    run_rules(copier("a", "b", "a(3)."), db)
    assert ask(db, "SELECT * FROM a") == ask(db, "SELECT * FROM b") == [(1,), (2,), (3,)]
    with pytest.raises(DatalogError, match="never settle"):
        run_rules(copier("a", "b", "a(n + 1) :- b(n)."), db)


def test_a_change_to_a_users_table_is_noticed(db, cli):
    ask(db, "CREATE TABLE mine AS SELECT 1 AS n")
    run_rules(copier("a", "mine"), db)
    run_rules(copier("b", "a"), db)
    ask(db, "UPDATE mine SET n = 2")
    assert cli("query", db, "SELECT * FROM b").out.split()[-1] == "2"
    ask(db, "UPDATE mine SET n = 3")
    analyze("shaders", db)
    assert ask(db, "SELECT * FROM b") == [(3,)]
    database = open_database(db)
    ask(db, "UPDATE mine SET n = 4")
    with pytest.raises(ShaderfactsError, match=r"`b` is out of date; run a.dl again"):
        read_relation(database, "b")
    database.close()


@pytest.fixture
def interrupted(db):
    class Impatient(Observer):
        def advance(self, count):
            raise KeyboardInterrupt

    run_rules(write(Path("wasted.dl"), RULE), db)
    ask(db, "CREATE VIEW seen AS SELECT * FROM wasted")
    write(Path("shaders/000.spv"), spirv(8))
    write(Path("shaders/new.spv"), spirv(9))
    with pytest.raises(KeyboardInterrupt):
        analyze("shaders", db, observer=Impatient())
    assert ask(db, "SELECT count(*) FROM wasted") == [(3,)]
    return db


@pytest.mark.parametrize("table", ["WASTED", "seen"])
def test_a_query_after_an_interrupted_run_is_not_stale(interrupted, cli, table):
    assert cli("query", interrupted, f"SELECT count(*) FROM {table}").out.split()[-1] == "4"


def test_python_after_an_interrupted_run_is_not_stale(interrupted):
    database = open_database(interrupted)
    assert database["wasted"].count == 4
    database.close()


def test_other_tables_are_read_during_a_run_without_waiting(db, cli):
    class Reader(Observer):
        def advance(self, count):
            seen.append(cli("query", db, "SELECT count(*) FROM dead_writes").out.split()[-1])
            open_database(db).close()

    seen = []
    run_rules(write(Path("wasted.dl"), RULE), db)
    analyze(write(Path("new.spv"), spirv(9)), db, observer=Reader())
    assert seen == ["4"]


def test_a_table_that_cannot_be_brought_up_to_date_gives_no_answer(db, cli):
    for rules in (constant("a", 1), copier("b", "a"), copier("c", "b"), constant("d", 1)):
        run_rules(rules, db)
    assert "the tables of b.dl are out of date" in cli("run", "a.dl", "--db", db, "--forget").err
    os.remove("b.dl")
    analyze("shaders", db, observer=(listener := Listener()))
    assert len(listener.lines) == 2
    ran = cli("query", db, "SELECT * FROM c")
    assert (ran.status, ran.out) == (2, "")
    assert "it reads the results of b.dl" in ran.err
    assert cli("query", db, "SELECT * FROM d").status == 0
    run_rules(constant("a", 5), db)
    assert ask(db, "SELECT * FROM c") == [(5,)]
