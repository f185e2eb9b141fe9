"""Wrong and unsupported programs get a place and a plain message."""

import random

import pytest
from datalog.random_programs import RandomProgram

from shaderfacts.datalog import RuleError, compile_plan, load_program

PRELUDE = ".decl edge(a: number, b: number)  .decl r(a: number)  .decl s(a: symbol)\n"

ERRORS = {
    "r(a) :- egde(a, _).": "2:9: unknown relation `egde`; did you mean `edge`?",
    ".decl t(a: numbr)": "2:12: unknown type `numbr`; did you mean `number`?",
    ".output rr": "2:9: unknown relation `rr`; did you mean `r`?",
    ".ouput r": "2:1: unknown directive `.ouput`; did you mean `.output`?",
    'r(strln("a")).': "unknown functor `strln`; did you mean `strlen`?",
    ".decl r(b: number)": "`r` is declared already, at t.dl:1:41",
    "r(a) :- edge(a).": "`edge(a, b)` has 2 columns, not 1",
    "r(a) :- s(a).": "2:3: `a` is a symbol, but column `a` of `r` takes a number",
    "r(1.5).": "`1.5` is a float, but column `a` of `r` takes a number",
    "r(9223372036854775808).": "does not fit in a number",
    "r(a) :- edge(b, _).": "2:3: `a` is not grounded",
    "r(a) :- r(a), !edge(a, b).": "2:24: `b` is not grounded",
    "r(a) :- a = b + 1.": "2:13: `b` is not grounded",
    "r(a) :- r(a), a < _.": "`_` can only be an argument of an atom",
    "r(a) :- r(a), !edge(a, _ + 1).": "`_` can only be an argument of an atom",
    "r(count) :- edge(count, _).": "2:3: `count` is a reserved word",
    "r(a) :- edge(a, _)\nr(1).": "3:1: unexpected `r`; expected `,` or `.`",
    "r(a) :- edge(a,": "unexpected end of the text",
    's("abc).': "2:3: this string is not closed",
    "/* r(1).": "2:1: this comment is never closed",
    "r(a) :- edge(a, _), !s(to_string(a)).\ns(to_string(a)) :- edge(a, _).\nedge(a, a) :- r(a).": (
        "2:22: cycle through negation: `r` negates `s`, which depends on `edge`, "
        "which depends on `r`"
    ),
    "r(n) :- n = count : r(_).": "cycle through an aggregate: `r` aggregates over `r`",
    ".type A <: number  .type B <: number  .decl a(x: A)  .decl b(x: B)  b(x) :- a(x).": (
        "`x` has type `A`, but column `x` of `b` takes `B`"
    ),
    ".type A = B  .type B = A": "is defined by itself",
    ".type U = number | symbol": "different primitive types",
    ".decl q(a: number) eqrel": "needs two columns of one type",
    ".comp C { .init c = C }  .init c = C": "component `C` contains itself",
    ".comp C<T> {}  .init c = C": "`C` takes 1 parameters, not 0",
    ".comp B { .decl v() }  .comp C : B { .override v }  .init c = C": "not declared `overridable`",
    '.include "absent.dl"': "2:1: cannot find `absent.dl`",
    ".lattice L<> {}": "not supported: lattices",
    "r([1]).": "no record type with 1 field is declared",
    ".type P = [a: number]  r([1]).": "`[1]` is a `P`, but column `a` of `r` takes a number",
    '.type P = [a: number]  .decl p(x: P)  p(["a"]).': "but field `a` of `P` takes a number",
    ".type P = [a: number]  .decl p(x: P)  r(1) :- p(x), p(y), x < y.": "`x` is a `P`, but `<`",
    ".type T = Leaf {}  .decl t(x: T)  t($Lef).": "unknown branch `$Lef`; did you mean `$Leaf`?",
    ".type T = Leaf {}  .decl t(x: T)  t($Leaf(1)).": "`$Leaf` has 0 fields, not 1",
    ".type T = A {}  .type U = A {}": "the branch `A` exists already",
    "r(@f(1)).": "unknown functor `@f`",
    "r(autoinc()) :- r(_).": "`autoinc` in a recursive rule",
    ".decl q(a: number)  r(a) <= q(b) :- a < b.": "compares two rows of one relation",
    ".decl q(a: number) choice-domain b": "unknown column of `q` `b`",
    "#if 1": "2:1: this `#if` has no `#endif`",
    "#else": "2:1: this `#else` has no `#if`",
    "#if 1 +\n#endif": "`1 +` is no integer expression",
    "#defin N 1": "unknown directive `#defin`; did you mean `#define`?",
    "#error too old": "2:1: #error too old",
    "#define F(a, b) a\nr(F(1)).": "3:1: the macro `F` takes 2 arguments",
    "#define F(a) a\n\nr(F(\n1)). r(x).": "5:",
    "r(" + "-(" * 2000 + "a" + ")" * 2000 + ") :- r(a).": "nested more than 100 deep",
    "r(1" + " + 1" * 2000 + ").": "nested more than 100 deep",
    "r(1) :- " + "!" * 2000 + "s(_).": "nested more than 100 deep",
    "r(1) :- " + ", ".join(["(r(1); r(2))"] * 20) + ".": "more than 4096 alternatives",
    "r(1) :- " + ", ".join(["r(1)"] * 600) + ".": "more than 500 conditions",
}


@pytest.mark.parametrize("text", ERRORS, ids=lambda text: text[:40])
def test_error(text):
    with pytest.raises(RuleError) as caught:
        load_program([], texts={"t.dl": PRELUDE + text})
    assert str(caught.value).startswith("t.dl:")
    assert ERRORS[text] in str(caught.value)


def test_an_inline_test_has_no_rows_to_ask_for():
    program = load_program([], texts={"t.dl": ".decl small(a: number) inline  small(a) :- a < 9."})
    with pytest.raises(RuleError, match="rows of inline relation `small` are needed"):
        compile_plan(program, ["small"])


def test_damaged_programs_compile_or_are_refused():
    generator = random.Random(0)
    outcomes = set()
    for seed in range(150):
        words = RandomProgram(seed % 10).text().split(" ")
        words[generator.randrange(len(words))] = generator.choice([*words, "", '"', "_", "!", "("])
        try:
            program = load_program([], texts={"t.dl": " ".join(words)})
            compile_plan(program, program.relations)
            outcomes.add("compiled")
        except RuleError as error:
            assert error.location
            outcomes.add("refused")
    assert outcomes == {"compiled", "refused"}


def test_inlining_cannot_nest_without_end():
    chain = [f".decl n{i + 1}() inline  n{i + 1}() :- !n{i}()." for i in range(400)]
    with pytest.raises(RuleError, match="nested more than 100 deep"):
        load_program([], texts={"t.dl": "\n".join([".decl n0()", *chain])})
