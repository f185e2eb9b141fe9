#version 450
layout(local_size_x = 32) in;
layout(push_constant) uniform P { int n; uint mode; float gain; } p;
layout(std430, binding = 0) readonly buffer In { float given[]; };
layout(std430, binding = 1) writeonly buffer Out { float result[]; };

layout(constant_id = 0) const int TAPS = 5;

void mayNotRun() {
    float x;
    for (int i = 0; i < p.n; i++) x = given[i];
    result[0] = x; // expect: maybe-unwritten-read `x`
}
void surelyRuns() {
    float x, y, z, w;
    for (int i = 0; i < 100; i++) x = given[i];
    for (int i = 0; i < max(p.n, 1); i++) y = given[i];
    int i = 0;
    do z = given[i]; while (++i < p.n);
    for (int i = 0; i < TAPS; i++) w = given[i];
    result[1] = x + y + z + w;
}
void sameBound() {
    float x;
    if (p.n > 0) x = given[0];
    for (int i = 0; i < p.n; i++) result[i] = x;
}
void found() {
    float x;
    bool has = false;
    for (int i = 0; i < p.n; i++) if (given[i] > 0.0) { x = given[i]; has = true; }
    if (has) result[2] = x;
}
void foundAndLeft() {
    float x;
    int at = -1;
    for (int i = 0; i < 200; i++) if (given[i] > 0.0) { x = given[i]; at = i; break; }
    if (at >= 0) result[3] = x;
}
void counterTells() {
    float x;
    int i = 0;
    for (; i < p.n; i++) if (given[i] > 0.0) { x = given[i]; break; }
    if (i < p.n) result[4] = x;
}
void notFound() {
    float x;
    for (int i = 0; i < 200; i++) if (given[i] > 0.0) { x = given[i + 1]; break; }
    result[5] = x; // expect: maybe-unwritten-read
}
void nearest() {
    int best;
    float least = 100.0;
    for (int i = 0; i < 16; i++) {
        float d = abs(given[i] - p.gain);
        if (d < least) { least = d; best = i; }
    }
    result[6] = given[best]; // expect: maybe-unwritten-read `best`
}
void firstIsNearest() {
    int best;
    float least;
    for (int i = 0; i < 16; i++) {
        float d = given[i];
        if (i == 0 || d < least) { least = d; best = i; }
    }
    result[7] = given[best];
}
void onOneRound() {
    float x, y;
    for (int i = 0; i < 100; i++) if (i == 41) x = given[i];
    if (p.n < 1) return;
    for (int i = 0; i < p.n; i++) if (i == p.n - 1) y = given[i];
    result[8] = x + y;
}
void previous() {
    float last, before;
    bool first = true;
    for (int i = 0; i < p.n; i++) {
        if (i > 0) result[i] = last;
        if (!first) result[i + 64] = before;
        last = before = given[i];
        first = false;
    }
}
void previousTooSoon() {
    float last;
    for (int i = 0; i < p.n; i++) {
        if (given[i] > 0.0) result[i] = last; // expect: maybe-unwritten-read
        last = given[i];
    }
}
void sums() {
    vec2 sum;
    for (int row = 0; row < p.n; row++)
        for (int column = 0; column < p.n; column++)
            sum += given[row * 8 + column]; // expect: unwritten-read on the loop's first iteration
    result[9] = sum.x;
}
void greatest() {
    float most;
    for (int i = 0; i < 8; i++) if (given[i] > most) most = given[i]; // expect: unwritten-read
    result[10] = most;
}
void endless() {
    float x;
    int i = 0;
    while (true) { if (given[i] > 0.0) { x = given[i]; break; } i++; }
    result[11] = x;
}
void skipped() {
    float x;
    for (int i = 0; i < 4; i++) { if (given[i] < 0.0) continue; x = given[i]; }
    result[12] = x; // expect: maybe-unwritten-read
}
void afterOtherLoops() {
    float x, t = 0.0;
    for (int i = 0; i < 64; i++) { t += given[i] * t + 1.0; if (t > 20.0) break; }
    if (t < 20.0) x = given[0];
    result[13] = x; // expect: maybe-unwritten-read
}
void filled() {
    float a[8], big[100], sized[TAPS];
    vec2 grid[3][3];
    for (int i = 0; i < 8; i++) a[i] = given[i];
    for (int i = 0; i < 100; i++) big[i] = given[i];
    for (int i = 0; i < TAPS; i++) sized[i] = given[i];
    for (int i = 0; i < 3; i++) for (int j = 0; j < 3; j++) grid[i][j] = vec2(given[i + j]);
    for (int i = 0; i < 8; i++) result[i] = a[i] + big[i * 9] + sized[1] + grid[i % 3][2].y;
}
void filledAsFarAsRead() {
    float a[8];
    int n = min(p.n, 8);
    for (int i = 0; i < n; i++) a[i] = given[i];
    for (int i = 0; i < n; i++) result[i] = a[n - 1 - i];
}
void stack() {
    float a[8];
    int top = 0;
    for (int i = 0; i < 8; i++) if (given[i] > 0.0) a[top++] = given[i];
    while (top > 0) { top--; result[top] = a[top]; }
}
void prefixSums() {
    float a[8];
    a[0] = given[0];
    for (int i = 1; i < 8; i++) a[i] = a[i - 1] + given[i];
    result[14] = a[p.n & 7];
}
void prefixSumsWithNoStart() {
    float a[8];
    for (int i = 1; i < 8; i++) a[i] = a[i - 1] + given[i]; // expect: unwritten-read
    result[15] = a[7];
}
void lastForgotten() {
    float a[4];
    for (int i = 0; i < 3; i++) a[i] = given[i];
    result[16] = a[3]; // expect: unwritten-read `a[3]`
}
void oneShort() {
    float a[5], sum = 0.0;
    for (int i = 0; i < 4; i++) a[i] = given[i];
    for (int i = 0; i < 5; i++) sum += a[i]; // expect: maybe-unwritten-read `a[i]`
    result[17] = sum;
}
void notCleared() {
    float sums[4];
    for (int k = 0; k < p.n; k++)
        for (int i = 0; i < 4; i++) sums[i] += given[k * 4 + i]; // expect: unwritten-read
    for (int i = 0; i < 4; i++) result[i] = sums[i];
}
struct Light { float power; float range; };
void memberForgotten() {
    Light lights[40];
    for (int i = 0; i < 40; i++) lights[i].power = given[i];
    result[18] = lights[p.n].power;
    result[19] = lights[p.n].range; // expect: unwritten-read
}

void main() {
    mayNotRun();
    surelyRuns();
    sameBound();
    found();
    foundAndLeft();
    counterTells();
    notFound();
    nearest();
    firstIsNearest();
    onOneRound();
    previous();
    previousTooSoon();
    sums();
    greatest();
    endless();
    skipped();
    afterOtherLoops();
    filled();
    filledAsFarAsRead();
    stack();
    prefixSums();
    prefixSumsWithNoStart();
    lastForgotten();
    oneShort();
    notCleared();
    memberForgotten();
}
