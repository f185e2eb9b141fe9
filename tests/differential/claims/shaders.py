"""Small random shaders, rich in divergence, calls, early exits, guards and wrap-around."""

import itertools
from random import Random

from differential.claims.expressions import (
    UNIFORM,
    UVEC2,
    any_type,
    integer_type,
    literal,
    place,
    value,
)
from differential.forms import choose_form
from differential.shaders import Shader
from differential.shaders.glsl_types import BOOL, FLOAT, SIZED, UINT, array, struct
from differential.shaders.loop_headers import random_counter
from differential.shaders.scope import Budget, Code, Function, Scope, Variable

HOLDERS = (array(UINT, 2), struct("Two", first=UINT, second=UINT), UVEC2)
SIZES = ((8, 1, 1), (16, 1, 1), (12, 1, 1), (4, 2, 1), (1, 8, 1), (2, 2, 2), (4, 1, 2), (1, 1, 1))
SETTING = 5  # What the specialisation constant is run with, though its default is 2.
FULL_BARRIER = "groupMemoryBarrier(); barrier();"
PREAMBLE = """\
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const uint SETTING = 2u;
layout(binding = 0) uniform Given { uint a, b, c; } given;
layout(binding = 1) readonly restrict buffer Table { uint table[16]; };
layout(binding = 2) restrict buffer Results { uint total; uint posts[4]; uint own[]; };
layout(push_constant) uniform Pushed { uint a; } pushed;
struct Two { uint first, second; };"""
COMPUTE = """\
#define GROUP (gl_WorkGroupID.x % 2u + gl_WorkGroupID.y % 2u * 2u)
#define OWN own[GROUP * 64u + gl_LocalInvocationIndex]
shared uint news, tally, slots[64];"""
FRAGMENT = """\
layout(location = 0) in float smoothly;
layout(location = 1) flat in uint flatly;
layout(location = 0) out uint OWN;"""


def random_shader(seed):
    random = Random(f"claims {seed}")
    stage, form = random.choice(["comp", "comp", "comp", "frag"]), choose_form(random)
    form = form._replace(environment=max(form.environment, "vulkan1.2"), debug=())
    features = {stage, random.choice(["", "subgroups"])}
    features.add(random.choice([*SIZED]).name if random.random() < 0.3 else "")
    scope = Scope(random, itertools.count(), frozenset(features), Budget(0), [], [])
    parts = [PREAMBLE, FRAGMENT if stage == "frag" else COMPUTE]
    if stage == "comp":
        x, y, z = random.choice(SIZES)
        width = "local_size_x_id = 1" if random.random() < 0.15 else f"local_size_x = {x}"
        parts.append(f"layout({width}, local_size_y = {y}, local_size_z = {z}) in;")
    for _ in range(random.randint(0, 2)):
        type_, name = scope.pick(UINT, UINT, UINT, *HOLDERS), scope.fresh("g")
        parts.append(f"{type_.name} {name} = {initial(scope, type_, literal)};")
        scope.globals.append(Variable(name, type_))
    parts += [function(scope) for _ in range(random.randint(0, 2))]
    return Shader(seed, stage, form, Code([*parts, main(scope)]))


def initial(scope, type_, make):
    if not type_.parts:
        return make(scope, type_)
    return f"{type_.name}({', '.join(make(scope, part) for part in type_.parts)})"


def jumps(scope):
    return ("return", "return", *("discard", "demote") * ("frag" in scope.features))


def function(outer):
    result = outer.pick(None, UINT, any_type(outer))
    scope = outer.inner(budget=Budget(4), result=result, jumps=jumps(outer), depth=1)
    parameters, heads, setup = [], [], []
    for _ in range(scope.random.randint(1, 3)):
        qualifier, name = scope.pick("in", "in", "const in", "out", "inout"), scope.fresh("p")
        parameters.append((qualifier, type_ := scope.pick(UINT, any_type(scope))))
        heads.append(f"{qualifier} {type_.name} {name}")
        setup += [f"{name} = {value(scope, type_, 1)};"] * (qualifier == "out")
        scope.locals.append(Variable(name, type_, writable=qualifier != "const in"))
    body = block(scope, 3) + ([f"return {value(scope, result, 1)};"] if result else [])
    outer.functions.append(Function(name := scope.fresh("call"), result, parameters, 0, 0, False))
    head = f"{result.name if result else 'void'} {name}({', '.join(heads)}) {{"
    return Code([head, *setup, *body, "}"])


def main(outer):
    together = outer.chance(0.5)
    scope = outer.inner(budget=Budget(outer.random.randint(6, 14)), together=together, depth=0)
    scope.jumps = () if together else jumps(scope)
    setup = ["OWN = 0u;"]
    if together and "comp" in scope.features:
        setup += ["if (gl_LocalInvocationIndex == 0u) { news = 1u; tally = 0u; }", "barrier();"]
    declarations = [declaration(scope) for _ in range(3)]
    body = block(scope, 14)
    ending = [observe(scope, v) for v in [*scope.locals[:3], *scope.globals]]
    return Code(["void main() {", *setup, *declarations, *body, *ending, "}"], optional=False)


def observe(scope, variable):
    """Loads it, and keeps it from an optimiser."""
    steps = [f".{name}" for name in variable.type.fields] or ["[0]", "[1]"]
    texts = [variable.text + step for step in (steps if variable.type.parts else [""])]
    cast = "floatBitsToUint" if variable.type == FLOAT else "uint"
    return Code([f"OWN += {cast}({text});" for text in texts])


def block(scope, most=3):
    known, parts = len(scope.locals), []
    while not parts or (len(parts) < most and scope.budget.statements > 0):
        scope.budget.statements -= 1
        makers = SIMPLE + NESTED * (scope.depth < 3 and scope.budget.statements > 0)
        parts += filter(None, [scope.pick(*makers)(scope)])
    return parts + [observe(scope, variable) for variable in scope.locals[known:]]


def declare(scope, type_, text):
    scope.locals.append(Variable(name := scope.fresh("v"), type_))
    return f"{type_.name} {name} = {text};"


def declaration(scope):
    type_ = scope.pick(*HOLDERS) if scope.chance(0.15) else any_type(scope)
    return Code([declare(scope, type_, initial(scope, type_, value))])


def assignment(scope):
    type_ = any_type(scope)
    signs = ("",) if type_ in (BOOL, FLOAT) else ("", "", "", "+", "+", "-", "|", "&", "*")
    text = literal(scope, type_) if scope.chance(0.4) else value(scope, type_, 1)
    target = place(scope, type_, writable=True)
    return target and Code([f"{target} {scope.pick(*signs)}= {text};"])


def call(scope):
    if not scope.functions or (scope.together and "frag" in scope.features):
        return None
    callee = scope.pick(*scope.functions)
    arguments = [
        place(scope, type_, writable=True) if "out" in qualifier else value(scope, type_, 1)
        for qualifier, type_ in callee.parameters
    ]
    text = all(arguments) and f"{callee.name}({', '.join(arguments)})"
    return text and Code([declare(scope, callee.result, text) if callee.result else f"{text};"])


def leave(scope):
    word = scope.pick(*scope.jumps, *scope.jumps[-2:])
    return f"{word} {value(scope, scope.result, 0) if word == 'return' and scope.result else ''};"


def jump(scope):
    if not scope.jumps:
        return None
    last_words = filter(None, [scope.chance(0.5) and assignment(scope)])
    return Code([f"if ({value(scope, BOOL, 1)}) {{", *last_words, leave(scope), "}"])


def through_memory(scope):
    if "frag" in scope.features:
        slope = f"{scope.pick('dFdxFine', 'dFdyFine')}({value(scope, FLOAT, 1)})"
        return scope.together and Code([declare(scope, FLOAT, slope)])
    given = value(scope, UINT, 1)
    choices = [([], "atomicAdd(total, 1u)"), ([f"OWN = {given};"], "OWN")]
    if scope.together:
        first, other = "if (gl_LocalInvocationIndex == 0u)", f"{value(scope, UINT, 0)} % "
        other += "(gl_WorkGroupSize.x * gl_WorkGroupSize.y)"
        choices += [
            ([f"{first} news = {given};", "barrier();"], "news"),
            ([f"{first} posts[GROUP] = {given};", FULL_BARRIER], "posts[GROUP]"),
            ([f"slots[gl_LocalInvocationIndex] = {given};", "barrier();"], f"slots[{other}]"),
            ([f"atomicAdd(tally, {given});", "barrier();"], "tally"),
            ([], "atomicAdd(tally, 1u)"),
            ([f"if (subgroupElect()) slots[gl_SubgroupID] = {given};", "subgroupBarrier();"],
             "slots[gl_SubgroupID]"),
        ]  # fmt: skip
    before, read = scope.pick(*choices)
    after = [FULL_BARRIER] * scope.together
    return Code([*before, declare(scope, UINT, read), *after])


def uniform_test(scope):
    return f"({scope.pick(*UNIFORM)} & 3u) {scope.pick('<', '>', '!=')} 2u"


def branch(scope):
    together = scope.together and scope.chance(0.2)
    parts = [f"if ({uniform_test(scope) if together else value(scope, BOOL, 2)}) {{"]
    parts += block(scope.inner(together=together), 2)
    if scope.chance(0.4):
        parts += ["} else {", *block(scope.inner(together=together), 2)]
    return Code([*parts, "}"])


def switch(scope):
    parts = [f"switch (int({value(scope, UINT, 1)}{scope.pick('', ' & 3u')})) {{"]
    labels = [f"case {n}:" for n in scope.random.sample(range(4), 2)]
    for label in labels + ["default:"] * scope.chance(0.5):
        body = block(scope.inner(together=False, jumps=(*scope.jumps, "break")), 1)
        parts += [f"{label} {{", *body, *["break;"] * scope.chance(0.7), "}"]
    return Code([*parts, "}"])


def loop(scope):
    """Its counter may be seen after it."""
    name, type_ = scope.fresh("i"), integer_type(scope)
    is_counted = scope.chance(0.5)
    if is_counted:
        type_, start, test, step, _ = random_counter(scope, name, scope.pick(None, type_))
    else:
        small = [f"({value(scope, type_, 1)} & {type_.name}({n}))" for n in (3, 7)]
        start = scope.pick(f"{type_.name}(0)", small[0], value(scope, type_, 0))
        limit, by = scope.fresh("n"), scope.pick(1, 1, 2, 3)
        sign, relations = scope.pick(("+", ("<", "<=")), ("+", ("<",)), ("-", (">",)))
        start += f", {limit} = {name} {sign} {small[1]}"
        bound = scope.pick(
            limit, f"min({limit}, {value(scope, type_, 0)})" if sign == "+" else limit
        )
        test, step = (
            f"{name} {scope.pick(*relations)} {bound}",
            f"{name} {sign}= {type_.name}({by})",
        )
    together = scope.together and is_counted and scope.chance(0.4)
    inner = scope.inner(
        together=together, jumps=(*scope.jumps, "break", "continue") * (not together)
    )
    for each in (scope, inner):
        each.locals.append(Variable(name, type_, writable=False))
    if not together and scope.chance(0.15):
        test += f" && {value(inner, BOOL, 1)}"
    head, tail = scope.pick(
        *[(f"for (; {test}; {step}) {{", "}")] * 3,
        (f"for (;; {step}) {{ if (!({test})) break;", "}"),
        (f"if ({test}) do {{", f"}} while (({step}, {test}));"),
    )
    return Code([f"{type_.name} {name} = {start};", head, *block(inner), tail])


SIMPLE = (*[declaration] * 3, *[assignment] * 5, *[call, jump] * 3, through_memory)
NESTED = (*[branch, loop] * 4, switch)
