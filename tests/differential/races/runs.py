"""Runs of a kernel on varied input, subgroup sizes and seatings."""

from array import array
from math import prod
from random import Random

from differential.interpreter import Bytes, Resources, Run, Undefined, dispatch
from differential.races.ordering import Trace

WORDS = 256


def traced(program, lanes, resources, seed=0, most_steps=30_000):
    trace = Trace(program, lanes)
    Run(program, lanes, resources, trace, most_steps, seed).finish()
    return trace


def small_numbers(random):
    """Resources that are filled when they are first asked for."""
    made = {}

    def filled():
        return Bytes(array("I", random.choices(range(6), k=WORDS)))

    def bound(*descriptor):
        return made.get(descriptor) or made.setdefault(descriptor, (filled(), 0))

    return Resources(bound, filled(), filled())


def sampled_traces(program, runs=8):
    """Of those runs whose behaviour is defined, races aside."""
    count = prod(program.size)
    for seed in range(runs):
        random = Random(seed)
        # Drivers fill subgroups in order from a single row, and may tile anything else.
        is_tiled = seed % 4 == 3 and count > program.size[0]
        seats = random.sample(range(count), count) if is_tiled else None
        lanes = dispatch(program.size, (4, 8, 32)[seed % 3], [(seed % 4, 0, 0)], seats=seats)
        try:
            yield traced(program, lanes, small_numbers(random), seed)
        except (Undefined, TimeoutError):
            continue


def first_race(traces, without=None):
    return next((race for trace in traces for race in trace.races(without)), None)
