// `phis` lists the variables that need a phi that is no copy in a loop's header. `copy` names the
// variable whose first value a line stores.
#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { vec4 src[4]; vec4 dst[4]; int n; } d;

void main() {
    vec4 first = d.src[0];
    float second = d.src[1].x;
    vec4 kept = first;
    float swapped = first.x, other = second, scratch, r;
    for (int i = 0; i < d.n; i++) { // expect: phis i other swapped
        scratch = swapped;
        swapped = other;
        other = scratch;
        if (d.src[i & 3].x > 0.0) kept = first;
        r = kept.y; // expect: copy first 1
        r = vec3(second, kept.wz).z; // expect: copy first 2
        r = swapped; // expect: not copy
        r = -second; // expect: not copy
        r = abs(second); // expect: not copy
        r = clamp(second, 0.0, 1.0); // expect: not copy
        r = float(int(second)); // expect: not copy
    }
    float inner = 0.0, same = second;
    for (int row = 0; row < d.n; row++) { // expect: phis inner row
        for (int column = 0; column < d.n; column++) { // expect: phis column inner
            inner += 1.0;
            same = second;
        }
    }
    r = same; // expect: copy second 0
    d.dst[0] = vec4(r, inner, swapped, other);
}
