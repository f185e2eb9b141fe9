"""What every engine must derive. Each case's result is the relation `r`."""

import math

import pytest

from shaderfacts.datalog import derive, load_program

MAX, MIN = 2**63 - 1, -(2**63)
EDGES = ".decl e(a: number, b: number)  e(1, 2). e(2, 3). e(3, 4). e(1, 3).\n"
ONE = ".decl r(a: number)\n"
TWO = ".decl r(a: number, b: number)\n"

PROGRAMS = {
    "non-linear recursion": (
        EDGES + TWO + "r(a, b) :- e(a, b). r(a, c) :- r(a, b), r(b, c).",
        [(1, 2), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4)],
    ),
    "mutual recursion": (
        ONE + ".decl odd(a: number)  r(0). odd(a + 1) :- r(a), a < 5. r(a + 1) :- odd(a).",
        [0, 2, 4, 6],
    ),
    "negation with a wildcard": (EDGES + ONE + "r(b) :- e(_, b), !e(b, _).", [4]),
    "negation of an expression": (EDGES + ONE + "r(a) :- e(a, _), !e(a, a + 2).", [2, 3]),
    "disjunction": (EDGES + ONE + "r(a) :- (e(a, 4); e(_, a), a > 3; false).", [3, 4]),
    "negated group": (EDGES + ONE + "r(a) :- e(a, b), !(a = 1; e(b, 4)).", [3]),
    "several heads": (EDGES + ONE + "r(a), r(-b) :- e(a, b), a = 3.", [-4, 3]),
    "repeated variable": (EDGES + ONE + "e(7, 7). r(a) :- e(a, a).", [7]),
    "nullary": (EDGES + ONE + ".decl y, n()  y() :- e(_, 4). r(1) :- y(), !n().", [1]),
    "equation as a key": (
        EDGES + TWO + "r(a, c) :- e(a, 3), e(b, c), b = a + 1.",
        [(1, 3), (2, 4)],
    ),
    "next larger": (
        EDGES + TWO + "r(a, n) :- e(a, _), n = min b : { e(a, b), b > 2, b <= 3 }.",
        [(1, 3), (2, 3)],
    ),
    "empty aggregates": (
        EDGES + TWO + "r(count : e(9, _), sum b : e(9, b)). r(1, n) :- n = max b : e(9, b).",
        [(0, 0)],
    ),
    "aggregate as a test": (EDGES + ONE + "r(a) :- e(a, _), count : e(a, _) > 1.", [1]),
    "aggregate in recursion": (
        EDGES + ONE + "r(1). r(n) :- r(a), n = max b : e(a, b).",
        [1, 3, 4],
    ),
    "wildcards count in one atom only": (
        EDGES + TWO + "r(x, y) :- x = sum a : e(a, _), y = sum a : { e(a, _), e(a, 3) }.",
        [(7, 3)],
    ),
    "nested aggregates": (
        EDGES + ONE + "r(n) :- n = count : { e(a, _), a > min b : e(_, b) }.",
        [1],
    ),
    "witness": (EDGES + TWO + "r(a, m) :- m = max b : { e(a, b), b < 4 }.", [(1, 3), (2, 3)]),
    "sum wraps": (
        ONE + f".decl n(a: number)  n({MAX}). n(2). r(s) :- s = sum a : n(a).",
        [MIN + 1],
    ),
    "mean": (EDGES + ".decl r(a: float)  r(m) :- m = mean to_float(b) : e(_, b).", [3.0]),
    "ranges": (
        ONE + "r(range(0, 3)). r(range(12, 10)). r(x) :- x = range(20, 30, 7), x != 20.",
        [0, 1, 2, 11, 12, 27],
    ),
    "eqrel": (
        ".decl r(a: number, b: number) eqrel  r(1, 2). r(3, 3).",
        [(1, 1), (1, 2), (2, 1), (2, 2), (3, 3)],
    ),
    "inline grounded by its use": (
        EDGES
        + TWO
        + """.decl near(a: number, b: number) inline
             near(a, b) :- b = a + 1.
             r(a, b) :- e(a, b), !near(a, b).
             r(a, b) :- e(a, 4), near(a, b).""",
        [(1, 3), (3, 4)],
    ),
    "hash-consing in recursion": (
        EDGES
        + ONE
        + """.decl walk(end: number, id: number)
             walk(1, 0).
             walk(b, ord(cat(to_string(id), "/", to_string(b)))) :- walk(a, id), e(a, b).
             r(n) :- n = count : walk(_, _).""",
        [6],
    ),
    "components": (
        EDGES
        + ONE
        + """.comp Base<T> { .decl v(a: T) overridable  v(1). .decl w(a: T)  w(a + 10) :- v(a). }
             .comp Heir : Base<number> { .override v  v(a) :- e(a, 4). }
             .comp Holder<C> { .init inner = C }
             .init base = Base<number>
             .init holder = Holder<Heir>
             r(a) :- base.w(a); holder.inner.w(a).""",
        [11, 13],
    ),
    "subtypes and unions": (
        """.type A <: symbol  .type B <: symbol  .type Either = A | B
           .decl a(x: A)  .decl b(x: B)  .decl r(x: Either)
           a("a"). b(as(x, B)) :- a(x). b("b"). r(x) :- b(x).""",
        ["a", "b"],
    ),
    "names that SQLite would confuse": (
        """.decl R(x: number, X: number)  .decl sqlite_master(rowid: number, _rowid_: number)
           R(1, 2). sqlite_master(a, b) :- R(a, b). sqlite_master(b, a) :- sqlite_master(a, b).
           .decl r(select: number)  r(a) :- sqlite_master(a, _).""",
        [1, 2],
    ),
    "string tests": (
        r""".decl s, r(x: symbol)  s("ab1"). s("ab"). s("b2").
            r(x) :- s(x), match("[[:alpha:]]+\\d", x), !contains("b2", x).""",
        ["ab1"],
    ),
    "unsigned order": (
        """.decl u, r(x: unsigned)  u(1). u(18446744073709551615).
           r(x) :- u(x), x > 5. r(m - 1) :- m = max x : u(x).""",
        [2**64 - 2, 2**64 - 1],
    ),
    "NaN compares with nothing": (
        ONE
        + """.decl f(x: float)  f(to_float("nan")).
             r(1) :- f(x), x > 0.0. r(2) :- f(x), x <= 0.0. r(3) :- f(x), x != 0.0.""",
        [3],
    ),
    "negative zero keeps its sign": (
        ".decl f, r(x: float)  f(0.0). f(-0.0). r(1.0 / x) :- f(x), x = 0.0.",
        [-math.inf, math.inf],
    ),
}

VALUES = {
    "number": {
        "big + 1": MIN,
        "big * 3 - 1": MAX - 3,
        "-(big + 1)": MIN,
        "(big + big) / 2": -1,
        "-7 / 2": -3,
        "-7 % 2": -1,
        "7 / (0 - 1)": -7,
        "2 + 3 * 2 ^ 3": 26,
        "6 band 3 bor 8": 10,
        "big bxor -1": MIN,
        "bnot 5": -6,
        "1 bshl 65": 2,
        "-8 bshr 1": -4,
        "-8 bshru 1": MAX - 3,
        "-8 bshru 0": -8,
        "(2 land 3) + (0 lor 0) + (2 lxor 0) + lnot 0": 3,
        "min(3, 1, 2) + max(1, 9)": 10,
        'strlen("né")': 3,
        'to_number("-12")': -12,
        "to_number(-2.9)": -2,
        "0x10 + 0b11": 19,
    },
    "unsigned": {"0u - 1u": 2**64 - 1, "(0u - 2u) / 2u": MAX, "to_unsigned(big) + 1u": 2**63},
    "float": {"0.1 + 0.2": 0.1 + 0.2, "to_float(3) / 2.0": 1.5, "2.0 ^ 2000.0": math.inf},
    "symbol": {
        'cat("it\'s ", "\\"", to_string(big))': f"it's \"{MAX}",
        'substr("shader", 1, 3)': "had",
        "to_string(1.5)": "1.500000",
        'max("a", "b")': "b",
    },
}


def run(text, engine, facts=None, **options):
    program = load_program([], texts={"case.dl": text})
    return sorted(derive(program, ["r"], facts or {}, engine, **options)["r"])


@pytest.mark.parametrize("case", PROGRAMS)
def test_program(case, engine):
    text, expected = PROGRAMS[case]
    assert run(text, engine) == [row if isinstance(row, tuple) else (row,) for row in expected]


@pytest.mark.parametrize("primitive", VALUES)
def test_functors(primitive, engine):
    terms = list(VALUES[primitive])
    text = f".decl n(a: number)  n({MAX}).  .decl r(case: number, value: {primitive})\n"
    text += "\n".join(f"r({case}, {term}) :- n(big)." for case, term in enumerate(terms))
    assert {terms[case]: value for case, value in run(text, engine)} == VALUES[primitive]


def test_facts_come_back_unchanged(engine):
    symbols = ["", "007", "a\tb\nc", "'); DROP TABLE r; --", 'say \\"é", twice']
    rows = [(symbol, MIN, 2**64 - 1, -math.inf) for symbol in symbols]
    text = """.decl i, r(s: symbol, n: number, u: unsigned, f: float)  .input i
              r(s, n, u, f) :- i(s, n, u, f)."""
    assert run(text, engine, {"i": rows}) == sorted(rows)


def test_nan_is_a_value(engine):
    text = ".decl i, r(f: float)  .input i  r(f - f) :- i(f)."
    ((value,),) = run(text, engine, {"i": [(math.inf,)]})
    assert math.isnan(value)


def test_rules_add_to_an_input_but_not_to_a_given_relation(engine):
    text = ".decl i, r(a: number)  .input i  i(a + 1) :- i(a), a < 3.  r(a) :- i(a)."
    assert run(text, engine, {"i": [(1,)]}) == [(1,), (2,), (3,)]
    assert run(text, engine, {"i": [(1,)]}, given=["i"]) == [(1,)]


@pytest.mark.parametrize("own_engine", ["native", "sqlite", "pydatalog"])
def test_a_functor_without_a_value_derives_nothing(own_engine):
    text = EDGES + ONE + 'r(a) :- e(a, _), !e(9, 6 / (a - 1)). r(to_number("x")). r(1 % 0).'
    assert run(text, own_engine) == [(2,), (3,)]


@pytest.mark.parametrize("own_engine", ["native", "sqlite", "pydatalog"])
def test_long_rules(own_engine):
    chain = ", ".join(f"n(x{i}, x{i + 1})" for i in range(100))
    text = TWO + f".decl n(a: number, b: number)  n(1, 1). r(x100, x0{' + 1' * 90}) :- {chain}."
    assert run(text, own_engine) == [(1, 91)]
