// Writing back what was loaded is dead only if nothing can have changed the place since.
#version 450
layout(local_size_x = 2) in;
layout(binding = 0) buffer First { int given; int x[16]; } first;
layout(binding = 1) buffer Second { int y; } second;
layout(binding = 2) volatile buffer Port { int z; } port;
layout(binding = 3, r32i) uniform iimageBuffer texels;
shared int common_;

void disturb() { first.x[5]++; }

void main() {
    int i = first.given;
    first.x[0] = first.x[0]; // expect: dead-write self_copy
    first.x[i] = first.x[i]; // expect: dead-write self_copy
    first.x[i] = first.x[i + 1]; // expect: live-write

    int kept = first.x[1];
    first.x[2] = 7;
    first.x[1] = kept; // expect: dead-write self_copy

    kept = first.x[3];
    second.y = 7;
    first.x[3] = kept; // expect: live-write

    kept = first.x[4];
    if (i > 0) first.x[i] = 7;
    first.x[4] = kept; // expect: live-write

    kept = first.x[5];
    disturb();
    first.x[5] = kept; // expect: live-write

    kept = first.x[6];
    for (int k = 0; k < i; k++) {
        first.x[6] = kept; // expect: live-write
        atomicAdd(first.x[6], k);
    }

    kept = first.x[7];
    imageStore(texels, 8, ivec4(1));
    first.x[7] = kept; // expect: live-write

    port.z = port.z; // expect: live-write

    kept = common_;
    barrier();
    if (gl_LocalInvocationIndex == 0u) common_ = kept; // expect: live-write
    barrier();
    first.x[8 + gl_LocalInvocationIndex] = common_;
}
