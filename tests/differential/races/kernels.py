"""Random kernels: steps of real ones with at most one slip, or accesses and barriers at random."""

import re
from random import Random

from differential.forms import choose_form
from differential.races.patterns import PATTERNS, SYNC
from differential.shaders import Shader
from differential.shaders.scope import Code

SIZES = ((8, 1, 1), (16, 1, 1), (16, 1, 1), (32, 1, 1), (4, 2, 1), (4, 2, 2))
SLIP = re.compile(r"\$\((.*?)\)\$")
START = """\
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = {0}, local_size_y = {1}, local_size_z = {2}) in;
const uint N = {0}u * {1}u * {2}u;
#define lid {3}
layout(binding = 0) uniform Given {{ uint a, b, c; }} given;
layout(binding = 1) readonly restrict buffer Data {{ uint data[]; }};
layout(binding = 2) writeonly restrict buffer Results {{ uint results[]; }};
struct Two {{ uint first, second; }};
shared uint a[2u * N], b[N], flag, count;
shared uvec4 v[N];
shared Two s[N];
void put(uint at, uint x) {{ a[at] = x; }}"""
END = "barrier();\nresults[lid] = x + a[lid] + b[lid] + v[lid].x + s[lid].first;\n}"
EXCHANGE = "uint exchange(uint x, uint by) {\nb[lid] = x; SYNC\nreturn b[(lid + by) % N];\n}"
LOCAL_INDEX = "(gl_LocalInvocationID.x + gl_WorkGroupSize.x * (gl_LocalInvocationID.y + "
LOCAL_INDEX += "gl_WorkGroupSize.y * gl_LocalInvocationID.z))"

# Each gives every lane its own element. `#` is something uniform.
OWN_PLACES = ("lid", "lid", "lid + N", "2u * lid", "2u * lid + 1u", "lid ^ 1u", "N - 1u - lid")
OWN_PLACES += ("(lid + #) % N", "lid + (# & 1u) * N", "lid ^ (# & 3u)", "lid + (# & 3u)")
OTHER_PLACES = ("0", "# & 3u", "lid / 2u", "lid * # % N", "lid >> (# & 1u)", "min(lid, N - 2u)")
OTHER_PLACES += ("data[lid] % N", "gl_SubgroupInvocationID", "gl_SubgroupID", "x % N")
OTHER_PLACES += ("gl_LocalInvocationID.x", "gl_GlobalInvocationID.x % N", "lid + (data[lid] & N)")
ONE_LANE = ("lid == 0u", "lid == #", "lid + 1u == N", "lid < 1u", "gl_LocalInvocationID.x == 0u")
ONE_LANE += ("subgroupElect()", "subgroupElect() && gl_SubgroupID == 0u", "data[0] == lid")
SOME_LANES = ("lid < N / 2u", "lid >= N / 2u", "lid % 2u == 0u", "lid < #", "data[lid] > 1u")
CONTROL = "controlBarrier(gl_ScopeWorkgroup, gl_Scope{}, {}, {});"
BARRIERS = (
    *["barrier();"] * 12,
    "subgroupBarrier();",
    "memoryBarrierShared();",
    CONTROL.format("Workgroup", 0, 0),
    CONTROL.format("Workgroup", "gl_StorageSemanticsBuffer", "gl_SemanticsAcquireRelease"),
    CONTROL.format("Subgroup", "gl_StorageSemanticsShared", "gl_SemanticsAcquireRelease"),
    f"memoryBarrierShared(); {CONTROL.format('Workgroup', 0, 0)} memoryBarrierShared();",
)


def random_kernel(seed):
    random = Random(f"races {seed}")
    form = choose_form(random)
    form = form._replace(environment=max(form.environment, "vulkan1.1"), debug=("-g",))
    index = random.choice(["gl_LocalInvocationIndex", LOCAL_INDEX])
    helper, body = (from_patterns if random.random() < 0.55 else at_random)(random)
    lines = [START.format(*random.choice(SIZES), index), helper, "void main() {"]
    lines += ["uint x = data[lid];", body, END]
    text = slipped("\n".join(lines).replace("SYNC", f"\n{SYNC}"), random)
    return Shader(seed, "comp", form, Code([line.strip() for line in text.splitlines()]))


def slipped(text, random):
    places = [place.start() for place in SLIP.finditer(text)]
    chosen = random.choice(places) if places and random.random() < 0.55 else None

    def fill(place):
        right, *wrong = place[1].split("~")
        return (random.choice(wrong) if place.start() == chosen else right).strip()

    return SLIP.sub(fill, text)


def from_patterns(random):
    steps = random.sample([*PATTERNS.values()], random.choice([1, 1, 2]))
    body = " SYNC\n".join(f"{{{step}\n}}" for step in steps)
    return EXCHANGE * ("exchange" in body), body


def at_random(random):
    """Most accesses keep to the place that the kernel has chosen, until a barrier changes it."""
    home = random.choice(OWN_PLACES)

    def filled(text, uniforms):
        return text.replace("#", random.choice(uniforms))

    def access(uniforms):
        index = home if random.random() < 0.8 else random.choice(OWN_PLACES + OTHER_PLACES)
        guard = random.choice(["", "", random.choice(SOME_LANES)])
        if random.random() < 0.2:
            index, guard = random.choice(OTHER_PLACES[:2]), random.choice(ONE_LANE)
        form = random.choice(
            ["a[{}] = x;", "x += a[{}];"] * 3 + ["atomicAdd(a[{}], x);", "put({}, x);"]
        )
        return filled(f"if ({guard}) " * bool(guard) + form.format(index), uniforms)

    def statement(uniforms, jumps, depth):
        nonlocal home
        kind = random.choices(range(6), (6, 4, 2 * depth, 2 * depth, bool(jumps), depth))[0]
        test = filled(random.choice(["# > 1u", "# == 2u", "(# & 1u) == 0u"]), uniforms)
        if kind == 0:
            return access(uniforms)
        if kind == 1:
            home = random.choice(OWN_PLACES)
            return random.choice(BARRIERS)
        if kind == 2:
            arms = [block(uniforms, jumps, depth - 1) for _ in range(random.randint(1, 2))]
            return f"if ({test}) " + " else ".join(f"{{\n{arm}\n}}" for arm in arms)
        if kind == 3:
            name = f"i{depth}"
            bound = random.choice(["2u", "3u", "given.a", "given.b & 3u"])
            body = block([*uniforms, name, name, name], ("break", "continue"), depth - 1)
            return random.choice(
                [f"for (uint {name} = 0u; {name} < ({bound}); {name}++) {{\n{body}\n}}"] * 3
                + [f"{{ uint {name} = 0u; do {{\n{body}\n}} while (++{name} < ({bound})); }}"]
            )
        if kind == 4:
            return f"if ({test}) {random.choice(jumps)};"
        return filled("turn(x, #);", uniforms) if has_helper else access(uniforms)

    def block(uniforms, jumps, depth, most=3):
        count = random.randint(most // 2, most)
        return "\n".join(statement(uniforms, jumps, depth) for _ in range(count))

    has_helper = False
    helper = block(["by", "by", "given.b"], ("return",), 1)
    has_helper = True
    body = block(["given.a", "given.b", "given.c", "gl_WorkGroupID.x", "1u"], (), 2, most=5)
    return f"void turn(inout uint x, uint by) {{\n{helper}\n}}" * ("turn(" in body), body
