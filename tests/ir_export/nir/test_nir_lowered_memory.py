"""Random lowered accesses, run on bytes: dead writes change nothing, and constants are right."""

import random
from collections import Counter
from itertools import count
from typing import NamedTuple

import pytest
from nir_text import rows, shader
from shader_tools import analysed

SEEDS = range(130)
# From here on, programs keep to what the rules follow values through.
FIRST_FOLLOWED = 100
ROUNDS = 3


class Access(NamedTuple):
    number: int
    space: str
    buffer: int
    width: int
    size: int
    offset: int | str  # A literal, or the name of a value.
    base: int
    mask: tuple[int, ...] = ()  # Empty for a load.
    copied: "Access | None" = None  # The load whose value is stored.

    def constant(self):
        byte = self.number * 4
        return [bytes([(byte + at) % 256]) * (self.width // 8) for at in range(self.size)]


class Program:
    """Accesses before, in and after a loop, some of them in the branches of an `if`."""

    def __init__(self, seed):
        self.rng, self.numbers = random.Random(seed), count(1)
        self.spaces = self.rng.choice([["ssbo"], ["ssbo", "ssbo1"], ["scratch"], ["shared"]])
        self.widths = self.rng.choice([[32], [32], [16, 32], [8, 32, 64]])
        offsets = self.rng.choice([[0, 4, 8], [0, 2, 4, 8], [0, 4, "%910"], ["%910", "%911"]])
        moving = [*offsets, "%800"] if self.rng.random() < 0.4 else offsets
        if seed >= FIRST_FOLLOWED:
            self.spaces, offsets, moving = ["scratch"], [0, 4, 8], [0, 4, 8]
        self.before, self.then, self.otherwise = (self.accesses(offsets) for _ in range(3))
        self.body, self.after = self.accesses(moving), self.accesses(moving)

    def accesses(self, offsets):
        rng, made = self.rng, []
        for _ in range(rng.randrange(5)):
            space, size = rng.choice(self.spaces), rng.choice([1, 1, 2, 2, 4])
            base = rng.choice([0, 0, 4]) if space == "shared" else 0
            place = (space.rstrip("1"), int(space == "ssbo1"), rng.choice(self.widths), size)
            access = Access(next(self.numbers), *place, rng.choice(offsets), base)
            loads = [load for load in made if not load.mask]
            if loads and rng.random() < 0.3:
                load = rng.choice(loads)
                offset = rng.choice([load.offset, access.offset])
                access = load._replace(number=access.number, offset=offset, copied=load)
            if access.copied or rng.random() < 0.7:
                written = rng.choice([access.size, rng.randint(1, access.size)])
                access = access._replace(mask=tuple(rng.sample(range(access.size), written)))
            made.append(access)
        return made

    def text(self):
        before, then, otherwise, body, after = (
            "\n".join(line for access in part for line in lines_of(access))
            for part in (self.before, self.then, self.otherwise, self.body, self.after)
        )
        return shader(f"""{before}
            if %912 {{\n{then}\n}} else {{\n{otherwise}\n}}
            loop {{
                32 %800 = phi b3: %900, b7: %801
                {body}
                32 %802 = @load_local_invocation_index
                1 %803 = ige %800, %802
                if %803 {{\nbreak\n}} else {{\n}}
                32 %801 = iadd %800, %904
            }}
            {after}""")

    def run(self, seed, skipped=frozenset()):
        """What each load gives, and what the buffers hold in the end."""
        rng, loaded, values = random.Random(seed), [], {}
        offsets = {"%910": rng.choice([0, 2, 4, 8]), "%911": rng.choice([0, 4, 12])}
        second_buffer, memory = rng.choice([0, 4, 64]), bytearray(rng.randbytes(128))
        branch = self.then if offsets["%910"] < offsets["%911"] else self.otherwise
        rounds = [(4 * number, self.body) for number in range(rng.randint(1, ROUNDS))]
        for moving, part in [(0, self.before), (0, branch), *rounds, (rounds[-1][0], self.after)]:
            offsets["%800"] = moving
            for access in part:
                step = access.width // 8
                start = offsets.get(access.offset, access.offset) + access.base
                start += access.buffer * second_buffer
                places = [slice(start + at * step, start + (at + 1) * step) for at in range(4)]
                if not access.mask:
                    values[access] = [bytes(memory[place]) for place in places[: access.size]]
                    loaded.append((access.number, values[access]))
                elif access.number not in skipped:
                    value = values[access.copied] if access.copied else access.constant()
                    for at in access.mask:
                        memory[places[at]] = value[at]
        return loaded, memory if "ssbo" in self.spaces else None


def lines_of(access):
    number, size = access.number, f"{access.width}x{access.size}".removesuffix("x1")
    offset = access.offset
    if isinstance(offset, int):
        offset = f"%{100 + number}"
        yield f"32 {offset} = load_const ({access.offset:#010x})"
    address = f"%90{access.buffer}, {offset}" if access.space == "ssbo" else offset
    if not access.mask:
        yield f"{size} %{number} = @load_{access.space} ({address}) (base={access.base})"
        return
    if not access.copied:
        bits = ", ".join(f"0x{component.hex()}" for component in access.constant())
        yield f"{size} %{number} = load_const ({bits})"
    mask = "".join("xyzw"[at] for at in sorted(access.mask))
    operands = f"%{(access.copied or access).number}, {address}"
    yield f"@store_{access.space} ({operands}) (base={access.base}, wrmask={mask})  // {number}"


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    files = {f"{seed}.nir": Program(seed).text() for seed in SEEDS}
    return analysed(tmp_path_factory.mktemp("lowered"), files)


def test_removing_all_dead_writes_changes_nothing(db):
    reasons = Counter()
    for seed in SEEDS:
        sql = "SELECT text, reason FROM dead_writes JOIN modules USING (module)"
        found = rows(db, f"{seed}.nir", sql)
        reasons.update(reason for _, reason in found)
        program, dead = Program(seed), {int(text.split()[-1]) for text, _ in found}
        for inputs in range(20):
            assert program.run(inputs, dead) == program.run(inputs), (seed, inputs)
    assert min(reasons[reason] for reason in ("overwritten", "never_read", "self_copy")) >= 5


def test_a_load_has_the_constant_that_the_rules_say(db):
    sql = """SELECT text, component, bits FROM modules
        JOIN constant ON value BETWEEN modules.id AND last_id JOIN listing ON listing.id = value
        WHERE text LIKE '%@load_%'"""
    checked = 0
    for seed in SEEDS:
        for text, component, bits in rows(db, f"{seed}.nir", sql):
            for inputs in range(10):
                for number, value in Program(seed).run(inputs)[0]:
                    if text.startswith(f"%{number} "):
                        assert int.from_bytes(value[component]) == bits % (1 << 64), seed
                        checked += 1
    assert checked > 50
