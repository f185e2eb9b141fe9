#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(push_constant) uniform Settings { float level; };
layout(binding = 0) uniform sampler2D paint;
layout(input_attachment_index = 0, binding = 1) uniform subpassInput below;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in float material;
layout(location = 2) in Face { flat float id; float depth; } face;
layout(location = 0) out float colour;
#define KEEP(x) colour = float(x) + 1.0

void clip(float x) { if (x < 0.0) discard; }

void main() {
    KEEP(uv.x); // expect: none
    KEEP(gl_FragCoord.z); // expect: none
    KEEP(material + face.id); // expect: quad
    KEEP(face.depth); // expect: none
    KEEP(gl_FrontFacing); // expect: quad
    KEEP(texture(paint, vec2(level)).x); // expect: dispatch
    KEEP(subpassLoad(below).x); // expect: none
    KEEP(helperInvocationEXT()); // expect: none
    if (uv.x > 0.5) demote;
    clip(level);
    if (level > 2.0)
        KEEP(level); // expect: dispatch in dispatch
    if (material > 0.5) discard;
    if (level > 3.0)
        KEEP(level); // expect: dispatch in quad
    if (uv.x > 0.5) clip(level);
    KEEP(level); // expect: dispatch in none
}
