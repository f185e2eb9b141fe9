#version 450
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void cut_out() { if (texture(image, uv).a < 0.5) discard; }
vec4 shade() { return texture(image, uv); } // expect: divergent-sample

void main() {
    colour = texture(image, uv);
    cut_out();
    colour += texture(image, uv); // expect: divergent-sample
    colour += shade();
    if (uv.x > 0.0) colour.a = 1.0;
    colour += texture(image, uv); // expect: divergent-sample
}
