"""Each count that is claimed of a generated loop is held against running the loop.

SHADERFACTS_LOOP_SEEDS=N tries N seeds in place of one.
"""

import math
import os
from contextlib import suppress
from random import Random

import pytest
from counted_loops import MOST_TRIPS, TYPES, Float, random_loop
from loop_forms import FORMS, in_both_forms, rows

MODES = {"undeclared": None, "nearest_even": 4462, "toward_zero": 4463}
INPUTS = [0, 1, 4, 7, 15, -1, -3, 126, 127, -128, 2**15 - 2, 2**31 - 2, -(2**31), 2**63 - 2]
PRELUDE = [
    "#version 450",
    "#extension GL_EXT_shader_explicit_arithmetic_types : require",
    "#extension GL_EXT_spirv_intrinsics : require",
    "layout(std430, binding = 0) buffer Data { int64_t x; int total; } data;",
]


def shader(loops, mode, width):
    """Each loop is a function on a line of its own, after the prelude."""
    lines = PRELUDE + [f"void loop{number}() {loop.glsl()}" for number, loop in enumerate(loops)]
    if code := MODES[mode]:
        lines.append(
            'spirv_execution_mode(extensions = ["SPV_KHR_float_controls"],'
            f" capabilities = [{code + 5}], {code}, {width});"
        )
    calls = "".join(f"loop{number}();" for number in range(len(loops)))
    return "\n".join([*lines, f"void main() {{ {calls} }}"])


def some_loops(random, count, types):
    """A float loop that runs on and on takes long to simulate, and shows little."""
    loops = []
    while len(loops) < count:
        loop = random_loop(random, random.choice(types))
        with suppress(OverflowError):
            if not isinstance(loop.type, Float) or loop.trips(0, round, most=100) < 100:
                loops.append(loop)
    return loops


def observed_trips(loop, mode, random):
    """The counts for several inputs, and for each way of rounding that the module allows."""
    roundings = [math.trunc if mode == "toward_zero" else round]
    if isinstance(loop.type, Float) and mode == "undeclared":
        roundings += [math.floor, math.ceil, lambda n: random.choice([math.floor, math.ceil])(n)]
    inputs = [0, 7] if isinstance(loop.type, Float) else INPUTS
    return {
        loop.trips(x, rounding)
        for x in (inputs if loop.reads_input else [0])
        for rounding in roundings
    }


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("seed", range(int(os.environ.get("SHADERFACTS_LOOP_SEEDS", 1))))
def test_claimed_counts_are_those_of_running_the_loop(tmp_path, seed, mode):
    random = Random(f"{seed} {mode}")
    width = (32, 16, 64)[seed % 3]
    if mode == "undeclared":
        loops = some_loops(random, 100, TYPES)
    else:
        loops = some_loops(random, 12, [Float(width)])
    db = in_both_forms(tmp_path, {"random.comp": shader(loops, mode, width)})
    raw, ssa = (
        [
            (row["trip_count"], row["max_trip_count"])
            for row in sorted(rows(db, "loops", form, "random.comp"), key=lambda row: row["line"])
        ]
        for form in FORMS
    )
    assert raw == ssa
    wrong, missed, exact = [], [], 0
    for loop, (count, most) in zip(loops, raw, strict=True):
        provable = not loop.reads_input and not isinstance(loop.type, Float)
        if most is None and not provable:
            continue
        try:
            seen = observed_trips(loop, mode, random)
        except OverflowError:
            continue
        exact += count is not None
        too_low = most is not None and most < max(seen)
        if too_low or (count is not None and seen != {min(count, MOST_TRIPS)}):
            wrong.append((loop.glsl(), count, most, seen))
        if provable and count is None and max(seen) < MOST_TRIPS:
            missed.append((loop.glsl(), seen))
    assert wrong == []
    assert missed == []
    assert exact > len(loops) / 3
