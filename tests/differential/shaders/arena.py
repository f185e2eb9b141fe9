"""The memory that random shaders work on. runner.c binds it."""

import struct as packing

from differential.shaders.glsl_types import (
    FLOAT,
    INT,
    IVEC2,
    IVEC4,
    PAIR,
    UINT,
    array,
    matrix,
    struct,
    vector,
)

REGIONS = ("aliased", "restricted", "results", "uniforms", "pixels")
REGION_WORDS = 256
INVOCATIONS = 4

# Each invocation has 32 words of a region to itself. These two views of them overlap in uneven
# ways, but agree on which words are floats.
SLICE_WORDS, FIRST_FLOAT = 32, 24
FIRST_VIEW = struct(
    "FirstView",
    x=INT,
    y=UINT,
    pair=PAIR,
    quad=IVEC4,
    row=array(INT, 4),
    pairs=array(PAIR, 2),
    words=array(UINT, 8),
    colour=vector(FLOAT, 4),
    turn=matrix(2),
)
SECOND_VIEW = struct(
    "SecondView",
    row=array(INT, 4),
    spans=array(IVEC2, 2),
    pair=PAIR,
    x=INT,
    y=UINT,
    quads=array(IVEC4, 3),
    weights=array(FLOAT, 4),
    points=array(vector(FLOAT, 2), 2),
)
UNIFORMS = struct(
    "Uniforms",
    x=INT,
    y=UINT,
    span=IVEC2,
    quad=IVEC4,
    table=array(IVEC4, 4),
    colour=vector(FLOAT, 4),
)
EXTREMES = (-(2**31), 2**31 - 1, -1, 0)


def random_arena(random):
    """Mostly small numbers, so that comparisons go both ways and indices collide."""

    def word(index):
        if index % SLICE_WORDS >= FIRST_FLOAT:
            return packing.pack("=f", random.randint(-64, 64) / 4)
        choices = (random.randint(-3, 8), random.choice(EXTREMES), random.getrandbits(31))
        return packing.pack("=i", random.choices(choices, (12, 1, 1))[0])

    used = INVOCATIONS * SLICE_WORDS
    regions = (b"".join(map(word, range(used))) for _ in REGIONS)
    return b"".join(region.ljust(4 * REGION_WORDS, b"\0") for region in regions)


def difference(expected_arenas, found_arenas):
    """The first word that differs, described, or None."""
    for run, pair in enumerate(zip(expected_arenas, found_arenas, strict=True)):
        if pair[0] == pair[1]:
            continue
        words = (memoryview(arena).cast("i") for arena in pair)
        for index, (expected, found) in enumerate(zip(*words, strict=True)):
            region, word = REGIONS[index // REGION_WORDS], index % REGION_WORDS
            is_float = region in ("aliased", "restricted") and word % SLICE_WORDS >= FIRST_FLOAT
            # Vulkan lets a driver lose the sign of a zero.
            if expected != found and not (is_float and {expected, found} == {0, -(2**31)}):
                return f"run {run}: word {word} of {region} is {found}, and should be {expected}"
    return None
