// A discard keeps what buffers hold, and drops outputs. After a demote, local stores still work.
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) buffer Data { int x[8]; } data;
layout(location = 0) in float given;
layout(location = 0) out vec4 colour;

void perhaps_discard() { if (given > 1.0) discard; }
void perhaps_demote() { if (given > 2.0) demote; }

void main() {
    colour = vec4(1); // expect: dead-write overwritten
    data.x[0] = 1; // expect: live-write
    perhaps_discard();
    data.x[0] = 2; // expect: live-write

    float local = 1.0; // expect: dead-write overwritten
    data.x[1] = 1; // expect: live-write
    perhaps_demote();
    data.x[1] = 2; // expect: live-write
    local = given; // expect: live-write

    data.x[2] = 1; // expect: dead-write overwritten
    data.x[2] = 2; // expect: live-write
    if (given < 0.0) {
        colour = vec4(2); // expect: dead-write never_read
        discard;
    }
    colour = vec4(dFdx(local)); // expect: live-write
}
