#version 450
layout(local_size_x = 64) in;
layout(push_constant) uniform Settings { uint n, m; };
layout(binding = 0) writeonly buffer Results { uint results[]; };
#define KEEP(x) results[gl_LocalInvocationIndex] = uint(x) + 1u
#define lid gl_LocalInvocationID.x
layout(binding = 1) buffer Mixed { uint count; uint items[]; };
shared uint ticket, busy, row[64], staged;
uint global[4];

void fill(out uint cells[4], uint x) { for (uint i = 0u; i < 4u; i++) cells[i] = x; }
void touch() { global[n] = 1u; }
uint fetch() { barrier(); uint x = staged; barrier(); return x; }

void main() {
    items[lid] = 1u;
    KEEP(count); // expect: dispatch

    uint same[4], by_value[4], by_index[4], by_branch[4], listed[4] = uint[](n, m, 1u, 2u);
    for (uint i = 0u; i < 4u; i++) same[i] = by_value[i] = by_index[i] = by_branch[i] = n + i;
    by_value[n] = lid;
    by_index[lid & 3u] = 1u;
    if (lid > 1u) by_branch[n] = 1u;
    KEEP(same[m]); // expect: dispatch
    KEEP(same[lid & 3u]); // expect: none
    KEEP(by_value[m]); // expect: none
    KEEP(by_index[m]); // expect: none
    KEEP(by_branch[m]); // expect: none
    KEEP(listed[m]); // expect: dispatch
    uint filled[4];
    fill(filled, lid);
    KEEP(filled[0]); // expect: none
    global = listed;
    if (lid > 1u) touch();
    KEEP(global[m]); // expect: none

    if (lid == 0u) ticket = items[n], busy = 0u;
    row[lid] = lid;
    KEEP(ticket); // expect: none
    barrier();
    KEEP(ticket); // expect: workgroup
    KEEP(row[n]); // expect: workgroup
    KEEP(row[lid]); // expect: none
    KEEP(busy); // expect: none
    if (lid == 0u) busy = 1u;
    for (uint i = 0u; i < n; i++) {
        if (lid == i) staged = lid;
        KEEP(fetch()); // expect: workgroup
    }
}
