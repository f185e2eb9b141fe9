"""The oracle itself, on kernels whose answer is known."""

import pytest

from differential.forms import Form, build
from differential.interpreter import Program
from differential.races.runs import first_race, sampled_traces

KERNEL = """#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#pragma use_vulkan_memory_model
layout(local_size_x = 16) in;
#define own (gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID)
#define WAIT controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, 0, 0)
#define FENCE(how) memoryBarrier(gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_Semantics##how)
shared Words { uint a[16]; };
shared Octets { uint8_t bytes[64]; };
void main() { uint x; %s }
"""


@pytest.mark.parametrize(
    ("is_racy", "body"),
    [
        (False, "a[own] = 1u; x = a[own];"),
        (True, "a[0] = 1u;"),
        (False, "a[own] = 1u; barrier(); x = a[own ^ 8u];"),
        (False, "a[own] = 1u; subgroupBarrier(); x = a[own ^ 1u];"),
        (True, "a[own] = 1u; subgroupBarrier(); x = a[own ^ 8u];"),
        (True, "a[own] = 1u; FENCE(AcquireRelease); x = a[own ^ 1u];"),
        (True, "a[own] = 1u; WAIT; x = a[own ^ 1u];"),
        (True, "a[own] = 1u; FENCE(Release); WAIT; x = a[own ^ 1u];"),
        (False, "a[own] = 1u; FENCE(Release); WAIT; FENCE(Acquire); x = a[own ^ 8u];"),
        (False, "atomicAdd(a[0], 1u);"),
        (True, "atomicAdd(a[0], 1u); x = a[0];"),
        (False, "a[own] = 1u; x = bytes[own * 4u + 3u];"),
        (True, "a[own] = 1u; x = bytes[(own ^ 1u) * 4u + 3u];"),
    ],
)
def test_known_answers(is_racy, body):
    traces = [*sampled_traces(Program(build(KERNEL % body, "comp", Form("vulkan1.2"))), runs=3)]
    assert len(traces) == 3
    assert bool(first_race(traces)) == is_racy
