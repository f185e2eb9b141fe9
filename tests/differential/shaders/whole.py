"""Whole random shaders. A seed decides everything, and no shader has a race."""

import itertools
from dataclasses import dataclass
from random import Random

from differential.forms import Form, choose_form
from differential.shaders import simple_statements as simple
from differential.shaders.arena import FIRST_VIEW, INVOCATIONS, SECOND_VIEW, UNIFORMS
from differential.shaders.expressions import any_type, literal, value
from differential.shaders.glsl_types import BOOL, INT, IVEC4, PAIR, RECORD, SIZED, UINT
from differential.shaders.scope import Budget, Code, Function, Scope, Variable
from differential.shaders.statements import block

EXTENSIONS = {
    "subgroups": "GL_KHR_shader_subgroup_arithmetic",
    "addresses": "GL_EXT_buffer_reference",
    "widths": "GL_EXT_shader_explicit_arithmetic_types",
    "demote": "GL_EXT_demote_to_helper_invocation",
}
# These need all invocations to stay, so they rule out leaving the shader early.
COOPERATIVE = {"shared", "subgroups", "derivatives"}


@dataclass
class Shader:
    seed: int
    stage: str
    form: Form
    code: Code

    def source(self, without=()):
        lines, depth = [], 0
        for line in self.code.lines(without):
            depth -= line.startswith("}")
            lines.append("  " * depth + line + "\n")
            depth += line.endswith("{")
        return "".join(lines)


def random_shader(seed):
    random = Random(seed)
    form, stage = choose_form(random), random.choice(["comp", "comp", "comp", "frag"])
    features = choose_features(random, stage, form)
    scope = Scope(random, itertools.count(), features, Budget(0), globals=[], functions=[])
    parts = [*preamble(scope, stage), *buffers(scope)]
    declarations, setup = module_variables(scope, stage)
    parts += declarations
    parts += [function(scope) for _ in range(random.randint(0, 3))]
    return Shader(seed, stage, form, Code([*parts, main(scope, setup)]))


def choose_features(random, stage, form):
    if stage == "frag":
        features = {"group", random.choice(["derivatives", "discard", "demote"])}
    else:
        features = random.choice([set(), set(), {"group"}, *[{"group", "shared"}] * 2])
        if features and form.environment != "vulkan1.0" and random.random() < 0.3:
            features = features | {"subgroups"}
    # glslang 12 cannot describe a buffer reference in debug information.
    if form.environment >= "vulkan1.2" and "-gV" not in form.debug and random.random() < 0.4:
        features = features | {"addresses"}
    if random.random() < 0.4:
        features = features | {"widths", *(type_.name for type_ in random.sample([*SIZED], 2))}
    return frozenset(features)


def preamble(scope, stage):
    # glslang starts faster for the older version.
    yield f"#version {450 if scope.features & {'derivatives', 'addresses', 'widths'} else 430}"
    yield "#extension GL_EXT_shader_integer_mix : require"
    yield "#extension GL_EXT_control_flow_attributes : require"
    for feature in sorted(scope.features & EXTENSIONS.keys()):
        yield f"#extension {EXTENSIONS[feature]} : require"
    if stage == "comp":
        yield f"layout(local_size_x = {INVOCATIONS if 'group' in scope.features else 1}) in;"
        yield "#define id gl_LocalInvocationIndex"
    else:
        yield "#define id (uint(gl_FragCoord.x) + 2u * uint(gl_FragCoord.y))"
    yield "layout(constant_id = 0) const int COUNT = 2;"
    yield "layout(constant_id = 1) const bool SWITCH = false;"
    yield "layout(constant_id = 2) const int OFFSET = 0;"
    for name, type_ in (("COUNT", INT), ("SWITCH", BOOL), ("OFFSET", INT), ("id", UINT)):
        scope.globals.append(Variable(name, type_, writable=False))
    for type_ in (PAIR, RECORD, simple.CELL, FIRST_VIEW, SECOND_VIEW):
        yield f"struct {type_.name} {{ {type_.members()} }};"


def buffers(scope):
    """Bindings 0 to 2, and the pushed address, are all one buffer."""
    group = "group" in scope.features

    def view(name, writable=True):
        type_ = scope.pick(FIRST_VIEW, SECOND_VIEW)
        variable = Variable(f"{name}.slices[id]" if group else name, type_, writable, True)
        scope.globals.extend([variable] * (2 if writable else 1))
        return f"{{ {type_.name} slices[]; }}" if group else f"{{ {type_.members()} }}"

    qualifiers = ("", scope.pick("", "", "coherent ", "volatile "), "readonly ", "restrict ")
    for binding, (name, qualifier) in enumerate(zip("abcr", qualifiers, strict=True)):
        members = view(name, writable=qualifier != "readonly ")
        yield f"layout(binding = {binding}) {qualifier}buffer Block{binding} {members} {name};"
    if "addresses" in scope.features:
        yield f"layout(buffer_reference, std430) buffer Pointer {view('pushed.pointer')};"
        yield "layout(push_constant) uniform Pushed { Pointer pointer; } pushed;"
    members = f"int total; int hashes[{INVOCATIONS}][{simple.RESULT_WORDS}];"
    qualifier = scope.pick("", "restrict ")
    yield f"layout(binding = 4) {qualifier}buffer Results {{ {members} }} results;"
    yield f"layout(binding = 5) uniform Uniforms {{ {UNIFORMS.members()} }} uniforms;"
    scope.globals += [Variable("uniforms", UNIFORMS, writable=False)] * 2


def module_variables(scope, stage):
    """Their declarations, and the start of `main`, which gives each a value."""
    declarations, setup = [], []
    for _ in range(scope.random.randint(0, 3)):
        type_, name, constant = any_type(scope), scope.fresh("g"), scope.chance(0.2)
        if constant or scope.chance(0.5):
            declarations.append(
                f"{'const ' * constant}{type_.name} {name} = {literal(scope, type_)};"
            )
        else:
            declarations.append(f"{type_.name} {name};")
            setup.append(f"{name} = {value(scope, type_, 1)};")
        scope.globals += [Variable(name, type_, writable=not constant)] * 2
    if stage == "frag":
        declarations.append("layout(location = 0) out ivec4 pixel;")
        setup.append(f"pixel = {value(scope, IVEC4, 1)};")
        scope.globals += [Variable("pixel", IVEC4)] * 3
    if "shared" in scope.features:
        declarations += [f"shared Cell cells[{INVOCATIONS}];", "shared int news;"]
        setup += [f"cells[id] = {value(scope, simple.CELL, 1)};", "if (id == 0u) news = 1;"]
        setup.append("barrier();")
        scope.globals += [Variable("cells[id]", simple.CELL, in_memory=True)] * 3
        scope.globals.append(Variable("news", INT, writable=False))
    return declarations, setup


def exits(scope, together):
    return () if together else ("return", "return", *sorted(scope.features & {"discard", "demote"}))


def function(outer):
    size = outer.random.randint(1, 7)
    together = bool(outer.features & COOPERATIVE) and outer.chance(0.4)
    result = any_type(outer) if outer.chance(0.3) else outer.pick(None, INT, INT, BOOL)
    scope = outer.inner(budget=Budget(size), result=result, together=together)
    scope.jumps = exits(scope, together)
    parameters, heads, setup = [], [], []
    for _ in range(scope.random.randint(0, 3)):
        qualifier = scope.pick("in", "in", "const in", "out", "inout", "inout", "inout")
        type_, name = scope.pick(INT, INT, any_type(scope)), scope.fresh("p")
        parameters.append((qualifier, type_))
        heads.append(f"{qualifier} {type_.name} {name}")
        if qualifier == "out":
            setup.append(f"{name} = {value(scope, type_, 1)};")
        scope.locals.append(Variable(name, type_, writable=qualifier != "const in"))
    body = block(scope, size)
    if result:
        body.append(f"return {value(scope, result)};")
    name, size = scope.fresh("call"), size - scope.budget.statements
    iterations = scope.budget.iterations
    outer.functions.append(Function(name, result, tuple(parameters), size, iterations, together))
    head = f"{result.name if result else 'void'} {name}({', '.join(heads)}) {{"
    return Code([head, *setup, *body, "}"])


def main(outer, setup):
    size = outer.random.randint(8, 32)
    together = bool(outer.features & COOPERATIVE)
    scope = outer.inner(budget=Budget(size), together=together, depth=0)
    scope.jumps = exits(scope, together)
    declarations = [simple.declaration(scope) for _ in range(scope.random.randint(1, 3))]
    declarations.append(Code([simple.declare(scope, INT, value(scope, INT))]))
    body = block(scope, size)
    private = [v for v in dict.fromkeys(scope.globals) if v.text.startswith("g")]
    kept = [v for v in [*scope.locals[: len(declarations)], *private] if scope.chance(0.7)]
    ending = [simple.observe(scope, variable) for variable in kept]
    return Code(["void main() {", *setup, *declarations, *body, *ending, "}"], optional=False)
