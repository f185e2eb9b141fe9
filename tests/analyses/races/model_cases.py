"""One point of the memory model or of the method each, by the verdict that is right."""

_BLOCKS = """#extension GL_EXT_shared_memory_block : require
shared A { uint words[128]; } a;
shared B { uvec2 pairs[64]; } b;
void main() { %s }
"""
_MATRIX = """#extension GL_NV_cooperative_matrix : require
shared float s[8192];
void main() {
    fcoopmatNV<32, gl_ScopeSubgroup, 16, 8> m = fcoopmatNV<32, gl_ScopeSubgroup, 16, 8>(1.0);
    %s
}
"""
_PARTS = "struct T { vec4 v; float w; }; shared T t[2];\nvoid main() { %s }"
_SWAP = "s[ME] = 1.0; %s reals[GID] = s[ME ^ %du];"
_LANES = """uint at = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
    s[at] = 1.0; subgroupBarrier(); reals[GID] = s[at ^ %du];"""
_BARE = "controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, 0, 0);"
_LOCAL = "uint own[4]; for (uint i = 0u; i < p.n; i++) own[i & 3u] = ME;"

FREE = {
    "atomics": "atomicAdd(count, 1u); atomicMax(count, ME);",
    "components": _PARTS % "if (ME < 4u) t[0].v[ME] = 1.0; else if (ME == 4u) t[0].w = 1.0;",
    "subgroup_barrier": _LANES % 3,
    "fenced_control_barrier": _SWAP % (f"memoryBarrierShared(); {_BARE} memoryBarrierShared();", 9),
    "elected_in_one_subgroup": "if (gl_SubgroupID == 0u && subgroupElect()) s[0] = 1.0;",
    "elected_in_branch": "if (reals[GID] > 0.0) { if (subgroupElect()) s[gl_SubgroupID] = 1.0; }",
    "first_ticket": "if (atomicAdd(count, 1u) == 0u) s[0] = 1.0;",
    "ticket_from_buffer": "s[atomicAdd(words[0], 1u)] = 1.0;",
    "exclusive_uniforms": "if (p.n > 3u) s[ME] = 1.0; if (p.n < 2u) reals[GID] = s[0];",
    "leader_from_buffer": "if (ME == words[0]) s[0] = 1.0;",
    "data_within_own_row": "s[ME * 4u + (words[GID] & 3u)] = 1.0;",
    "rows_of_any_length": "for (uint i = 0u; i < p.n; i++) s[ME * p.n + i] = 1.0;",
    "tile_of_any_width": """layout(local_size_x = 8, local_size_y = 8) in; shared float s[64];
        void main() { if (X < p.n) s[Y * p.n + X] = 1.0; }""",
    "global_id": "s[GID % 64u] = 1.0;",
    "barrier_on_both_sides": _SWAP % ("if (p.n > 1u) barrier(); else barrier();", 1),
    "barrier_in_loop_that_runs": _SWAP % ("for (uint i = 0u; i <= p.n % 9u; i++) barrier();", 1),
    "blocks_apart": _BLOCKS % "a.words[2u * ME] = 1u; b.pairs[63u - ME].y = 2u;",
    "matrices_apart": _MATRIX % "coopMatStoreNV(m, s, gl_SubgroupID * 128u, 8u, false);",
    "matrices_side_by_side": _MATRIX % "coopMatStoreNV(m, s, gl_SubgroupID * 8u, 128u, false);",
    "out_parameter": """shared float s[128];
        void place(uint i, out uint at) { if (i < 32u) { at = i; return; } at = i + 64u; }
        void main() { uint at; place(ME, at); s[at] = 1.0; }""",
}
RACE = {
    "same_value": "s[0] = 1.0;",
    "atomic_and_plain": "atomicAdd(count, 1u); words[GID] = count;",
    "whole_and_part": _PARTS % "if (ME == 0u) t[1].v.z = 1.0; else if (ME == 9u) t[0] = t[1];",
    "memory_barrier": _SWAP % ("memoryBarrierShared(); groupMemoryBarrier();", 1),
    "bare_control_barrier": _SWAP % (_BARE, 1),
    "subgroup_barrier_too_narrow": _SWAP % ("subgroupBarrier();", 4),
    "lanes_too_far": _LANES % 4,
    "no_lockstep": _SWAP % ("", 1),
    "elected_in_each_subgroup": "if (subgroupElect()) s[0] = 1.0;",
    "assumes_32_lanes": "if (subgroupElect()) s[ME / 32u] = 1.0;",
    "barrier_in_loop_that_may_not_run": _SWAP % ("for (uint i = 0u; i < p.n; i++) barrier();", 1),
    "barrier_on_even_iterations": """for (uint i = 0u; i < p.n; i++) {
        s[ME] = 1.0; barrier(); reals[GID] = s[ME ^ 1u]; if ((i & 1u) == 0u) barrier(); }""",
    "late_iteration": "for (uint i = 0u; i < p.n; i++) s[i == 123456u ? 0u : ME] = 1.0;",
    "counter_wraps": "for (uint i = ME + 64u; i != ME; i += 0x40000000u + 0xbfffffe0u) s[i] = 1.0;",
    "highest_flag": "if (p.k < 0) s[0] = 1.0;",
    "uniform_stride": "s[ME * p.n] = 1.0;",
    "uniform_index_from_data": "s[words[0]] = 1.0;",
    "more_invocations_than_bins": "s[words[GID] & 15u] += 1.0;",
    "test_of_computed_data": "if (sqrt(reals[GID]) * 3.0 > 1.0) count++;",
    "count_from_the_leader": """if (ME == 0u) count = (p.n + 63u) / 64u; barrier();
        for (uint i = 0u; i < count; i++) { s[ME] = 1.0; barrier(); reals[i] = s[ME ^ 1u]; }""",
    "blocks_overlap": _BLOCKS % "a.words[2u * ME + 1u] = 1u; b.pairs[63u - ME].y = 2u;",
    "matrices_overlap": _MATRIX % "coopMatStoreNV(m, s, gl_SubgroupID * 127u, 8u, false);",
    "matrix_reads_far": _MATRIX
    % "if (ME == 0u) s[15u * 20u + 7u] = 1.0; coopMatLoadNV(m, s, 0u, 20u, false);",
}
UNDECIDED = {
    "subgroups_in_order": _SWAP % ("subgroupBarrier();", 3),
    "barrier_in_two_cases": _SWAP % ("switch (ME & 1u) { case 0: case 1: barrier(); }", 1),
    "elected_in_two_cases": """switch (ME & 3u) { case 0: words[GID] = 0u;
        case 1: if (subgroupElect()) s[gl_SubgroupID] = 1.0; }""",
    "order_behind_floats": """
        if (uint(float(gl_SubgroupID)) != uint(float(ME / gl_SubgroupSize))) count = ME;""",
    "atomic_of_a_subgroup": "atomicAdd(count, 1u, gl_ScopeSubgroup, 0, 0);",
    "counter_by_another_name": """layout(binding = 1) buffer Twin { uint twin; };
        shared float s[64];
        void main() { s[atomicAdd(words[0], 1u)] = 1.0; atomicAdd(twin, ~0u); }""",
    "relaxed_unsigned": "mediump uint k = ME - 64u; uint wide = k; if (wide < 65536u) count = ME;",
    "length_left_at_one": """layout(constant_id = 0) const uint N = 1u; shared float s[N];
        void main() { s[ME] = 1.0; reals[GID] = s[ME + 1u]; }""",
    "index_from_data": "s[words[GID]] = 1.0;",
    "index_from_scan": "s[subgroupExclusiveAdd(1u) + gl_SubgroupID * gl_SubgroupSize] = 1.0;",
    "index_from_local_array": _LOCAL + "s[own[p.m]] = 1.0;",
    "guard_from_own_float": "if (sqrt(float(ME)) < 0.5) s[0] = 1.0;",
    "guard_from_shared_rank": """shared uint rank[64]; shared float best;
        void main() { rank[ME] = (ME + words[0]) % 64u; barrier();
                      if (rank[ME] == 0u) best = 1.0; }""",
    "clamped_count": """if (ME == 0u) count = min(words[0], 32u); barrier();
        if (ME < count) s[ME] = 1.0; if (ME < 32u) s[63u - ME] = 2.0;""",
    "only_by_overflow": """for (uint step = 1u; step < p.n; step *= 2u) {
        uint at = 2u * step * ME; if (at < p.n) s[at] += s[at + step]; barrier(); }""",
    "ticket_is_cut": "s[atomicAdd(count, 1u) % 8u] = 1.0;",
    "counter_is_reset": "s[atomicAdd(count, 1u)] = 1.0; atomicExchange(count, 0u);",
    "divergent_barrier": _SWAP % ("if (ME < 32u) barrier(); else barrier();", 33),
    "divergent_subgroup_barrier": _SWAP
    % ("if ((ME & 1u) == 0u) subgroupBarrier(); else subgroupBarrier();", 1),
    "flag_and_fences": """
        if (ME == 0u) { s[0] = 1.0; memoryBarrierShared(); atomicExchange(count, 1u); }
        if (ME == 63u) { while (atomicOr(count, 0u) == 0u) {} memoryBarrierShared();
                         reals[0] = s[0]; }""",
}
