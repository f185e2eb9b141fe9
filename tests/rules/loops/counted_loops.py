"""Random counted loops, each as GLSL and as something that Python can run."""

import math
import operator
from dataclasses import dataclass
from fractions import Fraction

COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
ARITHMETIC = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "&": operator.and_,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "/": lambda left, right: math.trunc(Fraction(left, right)),
    "min": min,
}
MOST_TRIPS = 600


@dataclass(frozen=True)
class Integer:
    width: int
    signed: bool

    def __str__(self):
        return f"{'' if self.signed else 'u'}int{self.width}_t"

    def fit(self, value, _rounding=None):
        bias = self.signed << self.width - 1
        return (value + bias) % (1 << self.width) - bias

    def literal(self, value):
        return f"{self}({value % (1 << self.width)}ul)"

    def pick(self, random):
        edge = random.choice([0, 0, 0, 0, 1 << self.width - 1, 1 << self.width - 2])
        return self.fit(edge + random.randint(-12, 40))

    def pick_step(self, random):
        large = random.randrange(1 << self.width) >> random.choice([0, 2, 5])
        return self.fit(random.choice([1, 1, 1, 2, 3, 7, -1, -2, large]))


@dataclass(frozen=True)
class Float:
    width: int

    def __str__(self):
        return f"float{self.width}_t"

    def fit(self, value, rounding=round):
        if value == 0:
            return Fraction(0)
        digits, highest = {16: (11, 15), 32: (24, 127), 64: (53, 1023)}[self.width]
        size = abs(Fraction(value))
        exponent = size.numerator.bit_length() - size.denominator.bit_length()
        exponent -= size < Fraction(2) ** exponent
        if not -highest < exponent <= highest:
            raise OverflowError
        unit = Fraction(2) ** (exponent + 1 - digits)
        return rounding(value / unit) * unit

    def literal(self, value):
        return f"{self}({float(value)!r}lf)"

    def pick(self, random):
        near_its_limit = {16: 2040, 32: 2**24 - 8, 64: 2**53 - 8}[self.width]
        tenths = Fraction(random.randint(-20, 60), random.choice([1, 4, 10]))
        return self.fit(tenths + random.choice([0] * 9 + [near_its_limit]))

    def pick_step(self, random):
        return self.fit(Fraction(random.choice([1, 1, 2, 3, -1]), random.choice([1, 1, 4, 10])))


TYPES = [Integer(width, signed) for width in (8, 16, 32, 32, 64) for signed in (True, False)]
TYPES += [Float(16), Float(32), Float(32), Float(64)]


@dataclass
class Loop:
    """Expressions are numbers, the names `i`, `j` and `x` (an input), or (op, left, right)."""

    type: Integer | Float
    starts: dict
    updates: dict
    shape: str  # for, break, or do
    stay: tuple
    early: tuple | None  # The condition of a further exit in the body.
    leave: str

    def text(self, expression):
        if isinstance(expression, str):
            return expression
        if not isinstance(expression, tuple):
            return self.type.literal(expression)
        op, left, right = expression[0], *map(self.text, expression[1:])
        return f"min({left}, {right})" if op == "min" else f"({left} {op} {right})"

    def glsl(self):
        """One line, so that the line tells which loop a count belongs to."""
        starts = "".join(f", {name} = {self.text(start)}" for name, start in self.starts.items())
        updates = ", ".join(f"{name} = {self.text(new)}" for name, new in self.updates.items())
        body, stay = "data.total++;", self.text(self.stay)
        if self.early:
            body += f" if ({self.text(self.early)}) {self.leave}; data.total++;"
        loop = {
            "for": f"for (; {stay}; {updates}) {{ {body} }}",
            "break": f"for (;;) {{ if (!{stay}) break; {body} {updates}; }}",
            "do": f"do {{ {body} {updates}; }} while ({stay});",
        }[self.shape]
        return f"{{ {self.type} x = {self.type}(data.x){starts}; {loop} }}"

    def trips(self, x, rounding, most=MOST_TRIPS):
        """How often the body is entered, or `most` if that is less."""
        values = {"x": self.type.fit(x)}

        def value(expression):
            if not isinstance(expression, tuple):
                return values.get(expression, expression)
            op, left, right = expression[0], *map(value, expression[1:])
            if op in ("&&", "||"):
                return (left and right) if op == "&&" else (left or right)
            if op in COMPARISONS:
                return COMPARISONS[op](left, right)
            return self.type.fit(ARITHMETIC[op](left, right), rounding)

        for name, start in self.starts.items():
            values[name] = value(start)
        for trips in range(most):
            if self.shape != "do" and not value(self.stay):
                return trips
            if self.early and value(self.early):
                return trips + 1
            for name, update in self.updates.items():
                values[name] = value(update)
            if self.shape == "do" and not value(self.stay):
                return trips + 1
        return most

    @property
    def reads_input(self):
        return "'x'" in repr((self.starts, self.stay, self.early))


def random_loop(random, type_):
    integer, choose = isinstance(type_, Integer), random.choice
    base = choose([("&", "x", 15), ("min", "x", 9), ("*", ("&", "x", 7), 4), "x"])
    unknown = 0.4 * (integer and random.random() < 0.5)

    def invariant():
        if random.random() < unknown:
            return choose([base, ("+", base, type_.pick(random))])
        return type_.pick(random)

    def update(name):
        if random.random() < 0.75:
            return (choose("++-"), name, type_.pick_step(random))
        if not integer:
            return ("*", name, type_.fit(Fraction(choose([20, 15, 5, 11]), 10)))
        return choose(
            [("+", ("*", name, 2), 1), (choose(["*", "/", "<<", ">>"]), name, choose([2, 3]))]
        )

    def condition(depth=0):
        if depth < 2 and random.random() < 0.15:
            return (choose(["&&", "||"]), condition(depth + 1), condition(depth + 1))
        derived = [("+", ("*", "i", 3), 1), ("-", 5, "i"), ("*", "i", "i"), ("+", "i", "j")]
        sides = [choose(["i"] * 8 + derived), "j" if random.random() < 0.15 else invariant()]
        random.shuffle(sides)
        return (choose(list(COMPARISONS)), *sides)

    def exit_condition():
        return (">", "x", 3) if random.random() < 0.3 else condition()

    return Loop(
        type_,
        {"i": invariant(), "j": invariant()},
        {"i": update("i"), "j": update("j")},
        choose(["for", "for", "break", "do"]),
        condition(),
        exit_condition() if random.random() < 0.25 else None,
        choose(["break", "return"]),
    )
