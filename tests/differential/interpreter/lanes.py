"""The invocations of a dispatch or a draw, and what each is told of itself."""

from itertools import product
from math import prod
from typing import NamedTuple

from differential.interpreter.arithmetic import real_bits


class Lane(NamedTuple):
    workgroup: object  # Each of these three is equal for the lanes that share one.
    subgroup: object
    quad: object
    position: int  # In its subgroup.
    inputs: dict  # By the name of a built-in, or by location.


def ballot(bits):
    return tuple(bits >> at & 2**32 - 1 for at in range(0, 128, 32))


def subgroup_inputs(position, size):
    own, everyone = 1 << position, 2**size - 1
    masks = {"Eq": own, "Lt": own - 1, "Le": 2 * own - 1, "Ge": -own, "Gt": -2 * own}
    inputs = {f"Subgroup{name}Mask": ballot(bits & everyone) for name, bits in masks.items()}
    return inputs | {"SubgroupSize": size, "SubgroupLocalInvocationId": position}


def dispatch(size, subgroup_size, workgroups=((0, 0, 0),), counts=None, seats=None):
    """`seats` has, for each local index, its place when the subgroups are counted through.

    Vulkan does not tie the two together. By default they are equal.
    """
    counts = counts or tuple(max(ids) + 1 for ids in zip(*workgroups, strict=True))
    seats, lanes = seats or range(prod(size)), []
    for workgroup in workgroups:
        for index, backward in enumerate(product(*map(range, reversed(size)))):
            local, (subgroup, position) = backward[::-1], divmod(seats[index], subgroup_size)
            axes = zip(workgroup, size, local, strict=True)
            inputs = subgroup_inputs(position, subgroup_size) | {
                "LocalInvocationId": local,
                "LocalInvocationIndex": index,
                "GlobalInvocationId": tuple((w * s + i) % 2**32 for w, s, i in axes),
                "WorkgroupId": workgroup,
                "NumWorkgroups": counts,
                "SubgroupId": subgroup,
                "NumSubgroups": max(seats) // subgroup_size + 1,
            }
            quad = workgroup, subgroup, position // 4
            lanes.append(Lane(workgroup, quad[:2], quad, position, inputs))
    return lanes


def draw(quads, subgroup_size):
    """A quad is the x and y of its corner, and the inputs of each of its four fragments."""
    lanes = []
    for number, (x, y, fragments) in enumerate(quads):
        for corner, given in enumerate(fragments):
            subgroup, position = divmod(4 * number + corner, subgroup_size)
            centre = tuple(map(real_bits, (x + corner % 2 + 0.5, y + corner // 2 + 0.5, 0, 1)))
            inputs = subgroup_inputs(position, subgroup_size) | {"FragCoord": centre} | given
            lanes.append(Lane(subgroup, subgroup, number, position, inputs))
    return lanes
