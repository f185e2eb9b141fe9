#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int n; float data[]; };
struct Pair { float used; float unused; };
struct Slot { float weight; float pad0; };
layout(std430, binding = 1) buffer Kept { Slot slot; Pair pair; } kept;
shared float tile[8];
shared float filled[8];
float forgotten;
float set_by_callee;

float twice(float x) { return x * 2.0; }
void fill(inout float x) { x = 1.0; }
void grow(inout float x) { x += 1.0; }
void set() { set_by_callee = data[0]; }
Pair half_made() { Pair pair; pair.used = data[1]; return pair; }

void main() {
    float a;
    data[0] = a + 1.0; // expect: unwritten-read `a` is read, but nothing ever writes it
    data[1] = a;
    float b;
    data[2] = twice(b); // expect: unwritten-read `b` is read
    float c;
    data[3] = c; // expect: unwritten-read `c` is read before anything has written it
    c = data[4];
    data[5] = c;

    float sum;
    for (int i = 0; i < n; i++) {
        sum += data[i]; // expect: unwritten-read on the loop's first iteration
    }
    float previous;
    for (int i = 0; i < n; i++) {
        if (i > 0) data[i] = previous;
        previous = data[i + 8];
    }
    float maybe;
    if (n > 2) maybe = data[6];
    if (n > 3) data[7] = maybe + sum;

    vec3 v;
    v.xy = vec2(data[8]);
    data[9] = v.x + v.y;
    data[10] = length(v); // expect: unwritten-read a part of `v` is read
    vec2 w;
    w.x = data[11];
    data[12] = w.y * w.x; // expect: unwritten-read `w.y` is read

    float filled_later, grown;
    fill(filled_later);
    grow(grown); // expect: unwritten-read `grown` is read
    set();
    data[13] = filled_later + grown + set_by_callee + half_made().used;

    Slot slot;
    slot.weight = data[0];
    kept.slot = slot;
    Pair pair;
    pair.unused = data[0];
    kept.pair = pair; // expect: unwritten-read `pair.used`

    float array[4];
    data[14] = array[n]; // expect: unwritten-read `array[n]` is read, but nothing ever writes it
    data[15] = forgotten; // expect: unwritten-read `forgotten`
    data[16] = tile[n]; // expect: unwritten-read `tile[n]`
    data[17] = filled[n];
    barrier();
    filled[n] = data[18];
    barrier();
    data[19] = filled[n + 1];
}
