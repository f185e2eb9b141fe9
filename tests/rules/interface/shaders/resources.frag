#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_ray_query : require
#extension GL_EXT_samplerless_texture_functions : require
layout(constant_id = 3) const int LAYERS = 2;
layout(constant_id = 4) const float GAIN = 0.1;
layout(constant_id = 5) const bool FOG = true;
layout(constant_id = 6) const int BIAS = -7;
struct Light { vec3 direction; float range; vec4 colour; };
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node { Node next; float weight; };
layout(set = 0, binding = 0) uniform Scene {
    layout(row_major) mat2x3 rows;
    mat2x3 columns;
    Light lights[4];
    vec4 tint;
    float never;
    float behind_false;
} scene;
layout(set = 0, binding = 1) buffer Results { uint count; uint stamp; vec4 items[]; };
layout(set = 0, binding = 2) buffer Sized { float head; float tail[]; } sized[3];
layout(set = 1, binding = 0) uniform sampler2D albedo[LAYERS];
layout(set = 1, binding = 1) uniform texture2D bindless[];
layout(set = 1, binding = 2) uniform sampler linear;
layout(set = 1, binding = 3, rgba8) uniform image2D target;
layout(set = 1, binding = 4, r32ui) uniform uimage2D counters;
layout(set = 1, binding = 5) uniform samplerBuffer table;
layout(set = 1, binding = 6, r32f) uniform imageBuffer scratch;
layout(set = 1, binding = 7, input_attachment_index = 0) uniform subpassInput previous;
layout(set = 1, binding = 8) uniform accelerationStructureEXT world;
layout(set = 1, binding = 9) uniform sampler2DShadow measured;
layout(set = 1, binding = 10) uniform samplerCube uncalled[6];
layout(push_constant) uniform Push { Node first; layout(offset = 16) uint index; float spare; } push;
layout(location = 0) out vec4 colour;

vec4 look_up(texture2D image, sampler filtering) { return texture(sampler2D(image, filtering), vec2(0)); }

void main() {
    colour = texture(albedo[1], scene.tint.xz) + look_up(bindless[push.index], linear);
    colour.xyz += scene.rows[1] * scene.lights[push.index].range * push.first.next.weight;
    colour += texelFetch(table, BIAS) + imageLoad(scratch, 0) + subpassLoad(previous) * GAIN;
    imageStore(target, imageSize(target) - textureSize(measured, 0), colour);
    items[atomicAdd(count, imageAtomicAdd(counters, ivec2(0), 1u))] = colour;
    colour.w = sized[1].tail.length();
    rayQueryEXT query;
    if (FOG) rayQueryInitializeEXT(query, world, 0, 255, vec3(0), 0.0, vec3(1), 1.0);
    int mode = 1;
    if (mode == 2) colour += scene.behind_false + texture(uncalled[0], vec3(1));
}
