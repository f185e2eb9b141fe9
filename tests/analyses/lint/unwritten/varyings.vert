#version 450
layout(location = 0) in vec4 place;
layout(location = 0) out Shaded { vec3 normal; vec2 uv; } shaded;
layout(location = 2) out float weights[3];
layout(location = 5) out vec2 taps[4];
layout(location = 9) out vec4 forgotten;

void main() { // expect: unwritten-output nothing writes the output `forgotten`
    shaded.normal = place.xyz; // expect: unwritten-output `shaded.uv`
    for (int i = 0; i < 3; i++) weights[i] = place[i];
    for (int i = 0; i < 3; i++) taps[i] = place.xy * float(i); // expect: unwritten-output `taps[3]`
    if (place.w < 0.0) return;
    gl_Position = place; // expect: unwritten-output `gl_Position`
}
