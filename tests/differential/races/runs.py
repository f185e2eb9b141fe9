"""Runs of a kernel: on varied input and subgroups, or as a witness says."""

from array import array
from contextlib import suppress
from functools import cache
from math import prod
from random import Random

from differential.interpreter import Bytes, Resources, Run, Undefined, dispatch
from differential.races.ordering import Trace

WORDS, MOST_WORDS = 256, 1 << 22
MOST_WORK = 600_000  # Instructions times lanes. What a run has done by then still counts.
# Each run draws all words from one of these. Real kernels want sizes that fit together.
FILLINGS = (
    range(6),
    range(6),
    range(1, 5),
    range(6),
    [64],
    range(3),
    [1, 2, 256],
    [0, 3, 2**32 - 1],
)


def filled(random, numbers):
    def memory():
        return Bytes(array("I", random.choices(numbers, k=WORDS)))

    return Resources(cache(lambda *_: (memory(), 0)), memory(), memory())


def run(trace, program, resources, seed, most_work=MOST_WORK):
    with suppress(TimeoutError):
        Run(program, trace.lanes, resources, trace, most_work // len(trace.lanes), seed).finish()
    return trace


def sampled_traces(program, runs=8):
    """Of those runs whose behaviour is defined, races aside."""
    count = prod(program.size)
    for seed in range(runs):
        random = Random(seed)
        # Drivers fill subgroups in order from a single row, and may tile anything else.
        is_tiled = seed % 4 == 3 and count > program.size[0]
        seats = random.sample(range(count), count) if is_tiled else None
        workgroup = seed % 2 * seed // 2, 0, 0
        lanes = dispatch(program.size, (4, 32, 8)[seed % 3], [workgroup], seats=seats)
        with suppress(Undefined):
            yield run(Trace(program, lanes), program, filled(random, FILLINGS[seed % 8]), seed)


def first_race(traces, without=None):
    return next((race for trace in traces for race in trace.races(without)), None)


def replays(program, accesses, witness):
    """Whether the witness's two invocations race on these instructions, given its inputs.

    It leaves open the rest of the input and the order of atomics, so a few are tried.
    """
    race = [*zip(accesses, (party["index"] for party in witness["invocations"]), strict=True)]
    workgroup, counts = (
        tuple(witness["uniforms"].get(f"gl_{name}.{axis}", 0) for axis in "xyz")
        for name in ("WorkGroupID", "NumWorkGroups")
    )
    counts = tuple(max(count, id_ + 1) for count, id_ in zip(counts, workgroup, strict=True))
    lanes = dispatch(program.size, witness["subgroup_size"] or 32, [workgroup], counts)
    for seed, numbers in enumerate(FILLINGS):
        resources, trace = filled(Random(seed), numbers), Trace(program, lanes)
        for given in witness["inputs"]:
            put(program, resources, given)
        # What goes wrong after a race may come of it.
        with suppress(Undefined):
            run(trace, program, resources, seed, 5 * MOST_WORK)
        if any(race in ([one, other], [other, one]) for one, other in trace.races()):
            return True
    return False


def put(program, resources, given):
    variable = int(given["variable"].removeprefix("%"))
    marks, shape = program.decorations[variable], program.pointee(variable)
    if "Binding" in marks:
        memory, at = resources.bound(marks["DescriptorSet"], marks["Binding"])
    elif program.storage(variable) == "PushConstant":
        memory, at = resources.pushed, 0
    else:
        return
    for step in given["path"]:
        if step < 0:
            offset, shape = shape.leaves[-1 - step]
        else:
            shape, offset = (
                shape.members[step] if shape.members else (shape.element, step * shape.stride)
            )
        at += offset
    if at < 4 * MOST_WORDS:
        memory.data = memory.data.ljust(at + shape.size, b"\0")
        shape.store(memory, at, given["bits"])
