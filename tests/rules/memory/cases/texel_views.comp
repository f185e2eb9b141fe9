// A texel buffer may be a view of a storage buffer, and so may each descriptor of an array.
#version 450
layout(binding = 0) buffer Data { int x[8]; } data;
layout(binding = 1, r32i) uniform iimageBuffer texels;
layout(binding = 2) uniform isamplerBuffer fetched;
layout(binding = 3) buffer Many { int first; int second; } many[2];
layout(binding = 4) restrict buffer Own { int x; } own;

void main() {
    own.x = 1; // expect: dead-write overwritten
    data.x[0] = 1; // expect: live-write
    data.x[0] = imageLoad(texels, 0).x + 1;
    data.x[1] = 1; // expect: live-write
    data.x[1] = texelFetch(fetched, 1).x + 1;
    data.x[2] = 1; // expect: live-write
    data.x[2] = imageAtomicAdd(texels, 2, 1) + 1;
    many[0].second = 1; // expect: live-write
    many[0].second = many[1].first + 1;
    own.x = 2; // expect: live-write
}
