#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(location = 0) in vec2 at;
layout(location = 0) out vec4 colour;
layout(std430, binding = 0) buffer Data { int n; int src[16]; int dst[16]; } d;
layout(std430, binding = 1) restrict volatile buffer Port { int lane; } port;
layout(push_constant) uniform Settings { int scale; int size; } s;

void bump() { d.dst[1]++; }

int count_to(int limit) {
    int total = 0;
    for (int i = 0; i < limit; i++) total += i; // says: bound comes from `limit`, which the caller sets
    return total;
}

void main() {
    int sum = 0;
    for (int i = 0; i < s.size; i++) { // says: its bound comes from a uniform, `s.size` at line 19
        int first = d.dst[0]; // says: not hoisted out of the loop at line 19: the store to `d.dst[i]` at line 22 may alias it
        sum += first * 3; // says: depends on the load of `d.dst[0]` at line 20, and the store to `d.dst[i]` at line 22
        d.dst[i] = sum;
        sum += s.scale * s.scale + 1; // says: the addition is invariant, and can be hoisted out of the loop at line 19
        sum += 100 / s.scale; // says: the division is not hoisted out of the loop at line 19: it is undefined for some
        sum += int(dFdx(at.x)); // says: needs the neighbours in its quad
        sum += subgroupAdd(1); // says: depends on which invocations are active
        sum += port.lane; // says: others may write at any time
        int twice = 2 * i + 1; // says: `twice` is an induction variable of the loop at line 19, computed from `i`
        sum += d.src[twice]; // says: it depends on `i`, which counts with the loop
    }
    for (int i = 0; i < 4; i++) {
        sum += d.dst[1]; // says: the call of `bump` at line 33 may write it
        bump();
        if (sum > d.n) break; // says: the loop at line 31 has no exact trip count (at most 4)
    }
    for (int i = d.n; i < 9; i++) sum++; // says: its counter's start comes from a buffer, `d.n`
    for (int i = 0; i < 9; i += s.scale) sum++; // says: its counter's step comes from a uniform
    for (int x = 2; x < 99; x = x * x - 1) sum++; // says: a trip count of 4
    for (int i = 0; i < count_to(sum); i++) sum--; // says: the call of `count_to` at line 39
    d.src[1] = d.src[1]; // says: only writes back what the load of `d.src[1]` at line 40 read
    if (false) {
        sum = 5; // says: never runs
    }
    // says: the module has no code at this line
    colour = vec4(sum);
    if (sum == 7) for (uint i = 9u; i >= 0u; i--) d.n++; // says: this loop never ends
}
