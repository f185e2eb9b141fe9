#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
// A comment gives the bounds of what its line stores in `results_…`, or `any`.
layout(local_size_x = 8, local_size_y = 4) in;
layout(constant_id = 0) const uint SIZE = 4u;
layout(push_constant) uniform Settings { int k; uint u; uvec2 pair; };
layout(std430, binding = 0) buffer Data { int n; uint m; int results_int; uint results_uint; int64_t results_long; };

uint wrapped(uint x) { return x & 7u; }
void take(uint y) { results_uint = y + 1u; } // 1..21
void both(uint y) { results_uint = y + 1u; } // any

void builtins() {
    results_uint = gl_LocalInvocationID.x; // 0..7
    results_uint = gl_LocalInvocationID.y * 8u + gl_LocalInvocationID.x; // 0..31
    results_uint = gl_LocalInvocationIndex; // 0..31
    results_uint = gl_GlobalInvocationID.x; // any
    results_uint = m % SIZE; // any
    results_int = int(gl_LocalInvocationID.x) - 1; // -1..6
}

void arithmetic() {
    results_uint = m & 0xf0u; // 0..240
    results_uint = (m & 3u) << 2 | 1u; // 1..13
    results_uint = m >> 28; // 0..15
    results_int = n >> 28; // -8..7
    results_uint = (m & 3u) << u; // any
    results_uint = m % 5u + 1u; // 1..5
    results_uint = (m & 15u) / u; // any
    results_int = n % 4; // any
    results_int = clamp(n, -3, 5) * -4; // -20..12
    results_int = clamp(n, k & 7, 3); // any
    results_int = abs(clamp(n, -9, 5)); // 0..9
    results_uint = min(m, 9u) + max(u & 3u, 2u); // 2..12
    results_uint = (m & 1u) + 0xffffffffu; // 0..4294967295
    results_uint = bitfieldExtract(m, 4, 3); // 0..7
    results_int = bitCount(m); // 0..32
    results_int = findMSB(m); // -1..31
    results_int = int(int8_t(n)); // -128..127
    results_uint = uint(uint8_t(m & 127u) + uint8_t(200)); // 0..255
    results_long = int64_t(n & 3) * 10000000000l; // 0..30000000000
    results_long = int64_t(m) * int64_t(u); // any
    results_uint = wrapped(wrapped(m) + 9u); // 0..7
    take(m & 3u);
    take(20u);
    both(1u);
    both(m);
    uint unset;
    if (k == 0) unset = 1u;
    results_uint = unset + 1u; // any
    mediump int small = n & 0xfffff;
    results_int = small + 1; // any
}

void guards() {
    if (k >= 0 && k < 5) results_int = k + 1; // 1..5
    if (k < 0 || k > 5) results_int = k + 1; // any
    if (uint(k) < 4u) results_int = k * 2; // 0..6
    if (u - 2u < 3u) results_uint = u + 1u; // 3..5
    if (all(lessThan(pair, uvec2(4u, 6u)))) results_uint = pair.y + 1u; // 1..6
    if (any(lessThan(pair, uvec2(4u, 6u)))) results_uint = pair.y + 1u; // any
    uint x = m;
    results_uint = x < 4u ? x : 9u; // 0..9
    if (m < 4u) { m = u; results_uint = m + 1u; } // any
    switch (k) { case 2: case 4: results_int = k + 1; break; // 3..5
                 case 7: n = 0;
                 case 8: results_int = k + 1; } // any
    if (x > 9u) return;
    results_uint = x + 1u; // 1..10
}

void loops() {
    for (int i = 0; i < 16; i += 4) results_int = i + 3; // 3..15
    for (int i = 9; i >= 0; i--) results_int = i + 1; // 1..10
    for (int i = 0; i != 10; i++) results_int = i + 1; // 1..10
    for (int i = 0; i < k; i++) results_int = i + 1; // 1..2147483647
    for (uint s = 32u; s > 0u; s >>= 1) results_uint = s + 1u; // 2..33
    for (int s = 1; s < 64; s *= 2) results_int = s + 1; // 2..64
    for (int i = 0, j = 0; i < 4; i++, j += 2) results_int = j + 1; // 1..9
    for (int i = 0; i < 4; i++) for (int j = i; j < i + 2; j++) results_int = j + 1; // 1..5
    for (uint i = 0u, slot = 0u; i < u; i++, slot = (slot + 1u) & 7u) results_uint = slot + 1u; // 1..8
    for (int64_t i = 2; i < 10; i++) results_long = i + 1; // 3..10
    for (mediump int i = 0; i < 4; i++) results_int = i + 1; // 1..4
    // Each of these may wrap around.
    for (int i = 0; i <= k; i++) results_int = i + 1; // any
    for (uint8_t i = uint8_t(11); i < uint8_t(255); i += uint8_t(7)) results_uint = uint(i); // 0..255
}

void main() {
    builtins();
    arithmetic();
    guards();
    loops();
}
