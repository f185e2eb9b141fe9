#version 450
layout(local_size_x = 32) in;
layout(push_constant) uniform P { int n; uint mode; float gain; } p;
layout(std430, binding = 0) readonly buffer In { float given[]; };
layout(std430, binding = 1) writeonly buffer Out { float result[]; };

struct Hit { bool ok; float t; };
struct Fog { vec3 hue; float density; };
Fog fog;
float late, early, sometimes, flagged, total, table[4];
bool hasFlagged;

bool root(float x, out float t) {
    if (x < 0.0) return false;
    t = sqrt(x);
    return true;
}
void rootAndFlag(float x, out bool ok, out float t) {
    ok = x >= 0.0;
    if (ok) t = sqrt(x);
}
Hit trace(float x) {
    Hit hit;
    hit.ok = x * p.gain > 1.0;
    if (hit.ok) hit.t = x;
    return hit;
}
Hit traceOrLeave(float x) {
    Hit hit;
    hit.ok = false;
    if (x < 0.0) return hit;
    hit.ok = true;
    hit.t = x;
    return hit;
}
Hit traceCarelessly(float x) {
    Hit hit;
    hit.ok = x > 1.0;
    if (hit.ok) hit.t = x;
    return hit; // expect: maybe-unwritten-read `hit.t`
}
bool inside(float x) { return fract(x * 3.0) < 0.5; }
float pick(bool has, float x) { if (has) return x * 2.0; return 0.0; }
void half_(out vec2 v) { v.x = given[0]; }
void forget(float x, out float never) { result[0] = x; }
void add(float x, out float sum) { sum += x; } // expect: unwritten-read `sum`
void setIf(bool set, inout float x) { if (set) x = given[0]; }
void passOn(float x, out float t) { root(abs(x), t); }
void doSetLate() { late = given[0]; }
float readLate() { return late * 2.0; } // expect: unwritten-read `late`
float readEarly() { return early * 2.0; }
void doSetSometimes() { if (p.n > 0) sometimes = given[0]; }
void doSetFlagged() { hasFlagged = p.n > 0; if (hasFlagged) flagged = given[0]; }
void count(float x) { total += x; } // expect: unwritten-read `total`
void put(int i) { table[i] = given[i]; }

void resultTested() {
    float t;
    if (root(given[0], t)) result[1] = t;
}
void resultIgnored() {
    float t;
    root(given[1], t);
    result[2] = t + 1.0; // expect: maybe-unwritten-read `t`
}
void oldValueLost() {
    float t = given[3];
    root(given[2], t);
    result[3] = t * 2.0; // expect: maybe-unwritten-read `t`
}
void cannotFail() {
    float t, u;
    root(4.0, t);
    passOn(given[0], u);
    result[4] = t + u;
}
void flagTested() {
    bool ok;
    float t;
    rootAndFlag(given[0], ok, t);
    if (!ok) return;
    result[5] = t;
}
void memberTested() {
    Hit one = trace(given[0]), other = traceOrLeave(given[1]);
    if (one.ok) result[6] = one.t;
    if (other.ok) result[7] = other.t;
}
void memberNotTested() {
    result[8] = traceCarelessly(given[0]).t;
}
void sameCallTwice() {
    float x;
    if (inside(given[0])) x = given[1];
    if (inside(given[0])) result[9] = x;
}
void calleeTests() {
    float x, y;
    if (p.n > 0) x = given[1];
    result[10] = pick(p.n > 0, x) + pick(false, y);
}
void partOfArgument() {
    vec2 v;
    half_(v);
    result[11] = v.x;
    result[12] = v.y; // expect: unwritten-read `v.y`
}
void neverSet() {
    float x, sum;
    forget(1.0, x);
    add(given[0], sum);
    result[13] = x * sum; // expect: unwritten-read `x`
}
void setInPlace() {
    float x, y;
    setIf(true, x);
    setIf(p.n > 0, y);
    result[14] = x;
    result[15] = y; // expect: maybe-unwritten-read `y`
}
void globals() {
    result[16] = readLate();
    doSetLate();
    early = given[0];
    result[17] = readLate() + readEarly();
    doSetSometimes();
    if (p.n > 1) result[18] = sometimes;
    result[19] = sometimes; // expect: maybe-unwritten-read `sometimes`
    doSetFlagged();
    if (hasFlagged) result[20] = flagged;
    for (int i = 0; i < 4; i++) { count(given[i]); put(i); }
    result[21] = total + table[p.n & 3];
    fog.density = given[0];
    result[22] = fog.density;
    result[23] = fog.hue.y; // expect: unwritten-read `fog.hue.y`
}

void main() {
    resultTested();
    resultIgnored();
    oldValueLost();
    cannotFail();
    flagTested();
    memberTested();
    memberNotTested();
    sameCallTwice();
    calleeTests();
    partOfArgument();
    neverSet();
    setInPlace();
    globals();
}
