"""The quick mode, and proof that it notices a wrong verdict or witness."""

import json
from collections import Counter

import pytest

from differential.forms import Form, build
from differential.interpreter import Program
from differential.races.kernels import random_kernel
from differential.races.runs import replays
from differential.races.trials import accesses_of, faults_in, verdicts_on
from shaderfacts.analyses.races import claims
from shaderfacts.analyses.solver.terms.term import FALSE

KERNEL = """#version 450
#extension GL_KHR_shader_subgroup_ballot : require
layout(local_size_x = 16) in;
#define lid gl_LocalInvocationIndex
layout(binding = 0) uniform Given { uint n; };
shared uint a[64], count;
uint take() { return atomicAdd(count, 1u); }
void reset(uint to) { if (lid == 0u) count = to; barrier(); }
void elect() { if (subgroupElect()) a[gl_SubgroupID] = 1u; }
void main() { uint t = 0u; %s }
"""
# Each races, though it looks like something that does not.
DECOYS = {
    "a count from an inner loop": """
        for (uint i = 0u; i < n; i++) for (uint j = 0u; j < (lid & 1u); j++) t = t * 3u + 1u;
        a[(lid + t) % 16u] = 1u;""",
    "a flag from two rounds": """
        for (uint i = 0u; i < 2u; i++) { reset(i); if ((lid & 1u) == i) t = count; barrier(); }
        a[lid + t] = 1u;""",
    "tickets from two rounds": """
        for (uint i = 0u; i < 2u; i++) { reset(0u); if ((lid & 1u) == i) t = take(); barrier(); }
        a[t] = 1u;""",
    "two elections": "if ((lid & 1u) == 0u) elect(); else elect();",
    "an election on each trip": "for (;;) if (subgroupElect()) { a[gl_SubgroupID] = 1u; break; }",
    "a broadcast on each trip": """
        do t = subgroupBroadcastFirst(lid); while (t != lid);
        a[gl_SubgroupID * 4u + lid - t] = 1u;""",
    "a barrier for two lanes": """
        a[lid] = 1u; if (gl_SubgroupInvocationID < 2u) subgroupBarrier(); t = a[lid ^ 3u];""",
    "the last of many trips": "for (uint i = 0u; i < 300u; i++) a[i == 299u ? 0u : lid] = 1u;",
}


def kernel(body):
    return build(KERNEL % body, "comp", Form())


def test_verdicts_and_witnesses_agree_with_runs():
    tally, faults = Counter(), {}
    for each in map(random_kernel, range(16)):
        module = build(each.source(), each.stage, each.form)
        faults[each.seed] = [*faults_in(module, tally, deleting=each.seed < 8)]
    assert faults == {seed: [] for seed in faults}
    assert tally["kernels called free, whose runs show no race"] >= 4
    assert tally["kernels called race, whose runs show a race"] >= 4
    assert tally["harmful deletions called race"] >= 2


@pytest.mark.parametrize("name", DECOYS)
def test_a_decoy_is_not_called_free(name):
    tally = Counter()
    assert [*faults_in(kernel(DECOYS[name]), tally)] == []
    assert any(what.endswith("show a race") for what in tally)


def test_a_wrong_proof_is_caught(monkeypatch):
    monkeypatch.setattr(claims, "overlap", lambda *_: FALSE)
    (fault,) = faults_in(kernel("a[lid / 2u] = 1u;"), Counter())
    assert fault.endswith("race, but are called free")


def test_a_witness_replays_only_with_its_own_invocations_and_inputs():
    module = kernel("a[lid == n - 100u ? 0u : lid] = 1u;")
    program, (pair,) = Program(module), verdicts_on(module).pairs
    accesses, witness = accesses_of(program, pair), json.loads(pair.witness)
    assert replays(program, accesses, witness)
    assert not replays(program, accesses, witness | {"inputs": []})
    assert not replays(program, accesses, witness | {"invocations": [{"index": 5}, {"index": 6}]})
