"""Random statements that hold no others. Each maker returns Code, or None where it cannot stand."""

from differential.shaders.arena import INVOCATIONS
from differential.shaders.expressions import (
    any_type,
    call,
    condition,
    digest,
    or_sized,
    part_of,
    place,
    target,
    value,
)
from differential.shaders.glsl_types import FLOAT, INT, IVEC2, PAIR, UINT, array, struct, vector
from differential.shaders.scope import Code, Variable

CELL = struct("Cell", x=INT, span=IVEC2, pair=PAIR, row=array(INT, 2))
RESULT_WORDS = 8


def declare(scope, type_, initial):
    scope.locals.append(Variable(name := scope.fresh("v"), type_))
    qualifier = "precise " if type_.scalar == FLOAT and scope.chance(0.2) else ""
    return f"{qualifier}{type_.name} {name} = {initial};"


def declaration(scope):
    type_ = any_type(scope)
    return Code([declare(scope, type_, value(scope, type_))])


def piecewise_declaration(scope):
    """Undefined at first, then filled part by part."""
    type_, name = any_type(scope), scope.fresh("v")
    steps = [f".{field}" for field in type_.fields] or [f"[{n}]" for n in range(type_.width)]
    pieces = list(zip(steps, type_.parts, strict=True)) if type_.parts else [("", type_)]
    scope.random.shuffle(pieces)
    stores = [f"{name}{step} = {value(scope, part, 1)};" for step, part in pieces]
    scope.locals.append(Variable(name, type_))
    return Code([f"{type_.name} {name};", *stores])


def assignment(scope):
    type_ = any_type(scope)
    found = target(scope, type_)
    return found and Code([f"{found.text} = {value(scope, type_, scope.pick(0, 1, 2, 2))};"])


def update(scope):
    type_ = or_sized(scope, scope.pick(INT, INT, INT, UINT, IVEC2, vector(INT, 3)))
    change = scope.pick("++", "--", *(f" {sign}= {{}}" for sign in "++-*^|"))
    found = target(scope, type_)
    return found and Code([f"{found.text}{change.format(value(scope, type_, 1))};"])


def shuffle(scope):
    """A swap, a copy onto itself, or a value that is saved and put back."""
    type_, saved = any_type(scope), scope.fresh("t")
    first, second = target(scope, type_, 0), target(scope, type_, 0)
    if not first:
        return None
    a, b, save = first.text, second.text, f"{type_.name} {saved} = {first.text};"
    swap = [save, f"{a} = {b};", f"{b} = {saved};"]
    restore = [save, f"{b} = {value(scope, type_, 1)};", f"{a} = {saved};"]
    return Code(scope.pick(swap, swap, restore, [f"{a} = {a};"]))


def overwrite(scope):
    """Two stores to one place, with something between that may or may not need the first."""
    type_ = scope.pick(INT, INT, any_type(scope))
    if not (found := target(scope, type_)):
        return None
    first, second = (Code([f"{found.text} = {value(scope, type_, 1)};"]) for _ in range(2))
    between = scope.pick(observation, assignment, call_statement, jump, atomic)(scope)
    return Code([first, *filter(None, [between]), second])


def observe(scope, variable):
    own = "[id]" if "group" in scope.features else "[0]"
    result = f"results.hashes{own}[{scope.random.randrange(RESULT_WORDS)}]"
    return Code([f"{result} = {result} * 31 + {digest(variable.text, variable.type)};"])


def observation(scope):
    found = place(scope, scope.pick(INT, any_type(scope)), -1)
    return found and "call" not in found.text and observe(scope, found)


def call_statement(scope):
    text = call(scope, lambda function: scope.together or not function.together)
    return text and Code([f"{text};"])


def guarded_division(scope):
    divisor, quotient = scope.fresh("t"), target(scope, UINT)
    lines = [f"uint {divisor} = {value(scope, UINT, 1)} & 3u;"]
    lines += [f"if ({divisor} != 0u) {quotient.text} = {value(scope, UINT, 1)} / {divisor};"]
    return Code(lines)


def atomic(scope):
    if scope.chance(0.25):
        # Every invocation adds to this one, so only the sum is defined.
        return Code([f"atomicAdd(results.total, {value(scope, INT, 1)});"])
    # glslang 12 would apply it to a copy of a swizzle.
    found = place(scope, INT, 0, lambda v: v.in_memory and v.writable and v.type.kind != "vector")
    name = scope.pick("Add", "Max", "Xor", "Exchange", "CompSwap")
    operands = [value(scope, INT, 1) for _ in range(2 if name == "CompSwap" else 1)]
    text = f"atomic{name}({found.text}, {', '.join(operands)})"
    return Code([declare(scope, INT, text) if scope.chance(0.5) else f"{text};"])


def leave(scope):
    word = scope.random.choice(scope.jumps)
    if word == "return" and scope.result:
        return f"return {value(scope, scope.result, 1)};"
    return f"{word};"


def jump(scope):
    return scope.jumps and Code([f"if ({condition(scope)}) {leave(scope)}"])


def exchange(scope):
    """Between two barriers, each invocation reads or writes another's memory."""
    if not scope.together or "shared" not in scope.features:
        return None
    other = f"(id + {scope.random.randrange(1, INVOCATIONS)}u) % {INVOCATIONS}u"
    (own,) = scope.random.sample([v for v in scope.globals if v.text.startswith("cells")], 1)
    type_, name = scope.pick(INT, INT, IVEC2, PAIR), scope.fresh("t")
    mine = part_of(scope, own, type_, -1)
    scope.recent_places.append(mine)
    theirs = mine.text.replace("[id]", f"[{other}]")
    prepare = f"{type_.name} {name} = {value(scope, type_, 1)};"
    match scope.random.randrange(4):
        case 0:
            return Code([prepare, "barrier();", f"{theirs} = {name};", "barrier();"])
        case 1:
            publish = f"if (id == 1u) news = {digest(name, type_)};"
            return Code([prepare, "barrier();", publish, "barrier();"])
    store = Code([f"{mine.text} = {name};"])
    return Code([prepare, store, "barrier();", declare(scope, type_, theirs), "barrier();"])


def across_lanes(scope):
    """Computed by all invocations, and then perhaps used by only some."""
    if not scope.together or not scope.features & {"derivatives", "subgroups"}:
        return None
    if "derivatives" in scope.features:
        slope = f"{scope.pick('dFdxFine', 'dFdyFine')}({value(scope, FLOAT, 1)})"
        return Code([declare(scope, FLOAT, f"clamp({slope}, -16.0, 16.0)")])
    total = f"{scope.pick('subgroupAdd', 'subgroupInclusiveAdd')}({value(scope, INT, 0)})"
    some = f"if ({condition(scope)}) {target(scope, INT, -1).text} ^= {total};"
    return Code([declare(scope, INT, total), Code([some])])
