#version 450
layout(triangles) in;
layout(triangle_strip, max_vertices = 6) out;
layout(location = 0) in vec3 normals[];
layout(location = 0) out vec3 normal;
layout(location = 1) out vec3 once;
layout(location = 2) flat out int material;

void corner(int i) {
    gl_Position = gl_in[i].gl_Position;
    normal = normals[i];
}

void main() {
    once = normals[0];
    material = 3;
    for (int i = 0; i < 3; i++) {
        corner(i);
        EmitVertex(); // expect: unwritten-output this vertex lacks the output `once`
    }
    EndPrimitive();
}
