#version 460
#extension GL_EXT_ray_tracing : require
layout(shaderRecordEXT) buffer Record { uint material; };
layout(push_constant) uniform Settings { uint n; };
layout(location = 0) rayPayloadInEXT uint payload;

void main() {
    payload = material + 1u; // expect: none
    payload = n + 1u; // expect: dispatch
}
