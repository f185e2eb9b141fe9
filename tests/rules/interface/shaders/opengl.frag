#version 450
layout(location = 0) uniform vec4 loose;
layout(binding = 1) uniform sampler2D pictures[2][3];
layout(binding = 0) uniform atomic_uint hits;
layout(std140, binding = 3) uniform Frame { float time; vec3 eye; };
layout(location = 0) out vec4 colour;

void main() { colour = texture(pictures[1][2], eye.yz) + loose * atomicCounterIncrement(hits); }
