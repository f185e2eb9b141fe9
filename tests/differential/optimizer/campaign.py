"""Which passes a batch of shaders is tried with."""

from random import Random

from shaderfacts.rewriter.driver.pipeline import PASSES, Options

BATCH = 10
KINDS = ("pipeline", "single", "order")


def batches(seeds):
    """Numbered by seed alone, so that a shader meets the same passes in any range of seeds."""
    for number in range(seeds.start // BATCH, (seeds.stop - 1) // BATCH + 1):
        yield number, range(max(seeds.start, number * BATCH), min(seeds.stop, (number + 1) * BATCH))


def options_for(number, kind, passes=None):
    random, names = Random(f"{kind} {number}"), list(PASSES)
    if kind == "pipeline" and not passes:
        return Options()
    if kind == "single":
        passes = [names[number % len(names)]]
    elif kind == "order":
        # Most passes have more to do once calls are inlined and variables promoted.
        passes = [name for name in ("inline", "to-ssa") if name in names and random.random() < 0.6]
        passes += random.choices(names, k=random.randint(2, 7))
    return varied_options(number, passes)


def varied_options(seed, passes):
    random = Random(seed)
    return Options(
        passes=tuple(passes),
        target=random.choice(
            ["scalar", "scalar", "vec4"] if "pack-variables" in PASSES else ["scalar"]
        ),
        unroll_budget=random.choice([200, 2000]),
        unroll_factor=random.choice([2, 3, 4]),
    )
