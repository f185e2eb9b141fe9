"""Seeded compute shaders with many short vectors, arrays, and every kind of jump."""

from random import Random

TYPES = {1: "float", 2: "vec2", 3: "vec3", 4: "vec4"}
PREAMBLE = """#version 450
layout(binding = 0) buffer Data { vec4 data[48]; int counts[8]; };
struct Ray { vec3 origin; float reach; vec2 uv; };
void split(vec2 both, out float first, inout float second) {
    if (both.x > second) { first = both.y; return; }
    first = both.x;
    second += both.y;
}
"""


class Writer:
    def __init__(self, seed):
        self.random, self.names = Random(seed), 0
        self.places = []  # What is in scope, with its number of components.

    def fresh(self):
        self.names += 1
        return f"v{self.names}"

    def place(self, size):
        random = self.random
        fitting = [place for place in self.places if place[1] >= size]
        name, length = random.choice([*fitting, (f"data[{random.randrange(48)}]", 4)])
        if length == size and (size == 1 or random.random() < 0.7):
            return name
        return f"{name}.{''.join(random.sample('xyzw'[:length], size))}"

    def value(self, size, depth=2):
        random = self.random
        if not depth or random.random() < 0.3:
            return self.place(size)
        left, right = self.value(size, depth - 1), self.value(size, depth - 1)
        return random.choice(
            [
                f"({left} + {right})",
                f"min({left}, {right})",
                f"({self.test()} ? {left} : fract({right}))",
                f"({left} - {self.place(size)}++)",
                f"{TYPES[size]}(dot({left}, {right}))",
            ]
        )

    def test(self):
        return f"{self.place(1)} < {self.place(1)}"

    def declaration(self):
        name, size = self.fresh(), self.random.choice([1, 1, 1, 2, 2, 3, 3, 4, "ray", "array"])
        if size == "ray":
            text = f"Ray {name}; {name}.origin = {self.value(3)}; {name}.reach = {self.value(1)};"
            self.places += [(f"{name}.origin", 3), (f"{name}.reach", 1)]
        elif size == "array":
            text = f"float {name}[2]; {name}[0] = {self.value(1)}; {name}[1] = 1.0;"
            self.places.append((f"{name}[counts[0] & 1]", 1))
        else:
            text = f"{TYPES[size]} {name} = {self.value(size)};"
            self.places.append((name, size))
        return text

    def block(self, depth, jumps):
        outer = len(self.places)
        lines = [self.statement(depth, jumps) for _ in range(self.random.randint(1, 4))]
        del self.places[outer:]
        return "{\n" + "\n".join(lines) + "\n}"

    def statement(self, depth, jumps):
        random, size = self.random, self.random.randint(1, 3)
        kind = random.randrange(13 if depth else 8)
        if kind < 2:
            return self.declaration()
        if kind < 5:
            return f"{self.place(size)} {random.choice(['=', '+='])} {self.value(size)};"
        if kind == 5:
            return f"{self.place(size)} = {self.place(size)} = {self.value(size)};"
        if kind == 6:
            return f"split({self.value(2)}, {self.place(1)}, {self.place(1)});"
        if kind == 7:
            return f"if ({self.test()}) {{ {self.place(1)} = 2.0; {random.choice(jumps)}; }}"
        inner = [*jumps, "break", "continue"] if kind > 10 else jumps
        first, second, counter = self.block(depth - 1, inner), "", self.fresh()
        if kind < 11:
            second = self.block(depth - 1, inner)
        return [
            f"if ({self.test()}) {first}",
            f"if ({self.test()}) {first} else {second}",
            f"switch (counts[1] & 3) {{ case 0: {first} case 1: {second} break; default: break; }}",
            f"for (int {counter} = 0; {counter} < (counts[2] & 3); {counter}++) {first}",
            f"int {counter} = 0; do {first} while (++{counter} < (counts[3] & 3));",
        ][kind - 8]


def random_shader(seed):
    writer = Writer(seed)
    lines = [writer.declaration() for _ in range(4)]
    lines += [writer.statement(2, ["return"]) for _ in range(6)]
    lines += [f"data[{at}].x += {writer.value(1, 1)};" for at in range(4)]
    return PREAMBLE + "void main() {\n" + "\n".join(lines) + "\n}\n"
