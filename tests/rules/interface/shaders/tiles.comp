#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
layout(local_size_x_id = 0, local_size_x = 32, local_size_y = 2) in;
layout(constant_id = 1) const uint ROWS = 3;
struct Cell { vec2 sum; bool full; };
layout(binding = 0) buffer Data { float data[]; };
shared float tile[ROWS * 2][gl_WorkGroupSize.x];
shared Cell cells[5];
shared float16_t halves[6];
shared vec4 idle[100];

void main() {
    tile[0][0] = data[0];
    cells[1].full = true;
    halves[0] = 1.0hf;
    barrier();
    data[1] = tile[1][1];
}
