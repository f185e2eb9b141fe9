#version 450
#extension GL_NV_geometry_shader_passthrough : require
layout(triangles) in;
layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[];

void main() {
    gl_Layer = 0;  // expect: dead-write overwritten
    gl_Layer = gl_PrimitiveIDIn;  // expect: live-write
}
