#version 450
layout(vertices = 3) out;
layout(location = 0) in vec3 normal[];
layout(location = 1) in Corner { vec2 uv; float fade; } corners[];
layout(location = 0) out vec3 bent[];
layout(location = 1) patch out float sizes[2];

void main() {
    bent[gl_InvocationID].x = normal[gl_InvocationID].z + corners[0].fade;
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    sizes[1] = 1;
    gl_TessLevelOuter[2] = 4;
}
