// Floats are rounded to the nearest, but a product may still be fused into a sum.
#version 450
#extension GL_EXT_spirv_intrinsics : require
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4467], 4462, 32);
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int total; } d;

void main() {
    for (float x = 0.0; x < 1.0; x += 0.1) d.total++; // expect: trip-count 10
    // The square is 1 + 2^-11 + 2^-24, whose last term is lost only if it is rounded.
    float a = 1.000244140625, square = 0.0;
    for (int i = 0; i < 4 && square - 1.00048828125 <= 0.0; i++) { // expect: at-most 4
        square = a * a;
    }
    // The reciprocal of 2^127 is denormal.
    for (float x = 1.7014118346e38; x > 2.0; x /= 1.7014118346e38) d.total++; // expect: no bound
}
