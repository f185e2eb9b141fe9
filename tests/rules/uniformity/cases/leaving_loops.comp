#version 450
layout(local_size_x = 64) in;
layout(push_constant) uniform Settings { uint n; };
layout(binding = 0) writeonly buffer Results { uint results[]; };
#define KEEP(x) results[gl_LocalInvocationIndex] = uint(x) + 1u
#define lid gl_LocalInvocationID.x
uint level;

uint count_to(uint x) { uint i = 0u; while (i < x) i++; return i; }
void climb(uint x) { for (uint i = 0u; i < x; i++) level += 3u; }
void raise() { level++; }
uint get_level() { return level; }

void main() {
    uint a = 0u, b = 0u;
    for (uint i = 0u; i < n; i++) {
        for (uint j = 0u; j < lid; j++) a += 7u;
        for (uint j = 0u; j < n; j++) b += 7u;
    }
    KEEP(a); // expect: none
    KEEP(b); // expect: dispatch
    KEEP(count_to(lid)); // expect: none
    KEEP(count_to(n)); // expect: dispatch
    level = 0u;
    climb(lid);
    KEEP(level); // expect: none
    level = 0u;
    for (uint i = 0u; i < n; i++)
        for (uint j = 0u; j < lid; j++) raise();
    KEEP(get_level()); // expect: none
}
