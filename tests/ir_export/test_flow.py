"""Dominators of random graphs, irreducible ones too, against their definition."""

from random import Random

import pytest

from shaderfacts.ir_export.flow import analyse_flow


def reached(graph, without=None):
    found, pending = set(), [0]
    while pending:
        if (block := pending.pop()) not in found and block != without:
            found.add(block)
            pending += graph[block]
    return found


@pytest.mark.parametrize("size", [1, 3, 8, 20])
def test_a_block_dominates_those_that_are_not_reached_without_it(size):
    random = Random(size)
    for _ in range(200):
        blocks = range(size)
        graph = {block: random.sample(blocks, random.randint(1, min(3, size))) for block in blocks}
        tree = analyse_flow(graph, {}, {}).dominators
        assert tree.keys() == reached(graph)
        dominated = {block: tree.keys() - reached(graph, without=block) for block in tree}
        for block, (parent, enter, leave) in tree.items():
            assert {other for other in tree if enter <= tree[other][1] <= leave} == dominated[block]
            above = [other for other in tree if other != block and block in dominated[other]]
            assert parent == min(above, key=lambda other: len(dominated[other]), default=None)
