"""Random stages that fit one another, and read some of what they are given."""

from random import Random
from typing import NamedTuple

ROUTES = ("vert frag", "vert geom frag", "vert tesc tese frag", "vert tesc tese geom frag")
PICK = "(int(abs({}) * 8.0) & 1)"
# How a port is declared, its locations, and the paths to its floats.
SHAPES = [
    ("float {}", 1, [""]),
    ("vec3 {}", 1, [".x", ".y", ".z"]),
    ("vec2 {}[2]", 2, ["[0].x", "[0].y", "[1].x", "[1].y"]),
    ("mat2 {}", 2, ["[0].x", "[0].y", "[1].x", "[1].y"]),
    ("Pair {}", 2, [".a", ".b.x", ".b.y"]),
    ("{1} {{ float a; vec2 b; float c[2]; }} {0}", 4, [".a", ".b.x", ".b.y", ".c[0]", ".c[1]"]),
]
HEADS = {
    "vert": "layout(location = 0) in vec4 position; layout(location = 1) in vec4 extra;",
    "tesc": "layout(vertices = 3) out;",
    "tese": "layout(triangles) in;",
    "geom": "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;",
    "frag": "layout(location = 0) out vec4 colour;",
}
FRAMES = {
    "vert": "gl_Position = position; @",
    "tesc": """gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
        gl_TessLevelInner[0] = gl_TessLevelOuter[0] = 2.0;
        gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = 2.0; @""",
    "tese": """gl_Position = gl_TessCoord.x * gl_in[0].gl_Position
        + gl_TessCoord.y * gl_in[1].gl_Position + gl_TessCoord.z * gl_in[2].gl_Position; @""",
    "geom": "for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; @ EmitVertex(); }",
    "frag": "@",
}
VERTEX = {"tesc": "[gl_InvocationID]", "tese": "[1]", "geom": "[i]"}


class Port(NamedTuple):
    name: str
    layout: str
    form: str
    paths: list[str]
    is_patch: bool = False

    def declared(self, direction, is_arrayed):
        name = self.name + "[]" * (is_arrayed and not self.is_patch)
        text = self.form.format(name, self.name.upper())
        return f"layout({self.layout}) {'patch ' * self.is_patch}{direction} {text};"

    def floats(self, vertex):
        return [self.name + ("" if self.is_patch else vertex) + path for path in self.paths]


def pipeline(seed):
    """The text of each stage, by its suffix."""
    random, stages, inputs = Random(seed), {}, []
    for stage in ROUTES[seed % len(ROUTES)].split():
        outputs = [] if stage == "frag" else _ports(random, stage)
        declared = [port for port in inputs if random.random() < 0.8]
        stages[stage], inputs = _stage(random, stage, declared, outputs), outputs
    return stages


def _ports(random, stage):
    ports = [
        Port(f"{stage}_x{c}", f"location = 0, component = {c}", *SHAPES[0][::2]) for c in (0, 2)
    ]
    location = 1
    for number in range(4):
        form, size, paths = random.choice(SHAPES)
        is_patch = stage == "tesc" and size == 1
        ports.append(Port(f"{stage}_{number}", f"location = {location}", form, paths, is_patch))
        location += size
    return ports


def _stage(random, stage, inputs, outputs):
    readable = [random.choice(port.floats(VERTEX.get(stage, ""))) for port in inputs]
    readable = random.sample(readable, min(len(readable), 3)) or ["0.25"]
    if stage == "vert":
        readable = ["position.z", "extra.x", "extra.y"]

    def value(sources):
        first, second = random.choice(sources), random.choice(sources)
        first = first.replace("[0]", f"[{PICK.format(second)}]") if random.random() < 0.3 else first
        form = random.choice(["abs({}) + {}", "twist({}, {})", "max({}, {})"])
        return f"{form.format(first, second)} + {random.randrange(1, 99) / 64}"

    # Each invocation of a patch must write the same to it.
    lines, shared = [], [one.replace(VERTEX["tesc"], "[2]") for one in readable]
    for port in outputs:
        own = port.floats(VERTEX[stage] if stage == "tesc" else "")
        lines += [f"{one} = {value(shared if port.is_patch else readable)};" for one in own]
        if random.random() < 0.15 and not port.is_patch:
            readable = [*readable, random.choice(own)]
    if stage == "frag":
        lines = [f"colour = vec4({', '.join(value(readable) for _ in range(4))});"]
    return "\n".join(
        [
            "#version 450",
            HEADS[stage],
            "struct Pair { float a; vec2 b; };",
            *(port.declared("in", stage in VERTEX) for port in inputs),
            *(port.declared("out", stage == "tesc") for port in outputs),
            "float twist(float a, float b) { if (a > b) return a - b; return min(a, -b); }",
            f"void main() {{ {FRAMES[stage].replace('@', chr(10).join(lines))} }}\n",
        ]
    )
