"""Runs a shader on varied input, with a referee."""

from array import array
from collections import Counter
from math import prod
from random import Random

from differential.claims.referee import Referee
from differential.claims.shaders import SETTING
from differential.claims.statements import RULES, stated
from differential.interpreter import Bytes, Program, Resources, Run, Undefined, dispatch, draw
from differential.interpreter.arithmetic import real_bits

RUNS = 4
EXTREMES = (2**32 - 1, 2**32 - 3, 2**31, 2**31 - 1, 2**31 - 2, 255, 127, 2**16 - 1, 2**15)


def word(random):
    choices = (random.randrange(9), random.choice(EXTREMES), random.getrandbits(32))
    return random.choices(choices, (6, 3, 1))[0]


def resources(random):
    given, table, pushed = (Bytes(array("I", (word(random) for _ in range(16)))) for _ in range(3))
    bound = [given, table, Bytes(bytes(2048))]
    return Resources(lambda _, binding: (bound[binding], 0), pushed)


def launch(program, random):
    subgroup_size = random.choice([4, 4, 8, 32])
    if program.stage == "Fragment":
        return draw([quad(random) for _ in range(4)], max(subgroup_size, 8))
    # Three workgroups of a larger dispatch; the shader tells them apart by their ids' parity.
    x, y, z = (2 * random.choice([0, 0, 1, 32766]) for _ in range(3))
    count = prod(program.size)
    seats = random.sample(range(count), count) if random.random() < 0.3 else None
    workgroups = [(x, y, z), (x + 1, y, z), (x, y + 1, z + 1)]
    return dispatch(program.size, subgroup_size, workgroups, seats=seats)


def quad(random):
    """Each is of another primitive."""
    flat = {1: word(random), "FrontFacing": random.randrange(2)}
    fragments = [flat | {0: real_bits(random.uniform(0, 6))} for _ in range(4)]
    return 2 * random.randrange(4), 2 * random.randrange(4), fragments


def refutations(module, seed, tally, rules=RULES):
    """What the rules state of the module that a run shows to be false."""
    random, statements, refuted = Random(seed), stated(module, rules), {}
    program = Program(module, {0: SETTING, 1: random.choice([4, 6, 8])})
    for _ in range(RUNS):
        lanes = launch(program, random)
        referee = Referee(program, lanes, statements)
        try:
            Run(program, lanes, resources(random), referee, 10_000, seed).finish()
        except (Undefined, TimeoutError):
            tally["runs that are undefined or too long"] += 1
            continue
        referee.finish()
        tally.update(referee.tested + Counter(runs=1))
        refuted |= referee.refuted
    return refuted
