#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 128, local_size_y = 2) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(binding = 1, r32ui) uniform uimage2D counts;
layout(binding = 2) uniform sampler2D picture;
shared uint tile[256];

void main() {
    uint i = gl_LocalInvocationIndex;
    tile[i] = data[i];
    barrier();
    uint x = tile[255 - i];
    memoryBarrier();
    x += subgroupAdd(x) + subgroupInclusiveMax(x) + subgroupClusteredAdd(x, 4);
    x += subgroupBroadcastFirst(x) + subgroupShuffle(x, i);
    x += subgroupBallot(x > 1).x + uint(subgroupAny(x > 4));
    x += imageLoad(counts, ivec2(i)).x + imageAtomicAdd(counts, ivec2(x), 1);
    x += uint(textureLodOffset(picture, vec2(x), 1.0, ivec2(1)).x);
    imageStore(counts, ivec2(i), uvec4(x));
}
