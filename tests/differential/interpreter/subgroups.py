"""Operations across the active lanes of a subgroup."""

import math
from functools import partial, reduce

from differential.interpreter.arithmetic import real_bits, scalar_operations
from differential.interpreter.lanes import ballot
from differential.interpreter.operations import each_component
from shaderfacts.ir_export.spirv.binary.grammar import enumerant_name

SOURCES = {
    "Broadcast": lambda _, lane: lane,
    "Shuffle": lambda _, lane: lane,
    "ShuffleXor": lambda own, mask: own ^ mask,
    "ShuffleUp": lambda own, distance: own - distance,
    "ShuffleDown": lambda own, distance: own + distance,
    "QuadBroadcast": lambda own, corner: own & ~3 | corner if corner < 4 else None,
    "QuadSwap": lambda own, direction: own ^ direction + 1,
}


def identity(name, width):
    ones = 2**width - 1
    if name in ("FMul", "FMin", "FMax"):
        return real_bits({"FMul": 1, "FMin": math.inf, "FMax": -math.inf}[name], width)
    known = {"IMul": 1, "SMin": ones >> 1, "SMax": ones ^ ones >> 1}
    return ones if name in ("UMin", "BitwiseAnd", "LogicalAnd") else known.get(name, 0)


def subgroup_operation(name, args, shape):
    """A function, and the ids of its operands.

    It takes the subgroup's size, a lane's position, and the operands by active position.
    """
    name, args = name.removeprefix("GroupNonUniform"), args[1:]

    def bits(size, words):
        return sum(word << 32 * at for at, word in enumerate(words)) % 2**size

    if source := SOURCES.get(name):
        nothing = [shape.filled(None)]
        return lambda _, own, met: met.get(source(own, met[own][1]), nothing)[0], args
    simple = {
        "Elect": lambda _, own, met: int(own == min(met)),
        "All": lambda _, own, met: min(vote + 0 for (vote,) in met.values()),
        "Any": lambda _, own, met: max(vote + 0 for (vote,) in met.values()),
        "AllEqual": lambda _, own, met: int(len({*met.values()}) == 1),
        "BroadcastFirst": lambda _, own, met: met[min(met)][0],
        "Ballot": lambda _, own, met: ballot(sum(vote << at for at, (vote,) in met.items())),
        "InverseBallot": lambda size, own, met: bits(size, met[own][0]) >> own & 1,
        "BallotBitExtract": lambda size, own, met: bits(size, met[own][0]) >> met[own][1] & 1,
        "BallotFindLSB": lambda size, own, met: min(ones(bits(size, met[own][0])), default=None),
        "BallotFindMSB": lambda size, own, met: max(ones(bits(size, met[own][0])), default=None),
    }
    if name in simple:
        return simple[name], args
    included = {
        "Reduce": lambda own, other, *_: True,
        "InclusiveScan": lambda own, other, *_: other <= own,
        "ExclusiveScan": lambda own, other, *_: other < own,
        "ClusteredReduce": lambda own, other, cluster: other // cluster == own // cluster,
    }[enumerant_name("GroupOperation", args[0])]

    def count(size, own, met):
        return sum(map(partial(included, own), ones(bits(size, met[own][0]))))

    if name == "BallotBitCount":
        return count, args[1:]
    scalar = scalar_operations(shape.width, shape.width)[name.replace("LogicalXor", "BitwiseXor")]
    combine = each_component(scalar, shape, [shape.kind] * 2)
    start = shape.filled(identity(name, shape.width))

    def fold(_, own, met):
        taken = (value for other, (value, *rest) in met.items() if included(own, other, *rest))
        return reduce(combine, taken, start)

    return fold, args[1:]


def ones(bits):
    return [at for at in range(bits.bit_length()) if bits >> at & 1]
