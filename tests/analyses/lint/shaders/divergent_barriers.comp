#version 450
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 64) in;
layout(push_constant) uniform Settings { uint mode, n, m; };
layout(binding = 0) buffer Data { uint next; uint items[]; };
layout(constant_id = 0) const bool EDGES = false;
layout(constant_id = 1) const uint TILE = 64u;
shared uint ticket;
#define lid gl_LocalInvocationID.x
#define gid gl_GlobalInvocationID.x

void meet() { barrier(); } // expect: divergent-barrier
void meet_if(bool test) { if (test) barrier(); }
uint halved(uint x) { return x / 2u; }
void count_items(out uint count) { count = items[gid]; }
uint limit;
void set_limit() { limit = items[gid]; }
void up_to_limit() { for (uint i = 0u; i < limit; i++) barrier(); } // expect: divergent-barrier

void faulty() {
    if (lid < n) meet();
    if (subgroupAny(lid > n)) barrier(); // expect: divergent-barrier
    if (atomicAdd(next, 1u) < n) barrier(); // expect: divergent-barrier
    if (gid / 32u < n) barrier(); // expect: divergent-barrier
    if (gid < 1000u) barrier(); // expect: divergent-barrier
    if (gid <= 1024u) barrier(); // expect: divergent-barrier
    if (gid + items[lid] < gid + n) barrier(); // expect: divergent-barrier
    for (uint i = lid; i < n; i += 64u) barrier(); // expect: divergent-barrier
    for (uint i = lid; i < 256u; i += 48u) barrier(); // expect: divergent-barrier
    for (uint i = 0u; i < n; i++) {
        barrier(); // expect: divergent-barrier
        if (items[lid + i] == 0u) break;
    }
    uint count;
    count_items(count);
    if (count > 0u) barrier(); // expect: divergent-barrier
    set_limit();
    up_to_limit();
    uint seen[4];
    for (uint i = 0u; i < 4u; i++) seen[i] = items[lid + i];
    if (seen[m] > 0u) barrier(); // expect: divergent-barrier
}

void sound() {
    meet_if(halved(n) > 1u);
    items[halved(lid)] = 0u;
    if (gl_GlobalInvocationID.y < n) barrier();
    if (gid / 64u < n) barrier();
    if (gid >> 7u < n) barrier();
    if ((gid & ~63u) < n) barrier();
    if (gid - lid < n) barrier();
    if (gid < 1024u) barrier();
    if (gid > 1023u) barrier();
    if (n * 64u > gid) barrier();
    if ((n * 8u + lid / 8u) / 8u < m) barrier();
    if (lid != 64u && min(gid, 3u) < 4u) barrier();
    if (lid < TILE) barrier();
    for (uint i = lid; i < 256u; i += TILE) barrier();
    for (uint i = n + lid; i < m + lid; i += mode) barrier();
    for (uint i = 0u; i < n; i++) {
        barrier();
        if (items[lid + i] == 0u) continue;
        items[lid + i] = 1u;
    }
    if (lid == 0u) ticket = atomicAdd(next, 1u);
    barrier();
    if (ticket < n) barrier();
    if (next < n) barrier(); // What is merely unknown gives no finding.
    if (EDGES && lid > n) barrier();
    if (EDGES) {
        if (lid > n) return;
    }
    barrier();
    if (lid > n) return;
    subgroupBarrier();
}

void main() {
    if (mode == 0u) faulty();
    else sound();
}
