#version 450
layout(location = 0) in vec4 given;
layout(location = 0) out vec4 colour;
layout(std430, binding = 0) buffer Data { float data[]; };

const bool FOG = false;

float first(float used, float unused) {
    return used;
}

void both(out float one, out float other) {
    one = given.x;
    other = given.y;
}

void main() {
    float shade = given.x * 2.0; // expect: dead-write `shade` is overwritten before it is read
    shade = first(given.y, given.z);
    float spare = shade + 1.0; // expect: dead-write `spare` is never read
    data[0] = data[0]; // expect: dead-write `data[0]` is assigned the value that it already has

    float one = 0.0; // expect: dead-initializer `one`
    float other = given.w; // expect: dead-write `other` is overwritten
    both(one, other);

    vec4 some;
    some.xyz = given.zyx;
    vec4 none;
    none.xyz = given.zyx; // expect: dead-write a part of `none` is never read

    float side = 0.0; // expect: dead-initializer the initial value of `side` is never read
    float late = 0.0; // expect: dead-initializer `late`
    float odd = 0.25; // expect: dead-write `odd` is overwritten
    float soon = 0.0; // expect: dead-write `soon` is overwritten
    soon = given.y;
    late = given.z;
    if (given.x > 0.0) {
        side = 1.0;
        odd = soon;
    } else {
        side = -1.0;
        odd = -soon;
    }
    shade *= side * odd * late;

    float depth = given.w;
    if (FOG) {
        shade *= depth;
    }
    colour = vec4(shade, one, some.x, 1.0);
}
