#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(push_constant) uniform Settings { uint mode; uint n; };
layout(std430, binding = 0) buffer Data { uint data[]; };

void main() {
    if (mode == 0u)
        for (uint8_t i = uint8_t(0); i < 256; i++) data[i] = 1u; // expect: loop-never-ends 8 bits
    if (mode == 1u)
        for (uint16_t i = uint16_t(n); i <= 65535us; i++) data[i] = 2u; // expect: loop-never-ends 16 bits
    if (mode == 2u)
        for (uint64_t k = n; k >= 0ul; k--) data[uint(k)] = 3u; // expect: loop-never-ends never negative
    for (uint k = n; k >= 0u; k--) if (data[k] == 7u) break; // expect: loop-never-ends its own test
    for (uint k = n; k >= 0u; k--) { data[k] = 4u; if (k == 0u) break; }
    for (uint k = n; k-- > 0u;) data[k] = 5u;
    for (uint8_t i = uint8_t(0); i < 255; i++) data[i] = 6u;
}
