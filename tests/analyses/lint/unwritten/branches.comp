#version 450
layout(local_size_x = 32) in;
layout(push_constant) uniform P { int n; uint mode; float gain; } p;
layout(std430, binding = 0) readonly buffer In { float given[]; };
layout(std430, binding = 1) writeonly buffer Out { float result[]; };

layout(constant_id = 0) const bool FOG = true;
layout(constant_id = 1) const bool RAIN = false;
#define ID gl_GlobalInvocationID.x

void sameTestTwice() {
    float x;
    if (given[ID] * p.gain > 0.5) x = given[1];
    if (given[ID] * p.gain > 0.5) result[0] = x;
}
void strongerTest() {
    float x, v = given[ID];
    if (v > 0.5) x = given[1];
    if (v > 0.7) result[1] = x;
}
void weakerTest() {
    float x, v = given[ID];
    if (v > 0.7) x = given[1];
    if (v > 0.5) result[2] = x; // expect: maybe-unwritten-read `x` is read before it is written
}
void oppositeTests() {
    float x, v = given[ID];
    if (v > 0.5) x = given[1];
    if (v <= 0.5) x = given[2];
    result[3] = x;
}
void gapBetweenTests() {
    float x, v = given[ID];
    if (v > 0.0) x = given[1];
    else if (v < 0.0) x = given[2];
    result[4] = x; // expect: maybe-unwritten-read
}
void computedTest() {
    float x;
    vec2 uv = vec2(given[ID], given[ID + 1u]);
    if (length(uv - 0.5) < 0.3) x = given[1];
    result[5] = x; // expect: maybe-unwritten-read
}
void computedGap() {
    float x, d = sin(given[ID]) * p.gain;
    if (d < 0.25) x = given[1];
    else if (d < 0.5) x = given[2];
    result[6] = x; // expect: maybe-unwritten-read
}
void twoComputedTests() {
    float x;
    vec2 uv = vec2(given[ID], given[ID + 1u]);
    if (length(uv) < 2.0) {
        if (dot(uv, vec2(0.6, 0.8)) > 0.1) x = given[1];
        result[7] = x; // expect: maybe-unwritten-read
    }
}
void flag() {
    float x;
    bool has = false;
    if (p.n > 2) { x = given[1]; has = true; }
    if (has) result[8] = x;
}
void wrongFlag() {
    float x;
    bool has = false;
    if (p.n > 2) x = given[1];
    if (p.n > 1) has = true;
    if (has) result[9] = x; // expect: maybe-unwritten-read when `p.n` is 2
}
void shielded() {
    float x;
    bool has = p.n > 2;
    if (has) x = given[1];
    if (has && x > 0.0) result[10] = 1.0;
    if (!has || x > 0.0) result[11] = 1.0;
    result[12] = has ? x : 0.0;
    result[13] = mix(0.0, x * 2.0, has);
    float early = x * 2.0;
    if (has) result[14] = early;
}
void wronglyShielded() {
    float x;
    bool has = p.n > 2;
    if (has) x = given[1];
    if (has || x > 0.0) result[15] = 1.0; // expect: maybe-unwritten-read
}
void wrongArm() {
    float x;
    bool has = p.n > 2;
    if (has) x = given[1];
    result[16] = has ? 0.0 : x; // expect: maybe-unwritten-read
}
void wholeSwitch() {
    float x;
    switch (p.mode % 3u) {
    case 0u: x = given[0]; break;
    case 1u: result[17] = 0.0;
    case 2u: x = given[2]; break;
    }
    result[18] = x;
}
void clampedSwitch() {
    float x;
    switch (clamp(p.n, 0, 1)) {
    case 0: x = given[0]; break;
    case 1: x = given[2]; break;
    }
    result[19] = x;
}
void sectorSwitch() {
    float x;
    switch (int(fract(given[ID]) * 3.0)) {
    case 0: x = given[0]; break;
    case 1: x = given[1]; break;
    case 2: x = given[2]; break;
    }
    result[20] = x;
}
void saturatedChain() {
    float x, v = clamp(given[ID], 0.0, 1.0);
    if (v < 0.5) x = given[0];
    else if (v <= 1.0) x = given[1];
    result[21] = x;
}
void defaultReturns() {
    float x;
    switch (p.mode) {
    case 0u: x = given[0]; break;
    case 1u: x = given[1]; break;
    default: return;
    }
    result[22] = x;
}
void caseForgets() {
    float x;
    switch (p.mode) {
    case 0u: x = given[0]; break;
    case 1u: break;
    default: x = given[1];
    }
    result[23] = x; // expect: maybe-unwritten-read when `p.mode` is 1
}
void returnsEarly() {
    float x;
    if (p.n > 0) x = given[0];
    if (p.n < 1) return;
    result[24] = x;
}
void specialised() {
    float fog, rain, spray;
    if (FOG) fog = given[0];
    if (RAIN) { rain = given[1]; spray = given[2]; }
    result[25] = fog;
    if (RAIN) result[26] = rain;
    result[27] = spray; // expect: maybe-unwritten-read `spray`
}
void listedSettings() {
    float x, y;
    if (p.mode == 1u) x = given[0];
    if (p.mode == 2u) x = given[1];
    if (p.mode == 3u) x = given[2];
    if (p.mode == 1u) y = given[0];
    else if (p.mode == 2u) y = given[1];
    else if (p.mode == 3u) y = given[2];
    result[34] = x;
    result[35] = y; // expect: maybe-unwritten-read `y`
}
void byInvocation() {
    float x, y;
    if (gl_LocalInvocationID.x < 32u) x = given[0];
    if (gl_LocalInvocationID.x == 0u) y = given[ID];
    result[28] = x;
    result[29] = y; // expect: maybe-unwritten-read `y`
}
void partOfVector() {
    vec3 v;
    v.xy = vec2(given[0], given[1]);
    if (p.n > 0) v.z = given[2];
    vec3 scaled = v * p.gain;
    result[30] = scaled.x + scaled.y;
    result[31] = length(v); // expect: maybe-unwritten-read `v.z`
}
void asIndex() {
    int i;
    if (p.n > 0) i = p.n;
    result[32] = given[i]; // expect: maybe-unwritten-read `i`
}
void neverEnabled() {
    float x;
    bool has = false;
    if (has) result[33] = x;
}

void main() {
    sameTestTwice();
    strongerTest();
    weakerTest();
    oppositeTests();
    gapBetweenTests();
    computedTest();
    computedGap();
    twoComputedTests();
    flag();
    wrongFlag();
    shielded();
    wronglyShielded();
    wrongArm();
    wholeSwitch();
    clampedSwitch();
    sectorSwitch();
    saturatedChain();
    defaultReturns();
    caseForgets();
    returnsEarly();
    specialised();
    listedSettings();
    byInvocation();
    partOfVector();
    asIndex();
    neverEnabled();
}
