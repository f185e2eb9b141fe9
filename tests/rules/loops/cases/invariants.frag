// A comment is about the value that its line stores. It has one word for each loop around the
// line, from the innermost: `hoistable`, `invariant` (but not hoistable) or `varies`.
#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(std430, binding = 0) buffer Data { int src[16]; int dst[16]; int tail[]; } d;
layout(std430, binding = 1) restrict readonly buffer Table { int rows[16]; } table;
layout(std430, binding = 2) buffer Other { int value; } other;
layout(std430, binding = 3) restrict coherent buffer Flag { int value; } flag;
layout(binding = 4) uniform Params { int a; int b; int lut[8]; } p;
layout(binding = 5) uniform sampler2D image;
layout(location = 0) in vec2 uv;
layout(constant_id = 0) const int SCALE = 2;

int counter;
void bump() { counter++; }
int square(int x) { x *= x; return x + p.a; }
int squares(int x, const int y) { return square(x) + square(y); }
int counted(int x) { return x + counter; }
int relayed(int x) { return counted(x); }
int next(inout int x) { return ++x; }

void main() {
    int a = d.src[0], b = d.src[1], n = d.src[2], r;
    float f;
    ivec2 pair = ivec2(a, b);
    int local[4] = int[4](a, b, a, b);
    for (int i = 0; i < n; i++) {
        int product = a * b; // expect: hoistable
        r = product + SCALE; // expect: hoistable
        r = p.a - p.b; // expect: invariant
        r = a + i; // expect: varies
        r = pair.y * 3; // expect: hoistable
        r = pair.x * 3; // expect: varies
        pair.x += r;
        r = a / 3; // expect: hoistable
        r = a / b; // expect: invariant
        r = r + 1; // expect: invariant
        r = p.lut[a] + 1; // expect: invariant
        r = local[b] + 1; // expect: invariant
        f = dFdx(uv.x); // expect: invariant
        f = texture(image, uv).x * 2.0; // expect: invariant
        r = subgroupAdd(a); // expect: varies
        int chosen = a;
        if (a > b) {
            chosen = b * 2; // expect: hoistable
            if (d.src[i & 15] > 0) f += 1.0;
        }
        r = chosen + 1; // expect: invariant
        int moving = a;
        if (i > b) moving = b;
        r = moving + 1; // expect: varies
        int picked = 0;
        switch (a) {
        case 0: picked = 5; break;
        case 1: if (i > 2) break; picked = 6; break;
        }
        r = picked + 1; // expect: varies
        for (int j = 0; j < 3; j++) {
            r = a << 2; // expect: hoistable hoistable
            r = i * 7; // expect: hoistable varies
            r = i + j; // expect: varies varies
            r = b % a; // expect: hoistable invariant
        }
    }
    for (int i = 0; i < 4; i++) {
        r = a / b; // expect: hoistable
        r = d.src[a] + 1; // expect: hoistable
        r = table.rows[a] + 1; // expect: hoistable
        f = textureLod(image, uv, 0.0).x * 2.0; // expect: hoistable
        r = d.dst[0] + 1; // expect: varies
        r = other.value + 1; // expect: varies
        r = flag.value + 1; // expect: varies
        r = counter + 1; // expect: varies
        r = local[b & 3] + 1; // expect: varies
        r = atomicAdd(d.dst[1], 0); // expect: varies
        local[1] = i;
        d.dst[i] = r;
        bump();
        if (b > 0) {
            r = d.tail[0] + 1; // expect: invariant
        }
        if (d.src[i] > 0) break;
        r = b / a; // expect: invariant
    }
    for (int i = 0; i < 4; i++) {
        r = d.src[3] + 1; // expect: varies
        r = p.a + 1; // expect: hoistable
        memoryBarrierBuffer();
    }
    for (int i = 0; i < n; i++) {
        r = squares(a, b) + 1; // expect: invariant
        r = squares(i, b) + 1; // expect: varies
        r = squares(a, i) + 1; // expect: varies
        r = relayed(a) + 1; // expect: varies
        r = next(pair.y) + 1; // expect: varies
        r = subgroupShuffleXor(a, 1u) + 1; // expect: invariant
        r = subgroupShuffleXor(a, uint(i)) + 1; // expect: varies
        bump();
    }
    // All lanes run all iterations of this loop, but not of the next.
    for (int i = 0; i < 4; i++) {
        r = subgroupAdd(a); // expect: invariant
        r = subgroupMax(r * 2); // expect: invariant
        r = subgroupAdd(r + i); // expect: varies
        r = r + 1; // expect: varies
    }
    for (int i = 0; i < 4; i++) {
        if (d.src[i] > a) continue;
        r = subgroupAdd(a); // expect: varies
    }
    // The return comes later in the text, and may be taken first.
    for (int i = 0; i < 4; i++) {
        for (int j = 0; ; j++) {
            if (j == 2) {
                r = a / b; // expect: invariant invariant
                break;
            }
            if (b == 0) return;
        }
    }
    // Too many elements to follow them all: the one that is followed says nothing of the others.
    int given[65], kept[65], copied[65];
    for (int i = 0; i < 4; i++) {
        given[i] = i;
        kept = given;
        kept[0] = 1;
        copied = kept; // expect: varies
    }
}
