#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 32) in;
layout(constant_id = 0) const int N = 6;
layout(push_constant) uniform Settings { int count; uint pick; float level; uint size; };
layout(std430, binding = 0) readonly buffer In { int a[8]; int wide[32]; int half_bytes[128]; uint8_t bytes[]; };
layout(std430, binding = 1) writeonly buffer Out { int results[]; };
shared int sized[N];
uint me;

int neighbour(uint at) { return wide[at + 1u]; } // expect: index-out-of-bounds reaches 32
int own(uint at) { return wide[at]; }
int by_global() { return a[me / 4u + 1u]; } // expect: index-out-of-bounds reaches 8
uint cell(uint row, uint column) { return row * 4u + column; }

void main() {
    uint lid = gl_LocalInvocationID.x;
    me = lid;
    int h = neighbour(lid) + own(lid) + by_global();
    if (lid == 0u) for (int j = 0; j <= N; j++) sized[j] = j; // expect: index-out-of-bounds 0 to 5
    barrier();
    h += sized[5];
    h += sized[N]; // expect: index-out-of-bounds reaches 6
    if (N > 7) h += sized[N / 2 + 4];

    // The shader decides.
    h += wide[lid - 1u]; // expect: index-out-of-bounds reaches -1
    if (lid != 0u) h += wide[lid - 1u];
    h += lid < 8u ? a[lid] : 0;
    if (lid % 2u == 0u) h += wide[lid + 1u];
    if (lid * lid < 64u) h += a[lid];
    h += wide[lid ^ 32u]; // expect: index-out-of-bounds
    h += a[cell(lid & 1u, lid & 3u)];
    h += a[cell(lid % 3u, lid & 3u)]; // expect: index-out-of-bounds
    if (gl_GlobalInvocationID.x < size) h += wide[lid + 2u]; // expect: index-out-of-bounds
    for (int i = 0, j = 0; i < 5; i++, j += 2) h += a[j]; // expect: index-out-of-bounds reaches 8
    for (int i = 0, j = 0; i < 4; i++, j += 2) h += a[j];
    h += a[gl_WorkGroupID.x % 100u]; // expect: index-out-of-bounds

    // The shader limits data, and the limit is too wide.
    h += a[pick & 15u]; // expect: index-out-of-bounds
    h += a[min(pick, 8u)]; // expect: index-out-of-bounds reaches 8
    h += a[count % 9]; // expect: index-out-of-bounds reaches 8
    h += a[bitfieldExtract(pick, 4, 4)]; // expect: index-out-of-bounds
    if (count >= 0 && count <= 8) h += a[count]; // expect: index-out-of-bounds reaches 8
    for (int i = 0; i < count; i++) h += a[i - 1]; // expect: index-out-of-bounds reaches -1
    for (int i = 0; i < min(count, 12); i++) h += a[i]; // expect: index-out-of-bounds
    atomicAdd(sized[pick >> 29], 1); // expect: index-out-of-bounds
    h += a[int(clamp(level, 0.0, 1.0) * 8.0)]; // expect: index-out-of-bounds reaches 8
    h += a[int(clamp(level, 0.0, 1.0) * 7.0)];
    h += a[min(int(clamp(level, 0.0, 1.0) * 8.0), 7)];

    // Merely unknown.
    h += a[count] + a[count + 1] + a[pick - 1u] + a[gl_GlobalInvocationID.x];
    if (count < 8) h += a[count];
    if (count != 9) h += a[count];
    for (int i = 0; i < count; i++) h += a[i];
    for (int i = 0, j = 0; i < count; i++, j += 2) h += a[j];
    if (lid < size) h += a[lid];
    h += a[min(lid, size)];
    if (gl_LocalInvocationIndex + 16u < size * 2u) h += wide[lid + 16u];
    if (lid < min(size, 99u)) h += half_bytes[lid + 100u];
    h += half_bytes[bytes[lid]] + half_bytes[pick & 255u];
    results[gl_GlobalInvocationID.x] = h;
}
