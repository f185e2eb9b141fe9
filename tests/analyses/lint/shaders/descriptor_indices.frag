#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_KHR_shader_subgroup_ballot : require
layout(push_constant) uniform Settings { uint first, count; };
layout(binding = 0) uniform sampler2D paints[];
layout(binding = 1) uniform texture2D images[8];
layout(binding = 2) uniform sampler smoothly;
layout(binding = 3) buffer Bins { uint total; uint items[]; } bins[4];
layout(binding = 4, r32ui) uniform uimage2D counters[4];
layout(location = 0) in vec2 uv;
layout(location = 1) flat in uint id;
layout(location = 0) out vec4 colour;

vec4 look(sampler2D paint) { return textureLod(paint, uv, 0.0); }
vec4 pick(uint index) { return textureLod(paints[index], uv, 0.0); } // expect: missing-nonuniform

void main() {
    colour = texture(paints[first], uv) + texture(paints[nonuniformEXT(id) + 1u], uv);
    colour += texture(nonuniformEXT(sampler2D(images[id], smoothly)), uv);
    colour += texture(paints[subgroupBroadcastFirst(id)], uv);
    bins[first].items[id] = bins[nonuniformEXT(id)].total;
    nonuniformEXT uint marked = id;
    colour += texture(paints[marked], uv);
    if (uv.x > 0.5)
        for (uint i = 0u; i < count; i++) colour += textureLod(paints[i], uv, 0.0);
    for (;;) {
        if (id == subgroupBroadcastFirst(id)) {
            colour += textureLod(paints[id], uv, 0.0);
            break;
        }
    }

    uint lost = nonuniformEXT(id);
    colour += texture(paints[lost], uv); // expect: missing-nonuniform
    colour += texture(sampler2D(images[id], smoothly), uv); // expect: missing-nonuniform
    colour += texture(paints[uv.x > 0.5 ? 1 : 2], uv); // expect: missing-nonuniform
    colour += look(paints[id]); // expect: missing-nonuniform
    colour += pick(first) + pick(id);
    atomicAdd(bins[id].total, 1u); // expect: missing-nonuniform
    colour += float(bins[id].items.length()); // expect: missing-nonuniform
    imageAtomicAdd(counters[id], ivec2(0), 1u); // expect: missing-nonuniform
    uint level = 0u;
    while (float(level) < uv.y) level++;
    colour += texture(paints[level], uv); // expect: missing-nonuniform
}
