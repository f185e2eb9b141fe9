#version 450
layout(vertices = 3) out;
layout(location = 0) in vec3 normals[];
layout(location = 0) out vec3 normal[];
layout(location = 1) out vec4 colour[];
layout(location = 2) patch out float detail;

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    normal[gl_InvocationID] = normals[gl_InvocationID];
    colour[gl_InvocationID].rgb = normals[0]; // expect: unwritten-output .w`
    barrier();
    if (gl_InvocationID == 0) {
        detail = normal[1].x;
        gl_TessLevelInner[0] = 2.0;
        for (int i = 0; i < 3; i++) gl_TessLevelOuter[i] = detail;
    }
}
