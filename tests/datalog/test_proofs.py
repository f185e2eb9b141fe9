import graphlib

import pytest
from datalog.random_programs import RandomProgram, solutions, value

from shaderfacts.datalog import (
    Prover,
    Query,
    RuleError,
    compile_plan,
    load_program,
    parse_query,
    prepare,
)

RULES = """
.type Node <: number
.decl edge(a: Node, b: Node)  .input edge
.decl closed, start(a: Node)  .input closed, start
start(0).
.decl forward(a: Node, b: Node) inline
forward(a, b) :- a < b.
.decl reached(a: Node)
reached(a) :- start(a).
// An open node is reached along a forward edge.
reached(b) :- forward(a, b), reached(a), edge(a, b), !closed(b).
.decl fan(a: Node, size: number)
fan(a, size + 1) :- reached(a), size = count : edge(a, _), size > 0.
"""
PROGRAM = load_program([], texts={"t.dl": RULES})
FACTS = {"edge": [(0, 1), (1, 2), (1, 0), (2, 3)], "closed": [(2,)], "start": [(9,)]}


def prover_for(facts):
    return Prover(PROGRAM, prepare(compile_plan(PROGRAM, ["fan"])), facts)


def steps(root):
    found, waiting = {}, [root]
    while waiting:
        proof = waiting.pop()
        if proof not in found:
            found[proof] = [premise.proof for premise in proof.premises if premise.proof]
            waiting += found[proof]
    return found


def test_a_proof_has_each_kind_of_premise():
    proof = prover_for(FACTS).prove("fan", (1, 3))
    assert [premise.kind for premise in proof.premises] == ["atom", "aggregate", "constraint"]
    assert proof.values == {"a": 1, "size": 2}
    reached = proof.premises[0].proof
    assert reached.rule.comment == "An open node is reached along a forward edge."
    forward, _, edge, not_closed = reached.premises
    assert forward.proof.premises[0].text == "a < b"
    assert (edge.proof.row, edge.proof.rule) == ((0, 1), None)
    assert (not_closed.kind, not_closed.query) == ("negation", ("closed", (1,)))


def test_a_min_or_max_is_proved_by_the_rows_that_give_its_value():
    text = RULES + ".decl far(a: Node)\nfar(a) :- a = max b : { reached(c), edge(c, b) }."
    program = load_program([], texts={"t.dl": text})
    (fold,) = (
        Prover(program, prepare(compile_plan(program, ["far"])), FACTS).prove("far", (2,)).premises
    )
    assert [(p.relation, p.row) for p in fold.witnesses] == [("reached", (1,)), ("edge", (1, 2))]


def test_a_given_row_is_a_leaf_even_if_its_relation_has_rules():
    prover = prover_for(FACTS)
    assert prover.prove("start", (9,)).rule is None
    assert prover.prove("start", (0,)).rule.text == "start(0)."
    assert prover.prove("start", (5,)) is None


def test_long_chains_and_the_depth_limit():
    prover = prover_for({"edge": [(i, i + 1) for i in range(2000)]})
    assert sum(p.relation == "reached" for p in steps(prover.prove("reached", (2000,)))) == 2001
    shallow = steps(prover.prove("reached", (2000,), depth=2))
    assert [p.row for p in shallow if p.truncated and p.relation == "reached"] == [(1998,)]


def test_why_not_finds_the_first_condition_that_fails():
    prover = prover_for(FACTS)
    from_start, along_edge = prover.why_not(parse_query(PROGRAM, "reached(2)")).attempts
    assert (from_start.held, from_start.failed.query) == ([], ("start", (2,)))
    assert [part.text for part in along_edge.held] == ["reached(a)", "forward(a, b)", "edge(a, b)"]
    assert (along_edge.failed.text, along_edge.failed.proof.row) == ("!closed(b)", (2,))
    (attempt,) = prover.why_not(Query("fan", (1, 7))).attempts
    assert (attempt.failed.text, attempt.failed.values) == ("fan(a, size + 1)", {"a": 1, "size": 2})
    assert prover.why_not(Query("edge", (5, None))).attempts == []


def test_why_a_relation_is_empty():
    (attempt,) = prover_for({}).why_not(parse_query(PROGRAM, "fan(_, _).")).attempts
    assert (attempt.failed.text, attempt.failed.values) == ("size > 0", {"size": 0})


def test_the_failure_is_the_broadest_query_with_no_rows():
    text = (
        RULES
        + """.decl far, odd(a: Node)
    far(b) :- reached(a), b = max c : { edge(c, a), closed(a) }.
    odd(a) :- reached(a), edge(a, 7)."""
    )
    program = load_program([], texts={"t.dl": text})
    prover = Prover(program, prepare(compile_plan(program, ["far", "odd"])), FACTS)
    assert prover.why_not(Query("odd", (None,))).attempts[0].failed.query == ("edge", (None, 7))
    assert prover.why_not(Query("far", (None,))).attempts[0].failed.query == ("closed", (0,))


def test_queries():
    prover = prover_for(FACTS)
    assert sorted(prover.rows(parse_query(PROGRAM, "edge(1, _)"))) == [(1, 0), (1, 2)]
    assert prover.rows(Query("forward", (1, 2))) == [(1, 2)]
    for text, message in {
        "fam(1, _)": "did you mean `fan`",
        'fan("a", _)': "takes a number",
        "fan(x, x)": "constants or `_`",
        "forward(1, _)": "must give its arguments",
    }.items():
        with pytest.raises(RuleError, match=message):
            prover.rows(parse_query(PROGRAM, text))


@pytest.mark.parametrize("seed", range(25))
def test_each_step_follows_from_its_rule_and_the_facts(seed):
    sample = RandomProgram(seed)
    program = load_program([], texts={"p": sample.text()})
    prover = Prover(program, prepare(compile_plan(program, sample.wanted)), sample.facts)
    truth = sample.evaluate()
    # The rules follow the declarations and the `.input`, one a line.
    rules = dict(enumerate((r for layer in sample.layers for r in layer), len(sample.arities) + 2))
    for name in sample.wanted:
        for row in truth[name]:
            graph = steps(prover.prove(name, row))
            graphlib.TopologicalSorter(graph).prepare()  # Raises if a row rests on itself.
            for proof in graph:
                if proof.rule is None:
                    assert proof.row in sample.facts[proof.relation]
                    continue
                rule = rules[proof.rule.location.line]
                assert (rule.relation, *(value(t, proof.values) for t in rule.head)) == (
                    proof.relation,
                    *proof.row,
                )
                cited = {relation: set() for relation in truth}
                for premise in graph[proof]:
                    cited[premise.relation].add(premise.row)
                for literal in rule.body:
                    is_atom = literal.text.partition("(")[0] in truth
                    assert solutions([literal], proof.values, cited if is_atom else truth)
        absent = (7,) * sample.arities[name]
        if absent not in truth[name]:
            for attempt in prover.why_not(Query(name, absent)).attempts:
                for literal in rules[attempt.rule.location.line].body:
                    if attempt.failed.query and literal.text == attempt.failed.text:
                        assert not solutions([literal], attempt.failed.values, truth)
