"""Random expressions with exactly one right value.

Indices stay in range, divisors are positive and shifts are short. Every float is a multiple of
1/4 between -16 and 16, and every step on the way to one is exact in 24 bits, so fusing or
regrouping by the driver changes nothing.
"""

from differential.shaders.glsl_types import (
    AGGREGATES,
    BITS,
    BOOL,
    FLOAT,
    INT,
    SCALARS,
    SIZED,
    UINT,
    VECTORS,
    Type,
    holds,
    is_signed,
    matrix,
    vector,
)
from differential.shaders.loop_headers import spell
from differential.shaders.scope import Variable

MOST_ITERATIONS = 1500  # For one call.
INTEGER_FORMS = (
    *("({a} + {b})", "({a} - {b})", "({a} * {b})", "({a} ^ {b})") * 3,
    *("({a} + {k})", "({k} - {a})", "({a} * {k})", "({a} & {k})", "({k} | {a})") * 2,
    *("({a} & {b})", "({a} | {b})", "(~{a})", "(-{a})", "(-(-{a}))", "(({a} + {k}) - {b})"),
    *("min({a}, {b})", "max({a}, {b})", "clamp({a}, {t}(1), {t}(9))", "mix({a}, {b}, {mask})"),
    *("({a} << ({b} & {t}({top})))", "({a} >> ({b} & {t}({top})))", "({a} >> 1)", "({a} << 0)"),
    *("({a} / (({b} & {t}(7)) + {t}(1)))", "(({a} & {t}(127)) % (({b} & {t}(7)) + {t}(1)))"),
    *("({a} / {t}(1))", "({a} / {t}(4))", "({a} - {a})", "({a} ^ {a})", "{t}(bitCount({a}))"),
    *("{t}({other})", "{t}({other})", "{t}({mask})", "{t}(abs({real}) * 4.0)"),
)
SIGNED_FORMS = ("abs({a})", "sign({a})", "{t}({real})")
# Vulkan counts the bits of 32-bit integers only.
SIZED_FORMS = tuple(form for form in INTEGER_FORMS if "bitCount" not in form)
FLOAT_FORMS = (
    *("clamp({a} + {b}, -16.0, 16.0)", "clamp({a} - {b}, -16.0, 16.0)") * 2,
    *("clamp(floor({a} * {b} + {k}), -16.0, 16.0)", "clamp(floor(fma({a}, {b}, {k})), -9.0, 9.0)"),
    *("floor({a} * 0.5)", "ceil({a} / 4.0)", "fract({a})", "abs({a})", "(-{a})", "({a} - {a})"),
    *("({a} * 1.0)", "({a} + 0.0)", "({a} * 0.0)", "({a} / 1.0)", "({k} * 0.0 - {a})"),
    *("min({a}, {b})", "max({a}, {b})", "step({a}, {b})", "mix({a}, {b}, {mask})"),
    *("{t}({other} & 15)", "({t}({other} & 63) * 0.25)", "{t}({mask})"),
)
COMPARISONS = {
    "<": "lessThan",
    "<=": "lessThanEqual",
    ">": "greaterThan",
    ">=": "greaterThanEqual",
    "==": "equal",
    "!=": "notEqual",
}


def or_sized(scope, scalar, chance=0.4):
    """In a shader that has them, perhaps an integer of 8, 16 or 64 bits instead."""
    sized = sorted(scope.features & {type_.name for type_ in SIZED})
    return Type(scope.pick(*sized)) if sized and scope.chance(chance) else scalar


def any_type(scope):
    if sized := or_sized(scope, None):
        return vector(sized, scope.pick(1, 1, 1, 2, 3))
    return scope.random.choice(scope.random.choices((SCALARS, VECTORS, AGGREGATES), (5, 3, 2))[0])


def literal(scope, type_):
    if type_.parts:
        return f"{type_.name}({', '.join(literal(scope, part) for part in type_.parts)})"
    if type_ == BOOL:
        return scope.pick("true", "false")
    if type_ == FLOAT:
        return f"({scope.pick(0.0, 1.0, scope.random.randint(-64, 64) / 4)})"
    number = scope.pick(0, 1, 2, -1, *(scope.random.randint(0, 12) for _ in range(5)))
    if bits := SIZED.get(type_):
        half, random = 2 ** (bits - 1), scope.random
        extremes = (half - 1, half, 2 ** random.randrange(bits), random.getrandbits(bits))
        return spell(scope.pick(*extremes) if scope.chance(0.3) else number, type_)
    if scope.chance(0.05):
        number = scope.pick(2**31 - 1, 1 - 2**31, 65536, scope.random.getrandbits(31))
    if type_ == UINT:
        return f"{number % 2**32}u"
    return f"({number})" if number < 0 else str(number)


def index(scope, length, depth):
    counters = [variable for variable in scope.locals if 0 < variable.below <= length]
    if counters and scope.chance(0.6):
        counter = scope.random.choice(counters)
        offset = scope.random.randint(0, length - counter.below)
        return f"{counter.text} + {offset}" if offset else counter.text
    if depth < 0 or scope.chance(0.6):
        return str(scope.random.randrange(length))
    if length & (length - 1):
        return f"{value(scope, UINT, depth - 1)} % {length}u"
    return f"{value(scope, INT, depth - 1)} & {length - 1}"


def part_of(scope, variable, wanted, depth):
    text, type_ = variable.text, variable.type
    while type_ != wanted:
        if type_.kind == "vector":
            if wanted.width == 1 and scope.chance(0.25):
                text += f"[{index(scope, type_.width, depth)}]"
            else:
                text += "." + "".join(scope.random.sample("xyzw"[: type_.width], wanted.width))
            break
        at = scope.random.choice([n for n, part in enumerate(type_.parts) if holds(part, wanted)])
        text += f".{type_.fields[at]}" if type_.fields else f"[{index(scope, type_.width, depth)}]"
        type_ = type_.parts[at]
    return variable._replace(text=text, type=wanted, below=0)


def place(scope, wanted, depth=1, accept=lambda variable: True):
    """A variable or a part of one, or None."""
    pools = (scope.recent_places[-6:], scope.locals[-3:], scope.locals, scope.globals)
    pools = [[v for v in pool if holds(v.type, wanted) and accept(v)] for pool in pools]
    if not any(pools):
        return None
    (pool,) = scope.random.choices(pools, [bool(pool) for pool in pools])
    found = part_of(scope, scope.random.choice(pool), wanted, depth)
    scope.recent_places.append(found)
    return found


def target(scope, wanted, depth=1):
    return place(scope, wanted, depth, lambda variable: variable.writable)


def value(scope, type_, depth=2):
    if depth <= 0 or scope.chance(0.25):
        found = place(scope, type_, depth) if scope.chance(0.85) else None
        return found.text if found else literal(scope, type_)
    seen = [variable.text for variable in scope.recent_values[-8:] if variable.type == type_]
    if seen and scope.chance(0.15):
        return scope.random.choice(seen)
    if scope.chance(0.2) and (text := call(scope, lambda f: f.result == type_ and not f.together)):
        return text
    text = operation(scope, type_, depth - 1)
    if "call" not in text:
        scope.recent_values.append(Variable(text, type_))
    return text


def operation(scope, type_, depth):
    # glslang 12 emits invalid code for a choice between aggregates of different layouts.
    if type_.kind in ("scalar", "vector") and scope.chance(0.07):
        arms = (value(scope, type_, depth) for _ in range(2))
        return f"({value(scope, BOOL, depth)} ? {' : '.join(arms)})"
    if type_.kind == "matrix" and scope.chance(0.5):
        return f"{scope.pick('transpose', '-')}({value(scope, type_, depth)})"
    if type_.kind not in ("scalar", "vector"):
        return f"{type_.name}({', '.join(value(scope, part, depth) for part in type_.parts)})"
    if type_.scalar == BOOL:
        return condition(scope, depth) if type_ == BOOL else vector_comparison(scope, type_, depth)
    if scope.chance(0.4 if type_.kind == "vector" else 0.08):
        return rearrangement(scope, type_, depth)
    if type_.scalar == FLOAT and type_.width < 4 and scope.chance(0.25):
        return product(scope, type_, depth)
    forms = {FLOAT: FLOAT_FORMS, UINT: INTEGER_FORMS, INT: INTEGER_FORMS + SIGNED_FORMS}
    form = scope.random.choice(forms.get(type_.scalar, SIZED_FORMS))
    if type_.scalar in BITS and (other := or_sized(scope, None, 0.2)):
        return f"{type_.name}({value(scope, vector(other, type_.width), depth)})"
    if type_.scalar in SIZED and is_signed(type_.scalar) and scope.chance(0.1):
        form = scope.pick(*SIGNED_FORMS)
    return form.format_map(Operands(scope, type_, depth))


class Operands(dict):
    """Fills the fields of a form, making only those that it has."""

    def __init__(self, scope, type_, depth):
        super().__init__(t=type_.name, k=literal(scope, type_), top=BITS.get(type_.scalar, 0) - 1)
        self.scope, self.type, self.depth = scope, type_, depth

    def __missing__(self, name):
        scalars = {"mask": BOOL, "real": FLOAT, "other": UINT if self.type.scalar == INT else INT}
        type_ = vector(scalars.get(name, self.type.scalar), self.type.width)
        self[name] = value(self.scope, type_, self.depth)
        return self[name]


def rearrangement(scope, type_, depth):
    if type_.width == 1 or scope.chance(0.5):
        source = vector(type_.scalar, scope.random.randint(2, 4))
        swizzle = "".join(scope.random.choices("xyzw"[: source.width], k=type_.width))
        return f"({value(scope, source, depth)}).{swizzle}"
    pieces, left = [], scope.pick(1, type_.width, type_.width, type_.width)
    while left:
        width = scope.random.randint(1, min(left, type_.width - 1))
        pieces.append(value(scope, vector(type_.scalar, width), depth))
        left -= width
    return f"{type_.name}({', '.join(pieces)})"


def product(scope, type_, depth):
    if type_ == FLOAT:
        factor = vector(FLOAT, scope.random.randint(2, 4))
        text = f"dot({value(scope, factor, depth)}, {value(scope, factor, depth)})"
    else:
        factors = [value(scope, type_, depth), value(scope, matrix(type_.width), depth)]
        text = " * ".join(scope.random.sample(factors, 2))
    return f"clamp(floor({text} * 0.125), -16.0, 16.0)"


def vector_comparison(scope, type_, depth):
    operands = vector(scope.pick(INT, UINT, FLOAT), type_.width)
    name = scope.pick(*COMPARISONS.values())
    return f"{name}({value(scope, operands, depth)}, {value(scope, operands, depth)})"


def condition(scope, depth=1):
    shape = scope.random.randrange(12)
    if shape < 2 and depth > 0:
        joint = scope.pick("&&", "||", "&&", "||", "^^", "==")
        return f"({condition(scope, depth - 1)} {joint} {value(scope, BOOL, depth)})"
    if shape == 2:
        return f"({scope.pick('!', '')}{value(scope, BOOL, depth)})"
    if shape == 3:
        return f"{scope.pick('any', 'all')}({vector_comparison(scope, vector(BOOL, 2), depth - 1)})"
    if shape == 4:
        return uniform_condition(scope)
    if shape < 7:
        return f"(({value(scope, INT, depth)} & {scope.pick(1, 2, 3)}) {scope.pick('==', '!=')} 0)"
    type_ = or_sized(scope, scope.pick(INT, INT, UINT, FLOAT))
    return f"({value(scope, type_, depth)} {scope.pick(*COMPARISONS)} {value(scope, type_, 0)})"


def uniform_condition(scope):
    """The same for every invocation, and on every iteration."""
    return scope.pick(
        *("(uniforms.x > 2)", "((uniforms.y & 1u) == 0u)", "(uniforms.span.x < uniforms.span.y)"),
        *("(uniforms.quad.z != 1)", "SWITCH", "(COUNT == 2)"),
    )


def call(scope, accept):
    """A call of some function that the budget has room for, or None."""
    functions = [
        function
        for function in scope.functions
        if accept(function)
        and function.size <= scope.budget.statements + 4
        and function.iterations * scope.repeats <= MOST_ITERATIONS
    ]
    if not functions:
        return None
    function = scope.random.choice(functions)
    scope.budget.statements -= function.size
    arguments = []
    for qualifier, type_ in function.parameters:
        whole = [v.text for v in scope.locals if v.type == type_ and v.writable]
        if "out" not in qualifier:
            arguments.append(value(scope, type_, 1))
        elif whole and scope.chance(0.7):
            arguments.append(scope.random.choice(whole[-2:]))
        elif found := target(scope, type_, 0):
            arguments.append(found.text)
        else:
            return None
    scope.budget.iterations += function.iterations * scope.repeats
    return f"{function.name}({', '.join(arguments)})"


def digest(text, type_):
    """An int that depends on every component."""
    if SIZED.get(type_) == 64:
        return f"(int({text}) + int({text} >> 32) * 7)"
    if type_.kind == "scalar":
        return {INT: text, FLOAT: f"int({text} * 4.0)"}.get(type_, f"int({text})")
    steps = [f".{name}" for name in type_.fields] or [f"[{n}]" for n in range(type_.width)]
    terms = [digest(text + step, part) for step, part in zip(steps, type_.parts, strict=True)]
    return f"({' + '.join(f'{term} * {2 * n + 3}' for n, term in enumerate(terms))})"
