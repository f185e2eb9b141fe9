#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_quad : require
layout(local_size_x = 64) in;
layout(push_constant) uniform Settings { uint n, m; };
layout(binding = 0) writeonly buffer Results { uint results[]; };
#define KEEP(x) results[gl_LocalInvocationIndex] = uint(x) + 1u
#define lid gl_LocalInvocationID.x
layout(binding = 1) readonly buffer Table { uint table[]; };
layout(binding = 2) buffer Mixed { uint count; uint items[]; };
layout(binding = 3) coherent buffer Flag { uint flag; };
layout(binding = 4) uniform usampler2D lookup;
layout(constant_id = 0) const uint CHOSEN = 4u;

void main() {
    KEEP(n * CHOSEN); // expect: dispatch
    KEEP(gl_NumWorkGroups.x + gl_NumSubgroups + gl_SubgroupSize); // expect: dispatch
    KEEP(gl_WorkGroupID.x); // expect: workgroup
    KEEP(gl_SubgroupID); // expect: subgroup
    KEEP(lid); // expect: none
    KEEP(gl_LocalInvocationID.y); // expect: dispatch
    KEEP(gl_GlobalInvocationID.z); // expect: workgroup
    KEEP(gl_LocalInvocationID[n]); // expect: none
    uvec3 both = gl_GlobalInvocationID * 2u + uvec3(n);
    KEEP(both.x); // expect: none
    KEEP(both.y); // expect: workgroup
    KEEP(length(vec3(both))); // expect: none

    KEEP(table[n]); // expect: dispatch
    KEEP(table[gl_WorkGroupID.x]); // expect: workgroup
    KEEP(table[lid]); // expect: none
    KEEP(flag); // expect: none
    KEEP(items[n]); // expect: none
    items[lid] = 1u;
    KEEP(texelFetch(lookup, ivec2(n), 0).x); // expect: dispatch
    KEEP(texelFetch(lookup, ivec2(lid), 0).x); // expect: none
    KEEP(atomicAdd(flag, 1u)); // expect: none

    KEEP(subgroupAdd(lid)); // expect: subgroup
    KEEP(subgroupAdd(n)); // expect: subgroup
    KEEP(subgroupInclusiveAdd(n)); // expect: none
    KEEP(subgroupBroadcastFirst(lid)); // expect: subgroup
    KEEP(subgroupBroadcastFirst(n)); // expect: dispatch
    KEEP(subgroupAny(lid > n)); // expect: subgroup
    KEEP(subgroupBallotBitCount(subgroupBallot(lid > n))); // expect: subgroup
    KEEP(subgroupBallotExclusiveBitCount(uvec4(n))); // expect: none
    KEEP(subgroupInverseBallot(uvec4(n))); // expect: none
    KEEP(subgroupShuffle(lid, n)); // expect: subgroup
    KEEP(subgroupShuffle(lid, lid ^ 1u)); // expect: none
    KEEP(subgroupQuadBroadcast(lid, 0)); // expect: quad
    KEEP(subgroupElect()); // expect: none
}
