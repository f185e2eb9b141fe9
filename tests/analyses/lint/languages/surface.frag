#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(location = 0) in vec2 uv;
layout(location = 1) flat in uint material;
layout(location = 0) out vec4 colour;
layout(binding = 0) uniform texture2D images[8];
layout(binding = 8) uniform sampler filtering;
struct Pair { vec2 both; float one; };
void main() {
    vec4 sum = vec4(0.0, 0.0, 0.0, 1.0);
    sum.xy = uv;
    if (uv.x > 0.5)
        sum += texture(sampler2D(images[0], filtering), uv);  // expect: divergent-derivative
    sum += texture(sampler2D(images[material], filtering), uv);  // expect: missing-nonuniform
    sum += texture(sampler2D(images[nonuniformEXT(material)], filtering), 2.0 * uv);
    if (uv.y > 0.25)
        sum.x += dFdx(uv.x);  // expect: divergent-derivative
    sum.y += dFdx(uv.y);
    Pair pair = Pair(vec2(0.0), 0.0);
    pair.both = uv;
    pair.one = uv.x;
    sum.xy += pair.both * pair.one;
    float fade;
    if (uv.y > 0.5)
        fade = uv.x;
    colour = sum * fade;  // expect: maybe-unwritten-read `fade`
}
