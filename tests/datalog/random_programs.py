"""Seeded random programs, and a naive evaluator that shares no code with the real ones.

A literal is its text, with a Python function from one assignment to those that extend it.
"""

import operator
import random
from collections import namedtuple

Literal = namedtuple("Literal", "text extend")
Rule = namedtuple("Rule", "relation head body")

DOMAIN = range(5)
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": operator.ne,
}
OPERATORS = {"+": operator.add, "*": operator.mul, "bxor": operator.xor}
FOLDS = {"count": len, "sum": sum, "min": min, "max": max}


def value(term, env):
    return term if isinstance(term, int) else env[term]


def call(name, terms):
    return f"{name}({', '.join(map(str, terms))})"


def atom(name, terms):
    def extend(env, database):
        for row in database[name]:
            new = dict(env)
            if all(
                term == "_" or (term if isinstance(term, int) else new.setdefault(term, x)) == x
                for term, x in zip(terms, row, strict=True)
            ):
                yield new

    return Literal(call(name, terms), extend)


def condition(text, holds):
    return Literal(text, lambda env, database: [env] if holds(env, database) else [])


def solutions(body, env, database):
    found = [env]
    for literal in body:
        found = [new for old in found for new in literal.extend(old, database)]
    return found


class RandomProgram:
    """Layers of relations. Rules recurse within a layer, and negate or aggregate only below it."""

    def __init__(self, seed, for_souffle=False):
        # Soufflé refuses some inline relations, and mishandles some aggregates of two atoms.
        self.for_souffle = for_souffle
        self.random = random.Random(seed)
        self.variables = (f"v{number}" for number in range(10**6))
        self.arities = {"e0": 2, "e1": 2, "e2": 1, "e3": 3}
        self.facts = {
            name: {tuple(self.random.choices(DOMAIN, k=arity)) for _ in range(3 * arity + 1)}
            for name, arity in self.arities.items()
        }
        self.layers = []
        self.inline = set()
        for layer in range(3):
            below = list(self.arities)
            names = [f"p{layer}{i}" for i in range(self.random.randint(1, 3))]
            self.arities |= {name: self.random.choice((0, 1, 2, 2, 2, 3)) for name in names}
            is_inline = layer < 2 and self.random.random() < 0.3 and not for_souffle
            self.inline.update(names if is_inline else ())
            readable = below if is_inline else below + names * 3
            rules = [self.rule(name, below, below) for name in names]
            rules += [self.rule(name, readable, below) for name in names * (2 - is_inline)]
            self.layers.append(rules)

    def terms(self, name, bound, fresh=True):
        terms = []
        for _ in range(self.arities[name]):
            dice = self.random.random()
            if dice < 0.07:
                terms.append(self.random.choice(DOMAIN))
            elif dice < 0.45 and bound:
                terms.append(self.random.choice(bound))
            elif dice < 0.55 or not fresh:
                terms.append("_")
            else:
                terms.append(next(self.variables))
                bound.append(terms[-1])
        return terms

    def some_atom(self, names, bound, fresh=True):
        name = self.random.choice(names)
        return atom(name, self.terms(name, bound, fresh))

    def operand(self, bound):
        return self.random.choice([*bound, *bound, self.random.choice(DOMAIN)])

    def comparison(self, bound):
        a, b = self.operand(bound), self.operand(bound)
        sign, test = self.random.choice(list(COMPARISONS.items()))
        return condition(f"{a} {sign} {b}", lambda env, _: test(value(a, env), value(b, env)))

    def negation(self, names, bound):
        inner = self.some_atom(names, bound, fresh=False)
        return condition(f"!{inner.text}", lambda env, db: not list(inner.extend(env, db)))

    def equation(self, bound, text, compute):
        is_test = bound and self.random.random() < 0.15
        result = self.random.choice(bound) if is_test else next(self.variables)
        bound.append(result)

        def extend(env, database):
            found = compute(env, database)
            return [{**env, result: x} for x in found if env.get(result, x) == x]

        return Literal(f"{result} = {text}", extend)

    def arithmetic(self, bound):
        a, b = self.operand(bound), self.operand(bound)
        sign, apply = self.random.choice(list(OPERATORS.items()))
        return self.equation(
            bound, f"({a} {sign} {b}) % 5", lambda env, _: [apply(value(a, env), value(b, env)) % 5]
        )

    def aggregate(self, names, bound):
        target = next(self.variables)
        inner = [*bound, target]
        body = [atom("e3", [self.operand(bound), target, "_"])]
        if has_second_atom := self.random.random() < 0.5 and not self.for_souffle:
            body.append(self.some_atom(names, inner))
        if self.random.random() < 0.6:
            body.append(self.comparison(inner))
        if self.random.random() < 0.2:
            body.append(self.negation(names, inner))
        function, fold = self.random.choice(list(FOLDS.items()))

        def compute(env, database):
            found = solutions(body, env, database)
            if has_second_atom:
                found = {tuple(sorted(match.items())): match for match in found}.values()
            values = [match[target] for match in found]
            return [fold(values) % 5] if values or function in ("count", "sum") else []

        head = "count" if function == "count" else f"{function} {target}"
        text = f"({head} : {{ {', '.join(literal.text for literal in body)} }}) % 5"
        return self.equation(bound, text, compute)

    def rule(self, name, readable, below):
        bound = []
        body = [self.some_atom(readable, bound)]
        makers = [
            *[lambda: self.some_atom(readable, bound)] * 3,
            lambda: self.comparison(bound),
            lambda: self.negation(below, bound),
            lambda: self.arithmetic(bound),
            lambda: self.aggregate(below, bound),
        ]
        body += [self.random.choice(makers)() for _ in range(self.random.randint(0, 3))]
        return Rule(name, [self.operand(bound) for _ in range(self.arities[name])], body)

    @property
    def wanted(self):
        return [name for name in self.arities if name not in self.inline]

    def text(self):
        """The program, with each body shuffled: the order of literals must not matter."""
        lines = []
        for name, arity in self.arities.items():
            columns = [f"c{i}: number" for i in range(arity)]
            lines.append(f".decl {call(name, columns)}{' inline' * (name in self.inline)}")
        lines.append(f".input {', '.join(self.facts)}")
        for number, rule in enumerate(rule for layer in self.layers for rule in layer):
            body = [literal.text for literal in rule.body]
            random.Random(number).shuffle(body)
            lines.append(f"{call(rule.relation, rule.head)} :- {', '.join(body)} .")
        return "\n".join(lines)

    def evaluate(self):
        database = {name: set(self.facts.get(name, ())) for name in self.arities}
        for layer in self.layers:
            size = None
            while size != (size := sum(map(len, database.values()))):
                for rule in layer:
                    found = solutions(rule.body, {}, database)
                    database[rule.relation] |= {
                        tuple(value(term, env) for term in rule.head) for env in found
                    }
        return database
