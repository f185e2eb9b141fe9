"""Each operation on ranges holds all that Python's integers make of their members."""

import operator
import random
from functools import reduce
from itertools import product
from pathlib import Path

from shaderfacts import datalog

WIDTHS = (8, 16, 32, 64)
ORDERS = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}
SIGNS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
#: Of the unsigned operands, the signed ones and the width. None is undefined.
OPERATIONS = {
    "iadd": lambda a, b, x, y, w: a + b,
    "isub": lambda a, b, x, y, w: a - b,
    "imul": lambda a, b, x, y, w: a * b,
    "ineg": lambda a, b, x, y, w: -a,
    "inot": lambda a, b, x, y, w: ~a,
    "iabs": lambda a, b, x, y, w: abs(x),
    "ssign": lambda a, b, x, y, w: (x > 0) - (x < 0),
    "iand": lambda a, b, x, y, w: a & b,
    "ior": lambda a, b, x, y, w: a | b,
    "ixor": lambda a, b, x, y, w: a ^ b,
    "umin": lambda a, b, x, y, w: min(a, b),
    "umax": lambda a, b, x, y, w: max(a, b),
    "smin": lambda a, b, x, y, w: min(x, y),
    "smax": lambda a, b, x, y, w: max(x, y),
    "shl": lambda a, b, x, y, w: a << b if b < w else None,
    "ushr": lambda a, b, x, y, w: a >> b if b < w else None,
    "sshr": lambda a, b, x, y, w: x >> b if b < w else None,
    "udiv": lambda a, b, x, y, w: a // b if b else None,
    "umod": lambda a, b, x, y, w: a % b if b else None,
    "sdiv": lambda a, b, x, y, w: abs(x) // abs(y) * (1 if x * y > 0 else -1) if y else None,
    "smod": lambda a, b, x, y, w: x % y if x >= 0 and y > 0 else None,
    "uconvert": lambda a, b, x, y, w: a,
    "sconvert": lambda a, b, x, y, w: x,
    "bit_count": lambda a, b, x, y, w: a.bit_count(),
    "find_bit": lambda a, b, x, y, w: a.bit_length() - 1,
    "ieq": lambda a, b, x, y, w: a == b,
    "ine": lambda a, b, x, y, w: a != b,
    **{f"u{name}": lambda a, b, x, y, w, f=f: f(a, b) for name, f in ORDERS.items()},
    **{f"s{name}": lambda a, b, x, y, w, f=f: f(x, y) for name, f in ORDERS.items()},
}
RESTRICTIONS = {"==": "ieq", "!=": "ine"} | {
    kind + sign: kind + name for kind in "us" for sign, name in SIGNS.items()
}
OTHER_WIDTH = ("uconvert", "sconvert", "bit_count", "find_bit")


def some_numbers(rng, width):
    """A few, near the places where numbers wrap."""
    top = (1 << width) - 1
    near = rng.choice([0, 0, 0, 3, top // 2, 1 << width // 2, top // 4, rng.getrandbits(width)])
    scale, reach = rng.choice([1, 1, 4, 1 << width - 3]), rng.choice([2, 7, 70, top])
    least = rng.choice([0, -reach])
    return sorted(
        {near + scale * rng.randint(least, reach) & top for _ in range(rng.choice([1, 2, 5]))}
    )


def range_around(rng, numbers, width):
    top, low = (1 << width) - 1, rng.choice([numbers[0], rng.choice(numbers)])
    unknown = rng.choice([top, reduce(operator.or_, (one ^ low for one in numbers))])
    return top, low, max(one - low & top for one in numbers), low & ~unknown, unknown


def holds(bounds, number):
    top, low, spread, ones, unknown = bounds
    return number - low & top <= spread and number & top & ~unknown == ones


def computed(op, a, b, width):
    x, y = (one - (one >> width - 1 << width) for one in (a, b))
    return OPERATIONS[op](a, b, x, y, width)


def members(op, left, right, width):
    if op == "join":
        return left + right
    if op == "meet":
        return set(left) & set(right)
    if op in RESTRICTIONS:
        return [a for a, b in product(left, right) if computed(RESTRICTIONS[op], a, b, width)]
    return [computed(op, a, b, width) for a, b in product(left, right)]


def test_results_lie_in_their_ranges():
    rng, cases, facts = random.Random(1), [], {"operand_range": [], "problem": []}
    for op, width, _ in product([*OPERATIONS, *RESTRICTIONS, "join", "meet"], WIDTHS, range(100)):
        other = rng.choice(WIDTHS) if op in OTHER_WIDTH else width
        left, right = some_numbers(rng, width), some_numbers(rng, other)
        if op in ("meet", "==", "ieq", "ine") and rng.random() < 0.7:
            right = sorted({*right, rng.choice(left)})
        number, ranges = (
            len(cases),
            (range_around(rng, left, width), range_around(rng, right, other)),
        )
        facts["operand_range"] += [(2 * number + at, *one) for at, one in enumerate(ranges)]
        facts["problem"].append((number, op, 2 * number, 2 * number + 1))
        cases.append((op, ranges, members(op, left, right, width)))
    program = datalog.cached_program([Path(__file__).with_name("operations.dl")])
    answers = sorted(datalog.derive(program, ["answer"], facts, None)["answer"])
    assert [row[0] for row in answers] == list(range(len(cases)))
    telling = set()
    for (op, ranges, results), (_, *bounds) in zip(cases, answers, strict=True):
        is_full = bounds[2] == bounds[4] == bounds[0]
        assert all(is_full if one is None else holds(bounds, one) for one in results), (op, ranges)
        telling |= set() if is_full else {(op, ranges[0][0])}
    assert len(telling) == len({(op, ranges[0][0]) for op, ranges, _ in cases})
