#version 450
layout(local_size_x = 64) in;
layout(push_constant) uniform Settings { uint n, m; };
layout(binding = 0) writeonly buffer Results { uint results[]; };
#define KEEP(x) results[gl_LocalInvocationIndex] = uint(x) + 1u
#define lid gl_LocalInvocationID.x

void main() {
    uint a = 0u, b = 0u, c = 0u, d = 0u;
    if (lid > 3u) a = 1u;
    KEEP(a); // expect: none
    if (n > 3u) b = 1u;
    KEEP(b); // expect: dispatch in dispatch
    if (gl_WorkGroupID.x > 3u) c = 1u;
    KEEP(c); // expect: workgroup in dispatch
    if (lid > 3u) {
        if (n > 3u) d = m;
        KEEP(d); // expect: dispatch in none
    }

    uint i = 0u;
    for (; i < lid; i++)
        KEEP(i); // expect: dispatch in none
    KEEP(i); // expect: none in dispatch
    uint j = 0u, hits = 0u;
    for (; j < n; j++) {
        KEEP(j); // expect: dispatch in dispatch
        if (j == lid) continue;
        hits++;
        KEEP(j); // expect: dispatch in none
    }
    KEEP(j); // expect: dispatch in dispatch
    KEEP(hits); // expect: none

    // Those who have gone on to the next iteration miss the break.
    uint k = 0u;
    for (; k < n; k++) {
        if (k < lid) continue;
        if (k > m) break;
    }
    KEEP(k); // expect: none in dispatch

    uint e = 0u, f = 0u;
    switch (lid) {
    case 0u: e = 1u;
    case 1u: KEEP(e); // expect: none in none
    default: KEEP(n); // expect: dispatch in none
    }
    switch (n) {
    case 0u: f = 1u; break;
    case 1u: f = 2u;
    }
    KEEP(f); // expect: dispatch in dispatch

    if (n > 9u) {
        if (gl_WorkGroupID.x > m) return;
    } else {
        KEEP(n); // expect: dispatch in dispatch
    }
    KEEP(n); // expect: dispatch in workgroup
    uint l = 0u;
    for (; l < n; l++)
        if (l == lid) return;
    KEEP(l); // expect: dispatch in none
}
