"""Random branches and loops, and the blocks of statements in them."""

from differential.shaders import simple_statements as simple
from differential.shaders.expressions import any_type, condition, or_sized, uniform_condition, value
from differential.shaders.glsl_types import BOOL, INT, UINT
from differential.shaders.loop_headers import MOST_TRIPS, plain_counter, random_counter
from differential.shaders.scope import Code, Variable

MOST_DEPTH, MOST_REPEATS = 4, 50


def statement(scope):
    scope.budget.statements -= 1
    makers = dict(SIMPLE)
    if scope.depth < MOST_DEPTH and scope.budget.statements > 0:
        makers |= BRANCHES | (LOOPS if scope.repeats <= MOST_REPEATS else {})
    while True:
        (maker,) = scope.random.choices(list(makers), list(makers.values()))
        if code := maker(scope):
            return code


def block(scope, count=None):
    """Statements, which then let most of the variables that they declared be seen."""
    known, parts = len(scope.locals), [statement(scope)]
    for _ in range((count or scope.random.randint(1, 4)) - 1):
        if scope.budget.statements > 0:
            parts.append(statement(scope))
    return parts + [simple.observe(scope, v) for v in scope.locals[known:] if scope.chance(0.6)]


def arm(scope, **changes):
    inner = scope.inner(**changes)
    parts = block(inner)
    return parts + ([Code([simple.leave(inner)])] if inner.jumps and inner.chance(0.15) else [])


def branch(scope):
    uniform = scope.chance(0.25)
    test = uniform_condition(scope) if uniform else condition(scope, 2)
    if scope.chance(0.05):
        test = scope.pick("true", "false")
    together = scope.together and uniform
    parts = [f"if ({test}) {{", *arm(scope, together=together)]
    if scope.chance(0.5):
        parts += ["} else {", *arm(scope, together=together)]
    return Code([*parts, "}"])


def late_definition(scope):
    """A variable that has a value only on the paths that go on to read it."""
    type_, name, flag = any_type(scope), scope.fresh("v"), scope.fresh("t")
    parts = [f"{type_.name} {name};", f"bool {flag} = {condition(scope)};"]
    parts += [f"if ({flag}) {name} = {value(scope, type_)};", statement(scope)]
    variable = Variable(name, type_)
    if scope.chance(0.5):
        return Code([*parts, f"if ({flag}) {{", simple.observe(scope, variable), "}"])
    parts.append(f"if (!{flag}) {name} = {value(scope, type_)};")
    scope.locals.append(variable)
    return Code(parts)


def switch(scope):
    selector = scope.pick(*[f"{value(scope, INT, 1)} & 3"] * 6, "COUNT", "1")
    labels = [f"case {n}:" for n in scope.random.sample(range(5), scope.random.randint(1, 4))]
    # Older validators and drivers misjudge a default that falls through, so it stands last.
    labels += ["default:"] * scope.chance(0.6)
    parts = [f"switch ({selector}) {{"]
    for label in labels:
        if label != labels[-1] and scope.chance(0.15):
            parts.append(label)
            continue
        body = arm(scope, together=False, jumps=(*scope.jumps, "break"))
        parts += [f"{label} {{", *body, *["break;"] * scope.chance(0.65), "}"]
    return Code([*parts, "}"])


def loop_scope(scope, trips, uniform=False):
    together = scope.together and uniform and scope.chance(0.6)
    jumps = () if together else (*scope.jumps, "break", "continue")
    # Half of the loops have no exit but their test, as unrolling prefers.
    jumps = scope.pick(jumps, ())
    scope.budget.iterations += scope.repeats * (trips + 1)
    return scope.inner(together=together, jumps=jumps, repeats=scope.repeats * max(trips, 1))


def hint(scope):
    return scope.pick("", "", "", "[[unroll]] ", "[[unroll]] ", "[[dont_unroll]] ")


def without_continue(scope):
    scope.jumps = tuple(jump for jump in scope.jumps if jump != "continue")


def counted_loop(scope):
    name = scope.fresh("i")
    counter = random_counter(scope, name, or_sized(scope, None))
    inner = loop_scope(scope, len(counter.values), uniform=True)
    start, test, step = f"{counter.type.name} {name} = {counter.start}", counter.test, counter.step
    shape = scope.pick("for", "for", "for", "outlived", "while", "break", "do")
    if shape == "do" and not counter.values:
        shape = "for"
    indexes = counter.type in (INT, UINT) and counter.values and min(counter.values) >= 0
    variable = Variable(name, counter.type, writable=False)
    inner.locals.append(variable._replace(below=max(counter.values) + 1 if indexes else 0))
    if shape in ("while", "break"):
        without_continue(inner)
    body = block(inner)
    if shape != "for":
        scope.locals.append(variable)
    head, tail = {
        "for": ([f"for ({start}; {test}; {step}) {{"], ["}"]),
        "outlived": ([f"for (; {test}; {step}) {{"], ["}"]),
        "while": ([f"while ({test}) {{"], [f"{step};", "}"]),
        "break": (["while (true) {", f"if (!({test})) break;"], [f"{step};", "}"]),
        "do": (["do {"], [f"}} while (({step}, {test}));"]),
    }[shape]
    head[0] = hint(scope) + head[0]
    return Code([*[f"{start};"] * (shape != "for"), *head, *body, *tail])


def open_loop(scope):
    """A `for` whose count depends on data, on an outer counter, or on its own body."""
    name, second = scope.fresh("i"), scope.fresh("j")
    inner = loop_scope(scope, MOST_TRIPS)
    outer = [variable.text for variable in scope.locals if 0 < variable.below <= 5]
    limit = scope.pick(
        f"({value(inner, INT, 1)} & 3)", "(uniforms.x & 3) + 2", "COUNT", "5", *outer
    )
    test = f"int({limit}) > {name}" if scope.chance(0.3) else f"{name} < int({limit})"
    if scope.chance(0.3):
        test += f" && {condition(inner)}"
    first = scope.pick("0", "0", "1", f"{value(scope, INT, 0)} & 1")
    starts = f"int {name} = {first}, {second} = {value(scope, INT, 0)}"
    steps = f"{name} += {scope.pick(1, 1, 2)}, {second} += {value(scope, INT, 0)}"
    inner.locals += [Variable(second, INT), Variable(name, INT, writable=False)]
    body = block(inner)
    if scope.chance(0.25):
        body.append(Code([f"if ({condition(inner)}) {name}++;"]))
    return Code([f"{hint(scope)}for ({starts}; {test}; {steps}) {{", *body, "}"])


def fuelled_loop(scope):
    """Ends on a condition of the data, or else when its fuel is spent."""
    fuel = plain_counter(name := scope.fresh("n"), trips := scope.random.randint(1, 4))
    inner = loop_scope(scope, trips + 1)
    start, test = f"int {name} = {fuel.start};", f"{fuel.step} < {trips}"
    scope.locals.append(Variable(name, INT, writable=False))
    match scope.random.randrange(4):
        case 0:
            head = f"{hint(scope)}while ({test} && {value(inner, BOOL, 1)}) {{"
            return Code([start, head, *block(inner), "}"])
        case 1:
            tail = f"}} while ({condition(inner)} && {test});"
            return Code([start, hint(scope) + "do {", *block(inner), tail])
        case 2:
            return Code([start, "do {", *block(inner), "} while (false);"])
    without_continue(ahead := inner.inner())
    parts = [start, hint(scope) + "for (;;) {", *block(ahead, 1), f"if (!({test})) break;"]
    return Code([*parts, *block(inner), "}"])


SIMPLE = {
    simple.declaration: 12,
    simple.piecewise_declaration: 3,
    simple.assignment: 20,
    simple.update: 10,
    simple.shuffle: 4,
    simple.overwrite: 6,
    simple.observation: 6,
    simple.call_statement: 12,
    simple.guarded_division: 1,
    simple.atomic: 2,
    simple.jump: 7,
    simple.exchange: 15,
    simple.across_lanes: 10,
}
BRANCHES = {branch: 14, switch: 3, late_definition: 2}
LOOPS = {counted_loop: 9, open_loop: 4, fuelled_loop: 4}
