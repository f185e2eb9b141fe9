"""Records, algebraic types, subsumption, choice, counters, unions and macros, on every engine."""

import heapq
import json
import sqlite3
import tracemalloc
from random import Random

import pytest

from shaderfacts.datalog import (
    EngineError,
    FactError,
    Limits,
    Prover,
    Query,
    RuleError,
    compile_plan,
    derive,
    functor,
    load_program,
    parse_query,
    prepare,
    run_files,
)

EDGES = ".decl e(a: number, b: number)  e(1, 2). e(2, 3). e(3, 4). e(1, 3).\n"
ONE = ".decl r(a: number)\n"
TWO = ".decl r(a: number, b: number)\n"
PAIR = EDGES + ".type Pair = [a: number, b: number]  .decl p(x: Pair)  p([a, b]) :- e(a, b).\n"
LIST = ".type List = [head: number, tail: List]\n"
TREE = ".type Tree = Empty {} | Leaf {n: number} | Node {left: Tree, right: Tree}\n"
SHORTEST = """.decl road(a: number, b: number, length: number)  .input road
    .decl r(place: number, distance: number)
    r(0, 0).
    r(b, so_far + length) :- r(a, so_far), road(a, b, length).
    r(place, longer) <= r(place, shorter) :- shorter < longer."""

PROGRAMS = {
    "pattern in an atom": (PAIR + ONE + "r(b) :- p([1, b]).", [2, 3]),
    "pattern in an equation": (PAIR + ONE + "r(a + b) :- x = [a, b], p(x), a > 1.", [5, 7]),
    "expression in a pattern": (PAIR + ONE + "r(a) :- p([a, a + 2]).", [1]),
    "record as a key": (PAIR + ONE + "r(a) :- e(a, b), p([b, 4]).", [1, 2]),
    "negated record": (PAIR + ONE + "r(a) :- e(a, _), !p([a, 3]).", [3]),
    "negated pattern": (PAIR + ONE + "r(b) :- e(_, b), !p([b, _]).", [4]),
    "unequal records": (PAIR + ONE + "r(count : { p(x), x != [1, 2] }).", [3]),
    "records without a type": (ONE + "r(a) :- [a, 2] = [1, b], [a, b] != [2, 2].", [1]),
    "list": (
        EDGES + LIST + """.decl walk(to: number, path: List)  walk(1, nil).
        walk(b, [a, path]) :- walk(a, path), e(a, b).
        .decl r(path: List)  r(path) :- walk(4, path).""",
        ["[3, [1, null]]", "[3, [2, [1, null]]]"],
    ),
    "nil fits no pattern": (
        LIST + ONE + ".decl l(x: List)  l(nil). l([5, nil]). r(h) :- l([h, nil]). r(0) :- l(nil).",
        [0, 5],
    ),
    "every kind of field": (
        '''.type All = [s: symbol, f: float, u: unsigned, n: number]  .decl r, all(x: All)
        all(["a, \\"é\\"]", 0.5, 18446744073709551615, -1]).
        r([s, f * 2, u - 1, n]) :- all([s, f, u, n]).''',
        ['["a, \\"é\\"]", 1.0, 18446744073709551614, -1]'],
    ),
    "tree": (
        TREE + """.decl part(t: Tree)  part($Node($Leaf(1), $Node($Empty, $Leaf(5)))).
        part(left), part(right) :- part($Node(left, right)).
        .decl total(t: Tree, n: number)  total($Empty, 0).
        total($Leaf(n), n) :- part($Leaf(n)).
        total(t, a + b) :- part(t), t = $Node(left, right), total(left, a), total(right, b).
        .decl r(t: Tree)  r(t) :- total(t, 5). r(t) :- total(t, 0).""",
        ['{"Empty": []}', '{"Leaf": [5]}', '{"Node": [{"Empty": []}, {"Leaf": [5]}]}'],
    ),
    "branches with the same fields": (
        ONE + ".type T = A {n: number} | B {n: number}  .decl t(x: T)  t($A(1)). t($B(2)). "
        "r(n) :- t($B(n)). r(9) :- $A(1) != $B(1).",
        [2, 9],
    ),
    "inline with records": (
        PAIR + ONE + ".decl swapped(x: Pair) inline  swapped([b, a]) :- p([a, b]). "
        "r(a) :- swapped([3, a]).",
        [1, 2],
    ),
    "two patterns for one record": (
        EDGES + ONE + """.type Pair = [a: number, b: number]  .decl from(a: number, x: Pair) inline
        from(a, [b, 0]) :- e(a, b).  r(b + zero) :- from(1, [b, zero]).""",
        [2, 3],
    ),
    "subsumption without recursion": (
        EDGES + TWO + "r(a, b) :- e(a, b). r(a, b) <= r(a, c) :- b < c.",
        [(1, 3), (2, 3), (3, 4)],
    ),
    "subsumption that reads a relation": (
        EDGES + ONE + "r(a) :- e(a, _). r(7). r(a) <= r(b) :- e(a, b).",
        [3, 7],
    ),
    "a subsumed row derives nothing": (
        ONE + """.decl best(n: number)  best(1). best(2). best(n + 10) :- r(n), n < 20.
        best(a) <= best(b) :- a < b.  r(n) :- best(n).""",
        [2, 12, 22],
    ),
    "intervals widen": (
        TWO + """r(0, 0). r(low, min(high + 3, 10)) :- r(low, high).
        r(l1, h1) <= r(l2, h2) :- l2 <= l1, h1 <= h2.""",
        [(0, 10)],
    ),
    "subsumptions do not depend on their order": (
        ONE + "r(1). r(2). r(3). r(2) <= r(3). r(1) <= r(2).",
        [3],
    ),
    "in a tie the older row stays": (
        TWO + "r(1, 5). r(a + 1, 5) :- r(a, 5), a < 4. r(_, x) <= r(_, y) :- x <= y.",
        [(1, 5)],
    ),
    "subsumption that reads its own recursion": (
        EDGES + ONE + """.decl s(a: number, b: number)  s(a, b) :- r(a), e(a, b).
        r(1). r(b) :- r(a), e(a, b). r(a) <= r(b) :- s(a, b).""",
        [4],
    ),
    "a field is compared as a float": (
        ONE + ".type F = [f: float]  .decl p(x: F)  p([-0.0]). r(1) :- p([f]), f = 0.0.",
        [1],
    ),
    "autoinc over a range": (
        ONE + ".decl id(n: number, a: number)  id(autoinc(), a) :- a = range(5, 8). "
        "r(n) :- id(n, _).",
        [0, 1, 2],
    ),
    "union with a witness of a subtype": (
        """.type B <: number  .decl f, g(x: B, n: number)  f(1, 5). g(2, 9).
        .decl r(x: B)  r(x) :- _ = max n : { f(x, n); g(x, n) }.""",
        [2],
    ),
    "union of tests in a recursion": (
        EDGES + ONE + """.decl s(a: number)  s(a) :- r(a).  r(1).
        r(n) :- s(a), n = max b : { e(b, _), (b = a + 2; b < a) }.""",
        [1, 2, 3],
    ),
    "union of tests on another aggregate": (
        EDGES + ONE + "r(n) :- m = max a : e(a, _), n = count : { e(x, _), (x < m - 1; x = m) }.",
        [3],
    ),
    "a macro's name in what it makes": (
        ONE + """.comp G { .decl f(a: number)  f(3). }  .init g = G
        #define f g.f
        #define COPY(x) r(n) :- x(n).
        #define SAME(x) x
        #define PICK(x) SAME
        #define RULE(n, ...) r(n) :- true, ## __VA_ARGS__.
        #define JOIN(a, b, c) a ## b ## c
        COPY(f)  r(PICK(1)(2)).  RULE(5)  RULE(x, x = 6, x > 0)  r(JOIN(1, , 2) + JOIN(, , 1)).""",
        [2, 3, 5, 6, 13],
    ),
    "what else Soufflé's preprocessor takes": (
        ONE + "\n#\n#warning so\n#if RAM_DOMAIN_SIZE == 64 && -7 / 2 == -3\nr(1).\n#endif",
        [1],
    ),
    "marks in comments and strings": (
        ONE + """// #if $ [ __LINE__ "
        /* #error */ r(strlen("#if $[__LINE__ /*")).
        .decl stateful(a: number)  stateful(1). r(max (x) : { stateful(x) }).""",
        [1, 17],
    ),
    "plans anywhere": (
        EDGES + ONE + ".plan 0: (1)  r(a) :- e(a, b), e(b, 4). .plan 0: (2, 1) .plan 1: (1, 2)",
        [1, 2],
    ),
    "choice in a recursion": (
        EDGES + """.decl r(node: number, depth: number) choice-domain node
        r(1, 0). r(b, depth + 1) :- r(a, depth), e(a, b).""",
        [(1, 0), (2, 1), (3, 1), (4, 2)],
    ),
    "choice of two domains": (
        ONE + """.decl n(a: number)  n(range(0, 5)).
        .decl pair(a: number, b: number) choice-domain a, b  pair(a, b) :- n(a), n(b).
        r(count : pair(_, _)). r(sum b : pair(_, b)).""",
        [5, 10],
    ),
    "autoinc": (
        EDGES + ONE + ".decl id(n: number, a: number)  id(autoinc(), a) :- e(a, _). "
        "r(n) :- id(n, _).",
        [0, 1, 2, 3],
    ),
    "union in an aggregate": (EDGES + ONE + "r(count : { e(x, _); e(_, x) }).", [4]),
    "union with an outer variable": (
        EDGES + TWO + "r(a, n) :- e(a, _), n = sum b : { e(a, b); e(b, a) }.",
        [(1, 5), (2, 4), (3, 7)],
    ),
    "union of tests": (
        EDGES + TWO + "r(a, n) :- e(a, _), n = count : { e(x, _), (x < a; x > a + 1) }.",
        [(1, 1), (2, 2), (3, 3)],
    ),
    "macros": (
        ONE + """#define BASE 10 // not this
        #define TWICE(x) ((x) + \\
                          (x))
        #define FACT(name, ...) name ## s(__VA_ARGS__).
        .decl pairs(a: number, b: number)  FACT(pair, 1, TWICE(TWICE(BASE)))
        #define TEXT(x) #x
        r(b) :- pairs(_, b).  r(strlen(TEXT(BASE))).  r(strlen("BASE #if")).
        #undef BASE
        r(BASE) :- BASE = __LINE__ + 100.""",
        [4, 8, 40, 110],
    ),
    "conditions": (
        ONE + """#define LEVEL 2
        #if defined(LEVEL) && LEVEL * 2 > 4 || !defined LEVEL
        #error never
        #elif LEVEL == 2
        r(1).
        #  ifdef OTHER
        #include "absent.dl"
        #  else
        r(2).
        #  endif
        #else
        r(3).
        #endif""",
        [1, 2],
    ),
}  # fmt: skip
REFUSED_BY_SOUFFLE = {
    "negated pattern": "Ungrounded record",
    "union of tests in a recursion": "Cannot inline",
    "union of tests on another aggregate": "Cannot inline",
}


def load(text):
    return load_program([], texts={"t.dl": text})


@pytest.mark.parametrize("case", PROGRAMS)
def test_program(case, engine):
    text, expected = PROGRAMS[case]
    if engine == "souffle" and case in REFUSED_BY_SOUFFLE:
        with pytest.raises(EngineError, match=REFUSED_BY_SOUFFLE[case]):
            derive(load(text), ["r"], {}, engine)
        return
    rows = derive(load(text), ["r"], {}, engine)["r"]
    assert rows == [row if isinstance(row, tuple) else (row,) for row in expected]


@pytest.mark.parametrize("case", PROGRAMS)
def test_every_row_has_a_proof(case):
    program = load(PROGRAMS[case][0])
    prover = Prover(program, prepare(compile_plan(program, ["r"])), {})
    rows = prover.rows(Query("r", (None,) * len(program.relations["r"].columns)))
    assert len(rows) == len(PROGRAMS[case][1])
    assert all(prover.prove("r", row).rule for row in rows)


def test_subsumption_finds_what_dijkstra_does(engine):
    random = Random(1)
    roads = [tuple(random.randrange(n) for n in (15, 15, 20)) for _ in range(50)]
    distances, queue = {}, [(0, 0)]
    while queue:
        distance, place = heapq.heappop(queue)
        if distances.setdefault(place, distance) == distance:
            for a, b, length in roads:
                if a == place and b not in distances:
                    heapq.heappush(queue, (distance + length, b))
    assert derive(load(SHORTEST), ["r"], {"road": roads}, engine)["r"] == sorted(distances.items())


def test_given_rows_are_subsumed_too(engine):
    text = ONE + ".input r  r(a) <= r(b) :- a < b."
    assert derive(load(text), ["r"], {"r": [(1,), (3,), (2,)]}, engine)["r"] == [(3,)]


def test_a_long_climb_keeps_no_trail():
    text = ONE + "r(0). r(n + 1) :- r(n), n < 200000. r(a) <= r(b) :- a < b."
    assert derive(load(text), ["r"], {}, limits=Limits(seconds=60))["r"] == [(200000,)]


def test_why_not_names_the_row_in_the_way():
    program = load(
        SHORTEST + ".decl first(a: number, b: number) choice-domain a  first(1, 2). first(1, 3)."
    )
    facts = {"road": [(0, 1, 9), (0, 2, 1), (2, 1, 1)]}
    prover = Prover(program, prepare(compile_plan(program, ["r", "first"])), facts)
    assert prover.why_not(Query("r", (1, 9))).attempts[-1].failed.proof.row == (1, 2)
    assert prover.why_not(Query("first", (1, 3))).attempts[-1].failed.proof.row == (1, 2)


def test_autoinc_in_a_record_waits_for_a_range(full_engine):
    plan = compile_plan(load(PAIR + "p([autoinc(), a]) :- a = range(7, 9)."), ["p"], sizes={})
    evaluator = prepare(plan, full_engine)
    evaluator.run({})
    assert {("[0, 7]",), ("[1, 8]",)} <= set(evaluator.rows("p"))


def test_why_not_names_a_subsuming_row_that_went_too():
    program = load(TWO + "r(1, 5). r(2, 5). r(_, x) <= r(_, y) :- x <= y.")
    prover = Prover(program, prepare(compile_plan(program, ["r"])), {})
    assert prover.why_not(Query("r", (1, 5))).attempts[-1].failed.query == Query("r", (2, 5))


def test_a_proof_shows_a_union_as_it_was_written():
    program = load(EDGES + ONE + "r(n) :- n = count : { e(x, _); e(_, x) }.")
    proof = Prover(program, prepare(compile_plan(program, ["r"])), {}).prove("r", (4,))
    assert proof.premises[0].text == "n = count : { (e(x, _); e(_, x)) }"


def test_a_query_may_name_a_record():
    assert parse_query(load(PAIR), "p([1, 2])") == Query("p", ("[1, 2]",))


def test_files_spell_records_as_souffle_does(engine, tmp_path):
    text = (
        TREE
        + """.type Named = [name: symbol, tree: Tree, next: Named]
        .decl i, r(n: number, x: Named)  .input i(delimiter=",")  .output r
        r(n, x) :- i(n, x), x = [_, $Leaf(_), _]."""
    )
    (tmp_path / "i.facts").write_text(
        '1,[a b,$Leaf( 2 ),["c", $Empty, nil]]\n2,[d, $Node($Empty, $Empty), nil]\n3,nil\n'
    )
    run_files(load(text), tmp_path, tmp_path, engine)
    assert (tmp_path / "r.csv").read_text() == "1\t[a b, $Leaf(2), [c, $Empty, nil]]\n"
    (tmp_path / "i.facts").write_text("1,[a, $Leaf(x), nil]\n")
    with pytest.raises(FactError, match=r"i\.facts:1:3: column `x` of `i` is of type Named"):
        run_files(load(text), tmp_path, tmp_path, engine)


def test_sql_reads_and_writes_records_as_json(full_engine):
    connection = sqlite3.connect(":memory:")
    connection.executescript("create table i (x); insert into i values (json_array(7, null));")
    text = LIST + TREE + ".decl i(x: List)  .input i  .decl r(x: List, t: Tree)  "
    program = load(text + "r([0, x], $Leaf(h)) :- i(x), x = [h, _].")
    with prepare(compile_plan(program, ["r"]), full_engine).on_database(connection):
        query = "select json_extract(x, '$[1][0]'), json_extract(t, '$.Leaf[0]'), x from r"
        ((head, leaf, whole),) = connection.execute(query)
    assert (head, leaf, json.loads(whole)) == (7, 7, [0, [7, None]])


def test_a_list_may_be_long():
    text = (
        LIST
        + """.decl upto(n: number, l: List)  upto(0, nil).
        upto(n + 1, [n, l]) :- upto(n, l), n < 3000.  .decl r(l: List)  r(l) :- upto(3000, l)."""
    )
    rows = derive(load(text), ["r"], {})["r"]
    assert rows[0][0].startswith("[2999, [2998, ")
    assert derive(load(LIST + ".decl r(l: List)  .input r"), ["r"], {"r": rows})["r"] == rows


@pytest.mark.parametrize("engine", ["native", "sqlite"])
def test_a_part_that_occurs_twice_is_kept_once(engine):
    text = """.decl grown(n: number, t: Tree)  grown(0, $Leaf(7)).
        grown(n + 1, $Node(t, t)) :- grown(n, t), n < 200.
        r(n) :- grown(200, $Node(t, _)), grown(n, t)."""
    assert derive(load(TREE + ONE + text), ["r"], {}, engine=engine)["r"] == [(199,)]


def test_a_long_list_is_not_spelled_out_for_each_tail():
    text = """.decl upto(n: number, l: List)  upto(0, nil).
        upto(n + 1, [n, l]) :- upto(n, l), n < 5000.  .decl r(l: List)  r(l) :- upto(5000, l)."""
    evaluator = prepare(compile_plan(load(LIST + text), ["r"]), "native")
    evaluator.run({})
    tracemalloc.start()
    ((whole,),) = evaluator.rows("r")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100 * len(whole)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('#define I .include "x.dl"\nI', "2:1: a macro cannot make an include"),
        (".decl r(a: number, b: number) eqrel choice-domain a", "cannot have a `choice-domain`"),
        (ONE + "r(1). r(count : { x = a; x < a }) :- r(a).", "needs an atom beside it"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(RuleError, match=message):
        load(text)


def test_a_comment_may_stand_within_an_include(tmp_path):
    (tmp_path / "h.dl").write_text(ONE)
    (tmp_path / "m.dl").write_text('.include /* why */ // and how\n "h.dl"')
    assert "r" in load_program([tmp_path / "m.dl"]).relations


def test_a_functor_cannot_give_what_is_no_text(full_engine):
    @functor
    def half_a_letter():
        return "\ud800"

    text = ".functor half_a_letter(): symbol  .decl r(s: symbol)  r(@half_a_letter())."
    with pytest.raises(EngineError, match="failed: UnicodeEncodeError"):
        derive(load(text), ["r"], {}, full_engine)


def test_a_functor_that_exits_has_failed(full_engine):
    @functor
    def leaves():
        raise SystemExit(0)

    with pytest.raises(EngineError, match="failed: SystemExit"):
        derive(load(f".functor leaves(): number\n{ONE}r(@leaves())."), ["r"], {}, full_engine)


def test_macros_reach_across_includes(tmp_path):
    (tmp_path / "h.dl").write_text("#ifndef H\n#define H 4\n.decl r(a: number)\n#endif\n")
    (tmp_path / "m.dl").write_text('#include "h.dl"\n#include "h.dl"\n// Why.\nr(H).')
    program = load_program([tmp_path / "m.dl"])
    assert derive(program, ["r"], {})["r"] == [(4,)]
    assert program.rules["r"][0].comment == "Why."


@pytest.fixture
def with_functors(tmp_path):
    (tmp_path / "f.py").write_text(
        "def ones(n):\n    return n.bit_count() or None\n\n"
        "def label(name, weight):\n    return f'{name}:{1 / weight}'\n"
    )

    def load_rules(rules):
        (tmp_path / "f.dl").write_text(
            ".functor ones(n: unsigned): number\n.functor label(symbol, float): symbol stateful\n"
            + rules
        )
        return load_program([tmp_path / "f.dl"])

    return load_rules


@pytest.mark.parametrize("own_engine", ["native", "sqlite", "pydatalog"])
def test_functors_in_python(with_functors, own_engine):
    rules = (
        '.decl r(n: number, s: symbol)  r(@ones(n - 1), @label("a", 4)) :- (n = 0; n = 1; n = 8).'
    )
    assert derive(with_functors(rules), ["r"], {}, own_engine)["r"] == [
        (3, "a:0.25"),
        (64, "a:0.25"),
    ]
    with pytest.raises(EngineError, match=r"f\.dl:2:10: `@label\('a', 0.0\)` failed: ZeroDivision"):
        derive(with_functors('.decl r(s: symbol)  r(@label("a", 0)).'), ["r"], {}, own_engine)


def test_a_functor_is_missing_until_it_is_registered():
    program = load(
        ".functor triple_of(number): number" + ONE.replace(".", " .") + "r(@triple_of(2))."
    )
    with pytest.raises(RuleError, match=r"needs a Python function of that name in t\.py"):
        derive(program, ["r"], {})

    @functor
    def triple_of(n):
        return 3 * n

    assert derive(program, ["r"], {})["r"] == [(6,)]
