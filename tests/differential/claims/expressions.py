"""Random expressions, of which many have narrow ranges or are uniform over some scope."""

from differential.shaders.glsl_types import BITS, BOOL, FLOAT, INT, UINT, is_signed, vector
from differential.shaders.loop_headers import spell, wrap

UVEC2 = vector(UINT, 2)
UNIFORM = ("given.a", "given.b", "given.c", "pushed.a", "SETTING", "(given.a & 7u)", "table[3]")
SOURCES = {
    "comp": (
        *(f"gl_{name}.{axis}" for name in ("LocalInvocationID", "WorkGroupID") for axis in "xxyz"),
        *(f"gl_{name}.{axis}" for name in ("GlobalInvocationID", "WorkGroupSize") for axis in "xy"),
        *("gl_LocalInvocationIndex", "gl_LocalInvocationIndex", "gl_NumWorkGroups.x"),
        *("gl_SubgroupID", "gl_NumSubgroups", "gl_SubgroupSize", "gl_SubgroupInvocationID"),
    ),
    "frag": (
        *("uint(gl_FragCoord.x)", "uint(gl_FragCoord.y)", "uint(smoothly)", "flatly", "flatly"),
        *("uint(gl_FrontFacing)", "gl_SubgroupInvocationID", "uint(helperInvocationEXT())"),
    ),
}
# `k` is a small positive literal, `n` any literal and `s` a distance to shift by.
INTEGERS = (
    *("({a} + {b})", "({a} - {b})", "({a} * {b})", "({a} & {n})", "({a} + {n})", "({a} * {k})") * 2,
    *("({n} - {a})", "({a} * {n})", "({a} & {b})", "({a} | {b})", "({a} ^ {b})", "({a} | {n})"),
    *("({a} ^ {n})", "(~{a})", "(-{a})", "({a} << {s})", "({a} >> {s})", "({a} / {k})"),
    *("({a} << ({b} & {t}(7)))", "({a} >> ({b} & {t}(7)))", "({a} / (({b} & {t}(7)) + {k}))"),
    *("min({a}, {b})", "max({a}, {b})", "min({a}, {n})", "max({a}, {n})", "clamp({a}, {pair})"),
    *("({c} ? {a} : {b})", "({c} ? {a} : {n})", "{t}({c})", "{t}({other})", "{t}({other})"),
    *("{t}(table[{u} & 15u])", "{t}(clamp({f}, 0.0, 99.0))", "(({a} & {t}(127)) % {k})"),
)
SIGNED = ("abs({a})", "sign({a})", "(({a} >> 1) / (-{k}))", "{t}(clamp({f}, -9.5, 9.5))")
UNSIGNED = ("({a} % {k})", "({a} % ({b} | {t}(1)))", "({a} / max({b}, {t}(1)))")
OF_32_BITS = ("{t}(bitCount({a}))", "{t}(findLSB({a}))", "{t}(findMSB({a}))")
OF_32_BITS += ("bitfieldExtract({a}, 2, 3)", "bitfieldInsert({a}, {b}, 1, 4)")
ACROSS_LANES = (
    *(f"subgroup{name}({{a}})" for name in ("Add", "Min", "Max", "Or", "BroadcastFirst")),
    *("subgroupInclusiveAdd({a})", "subgroupExclusiveMin({a})", "subgroupClusteredAdd({a}, 2u)"),
    *("subgroupClusteredMax({a}, 4u)", "{t}(subgroupBallot({c}).x)"),
    *(f"{{t}}(subgroupBallot{name}BitCount(subgroupBallot({{c}})))" for name in ("", "Exclusive")),
    "{t}(subgroupBallotFindMSB(subgroupBallot(true)))",
)
# These read one lane, so they stand only where all are active.
FROM_ONE_LANE = ("subgroupBroadcast({a}, 1u)", "subgroupShuffle({a}, {u} & 3u)")
FROM_ONE_LANE += ("subgroupShuffleXor({a}, 1u)", "subgroupQuadBroadcast({a}, 2u)")
FROM_ONE_LANE += ("subgroupQuadSwapVertical({a})",)
FLOATS = (
    *("float({other})", "float({other} & 15)", "({a} + {b})", "({a} - {b})", "({a} * {b})"),
    *("({a} * {a})", "({n} - {a})", "({a} * {n})", "({a} / 3.0)", "(-{a})", "abs({a})", "sin({a})"),
    *("min({a}, {b})", "max({a}, {n})", "clamp({a}, -1.0, 2.5)", "fract({a})", "floor({a})"),
    *("sqrt(abs({a}))", "exp(min({a}, 3.0))", "({c} ? {a} : {b})", "step({a}, {b})", "sign({a})"),
    *("mix({a}, {b}, fract({f}))", "fma({a}, {b}, {n})", "({a} / (abs({b}) + 0.5))"),
)
CONDITIONS = ("({a} && {b})", "({a} || {b})", "(!{a})", "({a} ^^ {b})", "({c} ? {a} : {b})")
VOTES = ("subgroupAny({a})", "subgroupAll({a})", "subgroupAllEqual({u})", "subgroupElect()")
VECTORS = ("uvec2({u}, {v})", "uvec2({u}, {v})", "{a}.yx", "({a} + {b})", "({a} & {u})")
VECTORS += ("min({a}, {b})", "mix({a}, {b}, bvec2({c}, true))", "({c} ? {a} : {b})")


def integer_type(scope):
    sized = [type_ for type_ in BITS if type_.name in scope.features]
    return scope.pick(UINT, UINT, INT, *sized)


def any_type(scope):
    return scope.pick(*[integer_type(scope)] * 8, BOOL, UVEC2, FLOAT)


def number(scope, type_):
    half, small = 2 ** (BITS[type_] - 1), scope.random.randint(0, 9)
    near_an_end = scope.pick(
        -small, half - small, half + small, 2 ** scope.random.randrange(32) - 1
    )
    return wrap(near_an_end if scope.chance(0.25) else scope.pick(small, small, 3, 7, 15), type_)


def spelled(number, type_):
    return f"int({number % 2**32}u)" if type_ == INT and number < 0 else spell(number, type_)


def literal(scope, type_):
    if type_ in BITS:
        return spelled(number(scope, type_), type_)
    if type_ == UVEC2:
        return f"uvec2({literal(scope, UINT)}, {literal(scope, UINT)})"
    return scope.pick("true", "false") if type_ == BOOL else f"({scope.random.randint(-9, 9) / 3})"


def place(scope, type_, writable=False):
    """A variable or a part of one, or None. The latest locals are the likeliest."""
    variables = [*scope.globals, *scope.locals, *scope.locals[-3:] * 2]
    found = [v for v in variables if v.writable or not writable]
    found = [v for v in found if v.type == type_ or type_ in v.type.parts]
    if not found:
        return None
    variable = scope.random.choice(found)
    if variable.type == type_:
        return variable.text
    if variable.type.fields:
        return f"{variable.text}.{scope.pick(*variable.type.fields)}"
    index = f"{source(scope)} & 1u" if scope.chance(0.3) else scope.pick(0, 1)
    return f"{variable.text}[{index}]"


def source(scope):
    stage = "frag" if "frag" in scope.features else "comp"
    return scope.pick(*(UNIFORM if scope.chance(0.5) else SOURCES[stage]))


def value(scope, type_, depth=2):
    if type_ == BOOL and scope.chance(0.7):
        return comparison(scope, depth)
    if depth <= 0 or scope.chance(0.2):
        if scope.chance(0.6) and (found := place(scope, type_)):
            return found
        return f"{type_.name}({source(scope)})" if scope.chance(0.7) else literal(scope, type_)
    return scope.pick(*forms(scope, type_)).format_map(Operands(scope, type_, depth - 1))


def forms(scope, type_):
    if type_ not in BITS:
        votes = VOTES if "subgroups" in scope.features else ()
        return {BOOL: CONDITIONS + votes, FLOAT: FLOATS, UVEC2: VECTORS}[type_]
    if BITS[type_] == 32 and "subgroups" in scope.features and scope.chance(0.2):
        return ACROSS_LANES + FROM_ONE_LANE * scope.together
    return INTEGERS + (SIGNED if is_signed(type_) else UNSIGNED) + OF_32_BITS * (BITS[type_] == 32)


def comparison(scope, depth):
    """Mostly of a variable, which it then guards."""
    type_ = FLOAT if scope.chance(0.08) else integer_type(scope)
    left = value(scope, type_, scope.pick(0, 0, min(depth, 1)))
    if type_ != FLOAT and scope.chance(0.2):
        left = f"({left} & {type_.name}({scope.pick(1, 2, 3)}))"
    right = value(scope, type_, 0) if scope.chance(0.35) else literal(scope, type_)
    left, right = scope.random.sample([left, right], 2)
    return f"({left} {scope.pick('<', '<', '<=', '>', '>=', '==', '!=')} {right})"


class Operands(dict):
    """Fills the fields of a form, making only those that it has."""

    def __init__(self, scope, type_, depth):
        super().__init__(t=type_.name, n=literal(scope, type_))
        self.scope, self.type, self.depth = scope, type_, depth
        if type_ in BITS:
            ends = sorted(number(scope, type_) for _ in range(2))
            self["pair"] = ", ".join(spelled(end, type_) for end in ends)
            self["k"] = spelled(scope.pick(1, 2, 3, 4, 5, 8, 16), type_)
            self["s"] = scope.pick(1, 2, 3, BITS[type_] - 1, scope.random.randrange(BITS[type_]))

    def __missing__(self, name):
        types = {"c": BOOL, "u": UINT, "v": UINT, "f": FLOAT, "other": integer_type(self.scope)}
        self[name] = value(self.scope, types.get(name, self.type), self.depth)
        return self[name]
