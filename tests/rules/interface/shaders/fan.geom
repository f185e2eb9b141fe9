#version 450
layout(triangles) in;
layout(points, max_vertices = 1) out;
struct Sample { vec3 place; float weights[2]; };
layout(location = 0) in Sample samples[];
layout(location = 4) in vec2 pairs[][2];
layout(location = 0) out Side { vec4 colour; vec2 uv; } sides[2];

void main() {
    sides[1].uv = pairs[2][1];
    gl_Position = vec4(samples[0].weights[1]);
    EmitVertex();
}
