#version 450
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_vote : require
layout(push_constant) uniform Settings { int mode; float cutoff; mat4 view; };
layout(binding = 0) uniform sampler2D paint;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int material;
layout(location = 0) out vec4 colour;

void clip(float alpha) { if (alpha < cutoff) discard; }
void fade(float alpha) { if (alpha < cutoff) demote; }

void main() {
    colour = vec4(cutoff);
    if (colour.a < 0.5) colour += texture(paint, uv);
    if (material > 0) colour += texture(paint, uv);
    if (gl_FrontFacing) colour += fwidth(uv.x);
    if (subgroupAny(uv.x > cutoff)) colour += texture(paint, uv);
    if (subgroupQuadBroadcast(uv.x, 0) > cutoff) colour += texture(paint, uv);
    if (uv.x > cutoff) colour += textureLod(paint, uv, 0.0) + textureGather(paint, uv);
    if (fract(vec2(cutoff, uv.x)).x > 0.5) colour += texture(paint, uv);
    fade(uv.y);
    clip(float(mode));
    colour += texture(paint, uv);

    if (uv.x > cutoff) colour.xy += textureQueryLod(paint, uv); // expect: divergent-derivative
    if ((view * vec4(uv, 0.0, 1.0)).w > 0.0) colour += dFdy(uv.x); // expect: divergent-derivative
    for (float x = uv.x; x < 1.0; x += 0.1)
        colour += texture(paint, vec2(x)); // expect: divergent-derivative
    if (mode == 1) {
        colour = texture(paint, uv);
        if (colour.a < 0.5) discard;
        colour += dFdx(uv.x); // expect: divergent-derivative
    } else {
        colour += texture(paint, uv);
        clip(uv.y);
        colour += texture(paint, uv * 2.0); // expect: divergent-derivative
    }
}
