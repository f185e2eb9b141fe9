#version 450
layout(constant_id = 0) const int CHOICE = 1;
layout(binding = 0) buffer Results { float results[]; };
layout(binding = 0) buffer SameResults { uint bits[]; };
layout(binding = 1) uniform Settings { int pick; };
layout(binding = 2) uniform sampler2D sampled;
layout(binding = 3) buffer Sized { float sized[]; };
layout(binding = 4, r32ui) uniform uimage2D counters;
layout(set = 1, binding = 0) uniform sampler2D forgotten;
layout(set = 1, binding = 1) uniform Debug { float debug; };

shared float tile[8];
vec4 history[3];

void main() {
    float weights[4] = float[](1.0, 2.0, 3.0, 4.0);
    float fixed_only[4] = weights;
    int two = 2;
    vec4 vector = textureLod(sampled, vec2(0.0), 0.0);
    history[pick] = vector;
    results[pick] = weights[pick] + history[0].x + tile[pick] + vector[pick];
    results[0] = fixed_only[1] + fixed_only[two] + fixed_only[CHOICE] + float(sized.length());
    imageAtomicAdd(counters, ivec2(0), 1u);
    if (false) results[1] = debug;
}
