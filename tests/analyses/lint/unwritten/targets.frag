#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(push_constant) uniform P { int mode; } p;
layout(binding = 0) uniform sampler2D map;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 inBothArms;
layout(location = 1) out vec4 orDiscarded;
layout(location = 2) out vec4 orDemoted;
layout(location = 3) out vec4 inOneArm;
layout(location = 4) out vec4 noAlpha;
layout(location = 5) out vec4 alphaLater;
layout(location = 6) out vec4 byHelper;
layout(location = 7) out vec4 addedTo;
layout(location = 8) out vec4 bySwitch;
layout(location = 9) out vec2 orKilled;

void leave() { discard; }
void shade(out vec4 colour) { colour.rgb = vec3(uv, 0.0); }
void tint(out vec4 colour) { if (uv.y > 0.0) colour = vec4(uv, uv); }

void main() {
    vec4 texel = texture(map, uv);
    if (texel.a > 0.5) inBothArms = texel; else inBothArms = vec4(0.0);
    if (texel.r > 0.5) orDiscarded = texel;
    if (texel.r <= 0.5) discard;
    if (texel.g > 0.5) orDemoted = texel; else demote;
    if (uv.x < 9.0) orKilled = uv; else leave();
    if (texel.b * uv.x > 0.5) inOneArm = texel; // expect: unwritten-output `inOneArm`
    noAlpha.rgb = texel.rgb; // expect: unwritten-output nothing writes the output `noAlpha.w`
    shade(alphaLater);
    alphaLater.a = 1.0;
    tint(byHelper); // expect: unwritten-output `byHelper`
    addedTo += texel; // expect: unwritten-read `addedTo`
    switch (p.mode & 1) {
    case 0: bySwitch = texel; break;
    case 1: bySwitch = -texel; break;
    }
    if (p.mode > 7) gl_FragDepth = uv.x; // expect: unwritten-output `gl_FragDepth`
}
