"""Folding, intervals and simplification agree with z3's table, and that with known answers."""

import random

import pytest
import z3

from shaderfacts.analyses.solver.terms import operations
from shaderfacts.analyses.solver.terms.deciding import Decider
from shaderfacts.analyses.solver.terms.lowering import lowering
from shaderfacts.analyses.solver.terms.term import Kind, Symbol, constant, evaluate, symbol

OPS = {
    1: "ineg inot iabs ssign bit_count bit_reverse find_ilsb find_umsb find_smsb",
    2: "iadd isub imul udiv sdiv umod srem smod shl ushr sshr iand ior ixor smin smax umin umax"
    " ieq ine slt sle sgt sge ult ule ugt uge",
    3: "sclamp uclamp bit_field_uextract bit_field_sextract",
}
ARITY = {op: arity for arity, ops in OPS.items() for op in ops.split()}


def by_z3(op, numbers, width, to=None):
    operands = [z3.BitVecVal(number, width) for number in numbers]
    if z3.is_true(z3.simplify(operations.is_defined(op, operands))):
        return z3.simplify(operations.result(op, operands, to or width)).as_long()
    return None


@pytest.mark.parametrize(
    ("op", "numbers", "expected"),
    [
        ("sdiv", (-7, 2), 253),
        ("sdiv", (-128, -1), None),
        ("umod", (7, 0), None),
        ("smod", (-7, 2), None),
        ("sshr", (-8, 1), 252),
        ("shl", (1, 8), None),
        ("find_smsb", (-3,), 1),
        ("find_ilsb", (0,), 255),
        ("bit_field_sextract", (0b0110_0000, 5, 2), 255),
        ("bit_field_uextract", (255, 3, 0), 0),
        ("bit_field_insert", (0, 255, 2, 3), 0b11100),
        ("slt", (200, 1), 1),
    ],
)
def test_known_answers(op, numbers, expected):
    assert by_z3(op, numbers, 8) == expected


@pytest.mark.parametrize("width", [8, 32, 64])
def test_random_expressions(width):
    chance, top = random.Random(width), (1 << width) - 1
    checked = 0
    for trial in range(40):
        model, pool = {}, []
        for name in range(5):
            picks = [0, 1, 2, 4, 7, top, top >> 1, chance.randint(0, 40), chance.randint(0, top)]
            low, number, high = sorted(chance.choices(picks, k=3))
            term = symbol(Symbol(Kind.DATA, (trial, name)), width, (), low, high)
            model[term] = number
            pool += [(term, number), (constant(low, width), low)]
        for op in chance.choices(list(ARITY), k=25):
            terms, numbers = zip(*chance.choices(pool, k=ARITY[op]), strict=True)
            if (expected := by_z3(op, numbers, width)) is not None:
                term, is_defined = lowering(op)(list(terms), width)
                assert evaluate(term, model) == expected, (op, numbers)
                assert term.low <= expected <= term.high and evaluate(is_defined, model)
                pool += [(term, expected)] * (term.width == width)
                checked += 1
        pinned = [term.equals(number) for term, number in model.items()]
        assert Decider(10**7).ask([*pinned, ~pool[-1][0].equals(pool[-1][1])]).can_hold is False
    assert checked > 600


def test_a_function_has_one_result_for_an_argument():
    a, b = (symbol(Symbol(Kind.ID, name), 32) for name in "ab")
    differ = ~symbol(Symbol(Kind.DATA, "f"), 32, (a,)).equals(
        symbol(Symbol(Kind.DATA, "f"), 32, (b,))
    )
    decider = Decider(10**6)
    assert decider.ask([differ]).can_hold
    assert decider.ask([differ, a.equals(b)]).can_hold is False


def test_a_hard_question_is_given_up():
    a, b = (symbol(Symbol(Kind.DATA, name), 64, (), 2, (1 << 32) - 1) for name in "ab")
    assert Decider(50_000).ask([(a * b).equals(4294967291 * 4294967279)]).can_hold is None
