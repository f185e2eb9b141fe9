#version 460
layout(location = 0) in float height;
layout(location = 0) out float kept;
#define KEEP(x) kept = float(x) + 1.0

void main() {
    KEEP(height); // expect: none
    KEEP(gl_InstanceIndex); // expect: none
    KEEP(gl_DrawID + gl_BaseVertex); // expect: dispatch
}
