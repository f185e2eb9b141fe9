"""The kernel against SQLite on awkward values and sizes, and when memory runs out."""

import math
import os
from random import Random

import pytest

from shaderfacts.datalog import EngineError, compile_plan, derive, load_program, prepare
from shaderfacts.datalog.engines.native import _kernel, evaluator

INTEGERS = [0, 1, 2, 3, 63, 64, 65, 2**31, 2**53 + 1, 2**63 - 1]
VALUES = {
    "number": [*INTEGERS, *(-n for n in INTEGERS[1:]), -(2**63)],
    "unsigned": [*INTEGERS, 2**63, 2**64 - 1],
    "float": [0.0, -0.0, 1.5, -1.0, 3.0, 5e-324, 1e308, 2.0**63, math.inf, -math.inf, math.nan],
    "symbol": ["", "a", "ab", "B", "é", "12", "-1.5", "\U0001f600"],
}
COMMON = ["a + b", "min(a, b)", "max(b, a, b)"]
ARITHMETIC = [*COMMON, "a - b", "a * b", "a / b", "a ^ b"]
BITS = [
    f"a {op} b"
    for op in ["%", "band", "bor", "bxor", "bshl", "bshr", "bshru", "land", "lor", "lxor"]
]
BITS += ["bnot a", "lnot a", "range(a, b, b - a)", "range(a % 5, b % 7)", "range(a, a + 3, 2)"]
EXPRESSIONS = {
    "number": [*ARITHMETIC, *BITS, "-a", "as(as(a, float), number)", "to_number(to_float(a))"],
    "unsigned": [*ARITHMETIC, *BITS[:-3], "to_unsigned(to_number(a))", "to_unsigned(to_string(a))"],
    "float": [*ARITHMETIC, "-a", "to_float(to_string(a))", "to_float(ord(a))"],
    "symbol": [*COMMON, "substr(a, 0, strlen(b))", "to_string(to_float(a))"],
}


def load(text):
    return load_program([], texts={"t.dl": text})


def agreed(text, facts):
    """The rows of `r`, as text so that the zeros differ and NaN equals itself."""
    native, sqlite = (
        sorted(map(repr, derive(load(text), ["r"], facts, engine)["r"]))
        for engine in ("native", "sqlite")
    )
    assert native == sqlite
    return native


def test_the_kernel_under_test_is_the_one_asked_for():
    assert _kernel.__file__.startswith(
        os.environ.get("KERNEL_FOLDER", os.path.dirname(evaluator.__file__))
    )


@pytest.mark.parametrize("kind", VALUES)
def test_every_functor_and_test_on_every_pair(kind):
    rules = [f'r("{e}", a, b, {e}) :- v(a), v(b).' for e in EXPRESSIONS[kind]]
    rules += [
        f'r("{op}", a, b, a) :- v(a), v(b), a {op} b.' for op in ("=", "!=", "<", "<=", ">", ">=")
    ]
    for fold in ("min", "max", "sum") if kind != "symbol" else ():
        rules.append(
            f'r("{fold}", a, a, n) :- v(a), n = {fold} b : {{ v(b), b != a, v(c), c < b }}.'
        )
    text = f".decl v(a: {kind})  .input v  .decl r(what: symbol, a: {kind}, b: {kind}, c: {kind})\n"
    assert len(agreed(text + "\n".join(rules), {"v": [(v,) for v in VALUES[kind]]})) > 400


@pytest.mark.parametrize("seed", range(5))
def test_ranges_in_a_relation_that_grows(seed):
    random = Random(seed)
    text = """.decl e, r(k: number, v: number)  .input e
        r(k, v) :- e(k, v), v % 50 = 0.
        r(k, w) :- r(k, v), e(k, w), w >= v - 40, w < v + 9, r(k, u), u > w, u <= w + 30."""
    rows = [(random.randrange(3), random.randrange(-900, 900)) for _ in range(900)]
    assert len(agreed(text, {"e": rows})) > 200


def test_rows_come_sorted_whatever_their_types():
    random = Random(0)
    kinds = ("symbol", "float", "unsigned", "number")
    values = [[v for v in VALUES[kind] if v == v and repr(v) != "-0.0"] for kind in kinds]
    rows = {tuple(map(random.choice, values)) for _ in range(5000)}
    text = f".decl r({', '.join(f'{kind[0]}: {kind}' for kind in kinds)})  .input r"
    assert derive(load(text), ["r"], {"r": rows}, "native")["r"] == sorted(rows)


@pytest.mark.parametrize(
    "rule",
    [
        "r(a, b) :- a = range(0, 100000), b = range(0, 100000).",
        '.decl s(a: symbol)  s("x"). s(cat(a, a)) :- s(a). r(1, 1) :- s(_).',
        ".type L = [a: number, b: L]  .decl s(a: L)  s(nil)."
        " s([1, a]), s([2, a]) :- s(a). r(1, 1) :- s(_).",
    ],
)
@pytest.mark.parametrize("mebibytes", [1, 3, 8])
def test_running_out_of_memory_is_an_error_and_no_more(rule, mebibytes, monkeypatch):
    monkeypatch.setattr(evaluator, "memory_bytes", lambda: mebibytes << 20)
    rules = prepare(compile_plan(load(f".decl r(a: number, b: number)\n{rule}"), ["r"]), "native")
    for _ in range(2):
        with pytest.raises(
            EngineError, match=r"t\.dl:2:\d+: ran out of memory in this rule for `[rs]`"
        ):
            rules.run({})
