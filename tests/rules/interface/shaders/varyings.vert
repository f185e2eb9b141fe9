#version 450
layout(location = 0) in vec4 position;
layout(location = 1) in mat3 basis;
layout(location = 4) in dvec3 wide;
layout(location = 6) in vec2 ignored;
layout(location = 7) in vec2 weights[2];
layout(location = 0, component = 2) out vec2 packed_high;
layout(location = 1) out Surface {
    vec3 normal;
    mat2 turn;
    layout(location = 8) float depth;
    float unwritten;
} surface;

void main() {
    gl_Position = vec4(position.xyz, 1);
    packed_high.y = float(wide.z);
    surface.normal = basis[1];
    surface.turn[1] = vec2(weights[gl_VertexIndex].y);
    surface.depth = 1;
}
