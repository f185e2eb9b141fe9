"""Counters for random loops, each run here first to be sure that it ends."""

import operator
from typing import NamedTuple

from differential.shaders.glsl_types import BITS, FLOAT, INT, SIZED, UINT, Type, is_signed

MOST_TRIPS = 6
TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
TESTS["!="] = operator.ne
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}
STEPS = {"+": operator.add, "-": operator.sub, "*": operator.mul, ">>": operator.rshift}


class Counter(NamedTuple):
    type: Type
    start: str
    test: str
    step: str
    values: list  # At the start of each trip.


def plain_counter(name, trips):
    return Counter(INT, "0", f"{name} < {trips}", f"{name}++", list(range(trips)))


def random_counter(scope, name, sized=None):
    if not sized and scope.chance(0.4):
        return plain_counter(name, scope.random.randint(1, 4))
    while True:
        type_ = sized or scope.pick(INT, INT, UINT, FLOAT)
        unit = 0.75 if type_ == FLOAT else 1
        # Around the ends of the range, counters wrap.
        base = 0 if type_ == FLOAT else scope.pick(0, 0, 0, 2 ** (BITS[type_] - 1) - 4)
        start, limit = (wrap(base + scope.random.randint(-3, 9) * unit, type_) for _ in range(2))
        sign = scope.pick("+", "-", *(["+", "-", "*", ">>"] if type_ != FLOAT else []))
        amount, relation = scope.pick(1, 1, 2, 3) * unit, scope.pick(*TESTS)
        values, now = [], start
        while TESTS[relation](now, limit) and len(values) <= MOST_TRIPS:
            values.append(now)
            now = wrap(STEPS[sign](now, amount), type_)
        if len(values) <= MOST_TRIPS and (values or scope.chance(0.1)):
            break
    start, limit, amount = (spell(number, type_) for number in (start, limit, amount))
    test = scope.pick(f"{name} {relation} {limit}", f"{limit} {MIRRORED[relation]} {name}")
    return Counter(type_, start, test, f"{name} {sign}= {amount}", values)


def wrap(number, type_):
    if type_ == FLOAT:
        return number
    lowest = -(2 ** (BITS[type_] - 1)) if is_signed(type_) else 0
    return (number - lowest) % 2 ** BITS[type_] + lowest


def spell(number, type_):
    if bits := SIZED.get(type_):
        return f"{type_.name}({number % 2**bits}{'ul' if bits == 64 else 'u'})"
    return f"{number}u" if type_ == UINT else str(number)
