#version 450
layout(location = 0) in vec3 normal;
layout(location = 1) in vec3 eye;
layout(location = 2) in vec2 uv;
layout(binding = 0) uniform Material { float gloss; float c; int steps; };
layout(location = 0) out vec4 colour;

float fresnel(float cosine) { return pow(1.0 - cosine, 5.0); } // expect: undefined-math base of `pow`
vec3 direction(vec3 v) { return normalize(v); }

void main() {
    vec3 n = normalize(normal), v = direction(eye);
    float sum = fresnel(max(dot(n, v), 0.0));
    sum += pow(dot(n, v), gloss); // expect: undefined-math negative
    sum += pow(max(dot(n, v), 0.0), gloss) + pow(abs(dot(n, v)), gloss) + pow(uv.x, gloss);
    sum += acos(dot(n, v)); // expect: undefined-math clamp it
    sum += acos(clamp(dot(n, v), -1.0, 1.0)) + acos(dot(n, v) * 0.999);
    float lit = dot(v, n);
    if (lit > 0.0) sum += pow(lit, gloss);

    vec2 xy = uv * 2.0 - 1.0;
    sum += sqrt(1.0 - dot(xy, xy)); // expect: undefined-math `sqrt`
    sum += sqrt(max(1.0 - dot(xy, xy), 0.0)) + sqrt(dot(xy, xy));
    sum += sqrt(gloss * gloss - c); // expect: undefined-math `sqrt`
    sum += sqrt(sin(uv.y)); // expect: undefined-math `sqrt`
    sum += sqrt(sin(uv.y) * 0.5 + 0.5) + sqrt(sin(uv.y * 3.14159));

    sum += log(max(uv.x, 0.0)); // expect: undefined-math `log`
    sum += log(max(uv.x, 1e-6)) + log(uv.x);
    sum += gloss / max(dot(n, v), 0.0); // expect: undefined-math exactly zero
    sum += gloss / (max(dot(n, v), 0.0) + 1e-4) + gloss / c;
    sum += normalize(max(normal, 0.0)).x; // expect: undefined-math zero vector
    sum += normalize(vec3(max(uv, 0.0), 1.0)).x;

    for (int i = 0; i < 4; i++) sum += float(steps / i); // expect: undefined-math divisor is zero
    for (int i = 0; i < 4; i++) sum += float(steps / (i + 1) + i / steps);
    colour = vec4(sum);
}
