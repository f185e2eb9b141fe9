#version 450
layout(local_size_x_id = 0) in;
layout(push_constant) uniform Settings { uint n, m; };
layout(binding = 0) writeonly buffer Results { uint results[]; };
#define KEEP(x) results[gl_LocalInvocationIndex] = uint(x) + 1u
#define lid gl_LocalInvocationID.x

void main() {
    // The size is 1 by default, which proves nothing.
    KEEP(lid); // expect: none
    KEEP(gl_LocalInvocationID.y); // expect: dispatch
}
