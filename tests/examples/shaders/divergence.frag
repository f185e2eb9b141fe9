#version 450
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform Settings { int count; float limit; };
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int material;
layout(location = 0) out vec4 colour;

vec4 always_called() { return texture(image, uv); }
vec4 sometimes_called() { return texture(image, uv); } // expect: divergent-sample
bool is_left(float x) { if (x < 0.5) return true; return false; }
void write_out(out float result) { result = uv.y; }

void main() {
    vec4 sum = texture(image, uv);
    if (limit > 0.0) sum += texture(image, uv);
    if (material == 1) sum += texture(image, uv);
    if (uv.x > 0.5) {
        sum += texture(image, uv); // expect: divergent-sample
        sum += textureLod(image, uv, 0.0);
        if (limit > 1.0) sum += texture(image, uv); // expect: divergent-sample
        sum += texture(image, uv); // expect: divergent-sample
        sum += sometimes_called();
    }
    sum += always_called();

    for (int i = 0; i < count; i++) {
        sum += texture(image, uv);
        if (uv.x > float(i)) continue;
        sum += texture(image, uv); // expect: divergent-sample
    }
    int steps = 0;
    for (; steps < count; steps++) {
        sum += texture(image, uv); // expect: divergent-sample
        if (sum.a > 4.0) break;
    }
    sum += texture(image, uv);
    if (steps == 2) sum += texture(image, uv); // expect: divergent-sample

    bool flag = false;
    if (uv.y > 0.5) flag = true;
    if (flag) sum += texture(image, uv); // expect: divergent-sample
    flag = limit > 2.0;
    if (flag) sum += texture(image, uv);

    if (is_left(uv.x)) sum += texture(image, uv); // expect: divergent-sample
    float written;
    write_out(written);
    if (written > 0.0) sum += texture(image, uv); // expect: divergent-sample
    float table[4] = float[](0.0, 0.0, 0.0, 0.0);
    table[count] = uv.x;
    if (table[1] > 0.0) sum += texture(image, uv); // expect: divergent-sample

    switch (count) {
    case 0:
        sum += texture(image, uv);
        if (uv.x > 0.1) break;
    case 1:
        sum += texture(image, uv); // expect: divergent-sample
        break;
    default:
        sum += texture(image, uv);
    }
    if (limit > 3.0) return;
    colour = sum + texture(image, uv);
    do {
        if (uv.x > 0.9) return;
    } while (limit > 4.0);
    colour += texture(image, uv); // expect: divergent-sample
}
