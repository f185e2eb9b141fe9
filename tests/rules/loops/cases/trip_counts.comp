// Counts that are large, that come from elsewhere in the shader, or that are only bounded.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int src[16]; int total; } d;
layout(binding = 1) uniform Params { uint first; int count; } p;
layout(constant_id = 0) const int TAPS = 4;

int rounds = 6;
int changed = 6;

void large() {
    for (int i = 0; i < 1000000000; i++) d.total++; // expect: trip-count 1000000000
    for (uint i = 1u; i != 0u; i++) d.total++; // expect: trip-count 4294967295
    for (uint i = 0u; i != 10u; i += 3u) d.total++; // expect: trip-count 2863311534
    for (int i = 0; i >= 0; i += 2) d.total++; // expect: trip-count 1073741824
    for (int64_t i = -4l; i < 1l << 62; i += 2l) d.total++; // expect: trip-count 2305843009213693954
    for (uint64_t i = ~0ul; i > 1ul << 63; i -= 1ul << 20) d.total++; // expect: trip-count 8796093022208
    for (int i = 0, j = 2000000000; i < j; i++, j--) d.total++; // expect: trip-count 1000000000
    for (int i = 0; 2 * i + 1 < 1000000000; i++) d.total++; // expect: trip-count 500000000
    for (float x = 0.0; x < 1000000.0; x += 0.25) d.total++; // expect: trip-count 4000000
}

void endless() {
    for (uint i = 0u; i != 7u; i += 2u) d.total++; // expect: no bound
    for (uint i = 0u; i <= 0xFFFFFFFFu; i++) d.total++; // expect: no bound
    for (float x = 16777210.0; x < 16777230.0; x += 1.0) d.total++; // expect: no bound
}

void simulated() {
    for (int i = 0; i * i < 50; i++) d.total++; // expect: trip-count 8
    for (int i = 0; i * i < 4000000; i++) d.total++; // expect: no bound
    for (int a = 1, b = 1; b < 100; b += a, a = b - a) d.total++; // expect: trip-count 10
    for (int i = 0; float(i) < 2.5; i++) d.total++; // expect: trip-count 3
    for (int i = 0; i < 3 || i == 3; i++) d.total++; // expect: trip-count 4
    for (float x = 0.0; x < 1.0; x += 0.1) d.total++; // expect: at-most 11
    for (float x = 0.0; x < 0.95; x += 0.1) d.total++; // expect: trip-count 10
    for (float x = 64.0; x >= 1.0; x /= 2.0) d.total++; // expect: trip-count 7
    for (float x = 0.0; x < 4.0; x = fma(0.5, 1.0, x * 2.0)) d.total++; // expect: trip-count 4
    for (int s = -512; s < 0; s = sign(s) * (abs(s) >> 1)) d.total++; // expect: trip-count 10
    int k = 0;
    bool done = false;
    while (!done) { // expect: trip-count 5
        d.total++;
        if (k == 4) done = true;
        k++;
    }
}

void continued() {
    int i = 0;
    for (; i < 10; i += 4) d.total++; // expect: trip-count 3
    for (; i < 15; i++) d.total++; // expect: trip-count 3
    for (int j = 2 * i; j > 20; j -= 5) d.total++; // expect: trip-count 2
    int k = 0;
    for (; k < 10; k++) if (d.src[k] > 0) break; // expect: at-most 10
    for (; k < 15; k++) d.total++; // expect: at-most 15
}

void bounded() {
    int n = d.src[0];
    for (int i = 0; i < n; i++) d.total++; // expect: no bound
    for (int i = 0; i < TAPS; i++) d.total++; // expect: no bound
    for (int i = 0; i < (n & 7); i++) d.total++; // expect: at-most 7
    for (int i = 0; i < clamp(n, 2, 12); i++) d.total++; // expect: at-most 12
    for (int i = 0; i < n && i < 9; i++) d.total++; // expect: at-most 9
    for (int i = 0; i < 9 && d.src[i] > 0; i++) d.total++; // expect: at-most 9
    for (int i = 0; i < 9 || d.src[i & 15] > 0; i++) d.total++; // expect: no bound
    for (uint i = uint(n); i < 256u; i += 32u) d.total++; // expect: at-most 8
    for (uint i = uint(n); i > 0u; i >>= 1) d.total++; // expect: at-most 32
    for (int i = n; i != 0; i >>= 1) d.total++; // expect: no bound
    for (int i = n; i < min(n + 8, p.count); i++) d.total++; // expect: at-most 8
    // Near the top of its type, the bound wraps around.
    for (int i = n; i < n + 4; i++) d.total++; // expect: at-most 4
    for (uint i = p.first; i != p.first + 4u; i++) d.total++; // expect: trip-count 4
    int tile = n & 255;
    for (int i = tile * 4; i < (tile + 1) * 4; i++) d.total++; // expect: trip-count 4
    for (int a = 0; a < 4; a++) { // expect: trip-count 4
        for (int b = 0; b <= a; b++) d.total++; // expect: at-most 4
        for (int b = a; b < a + 2; b++) { // expect: trip-count 2
            for (int c = b - 1; c <= b + 1; c++) d.total++; // expect: trip-count 3
        }
    }
}

void exits() {
    for (int i = 0; i < 4; i++) { // expect: trip-count 4
        if (d.src[i] > 0) { if (i > 10) break; }
        if (i > 5) { if (d.src[i] > 0) return; }
    }
    for (int i = 0; i < 4; i++) { // expect: trip-count 4
        if (i == 3 && d.src[i] > 0) break;
    }
    for (int i = 0; i < 8; i++) { // expect: at-most 8
        if (d.src[i] > 0) continue;
        if (i == 3) break;
    }
    int k = 0;
    for (;;) { // expect: trip-count 6
        d.total++;
        if (k >= 5) break;
        k++;
    }
    for (;;) { // expect: trip-count 1
        if (d.src[0] > 0) d.total++;
        for (int i = 0; i < d.src[1]; i++) d.total++; // expect: no bound
        break;
    }
    for (int i = 0; i < d.src[0]; i++) { // expect: at-most 1
        d.total++;
        break;
    }
    while (false) d.total++; // expect: trip-count 0
}

void parts() {
    for (ivec2 v = ivec2(0, d.src[0]); v.x < 6; v += ivec2(2, 1)) d.total += v.y; // expect: trip-count 3
    struct Walk { float t; int left; } walk;
    walk.t = 0.0;
    for (walk.left = 5; walk.left > 0; walk.left--) d.total++; // expect: trip-count 5
    for (mediump int i = 0; i < 100; i++) d.total++; // expect: trip-count 100
    for (mediump int i = 0; i < 40000; i++) d.total++; // expect: no bound
    for (mediump float x = 0.0; x < 4.0; x += 0.5) d.total++; // expect: trip-count 8
    for (mediump float x = 2040.0; x < 2060.0; x += 1.0) d.total++; // expect: no bound
}

void same(int n) { for (int i = 0; i < n; i++) d.total++; } // expect: trip-count 3
void differing(int n) { for (int i = 0; i < n; i++) d.total++; } // expect: at-most 5
void open(int n) { for (int i = 0; i < n; i++) d.total++; } // expect: no bound
void by(const float step) { for (float x = 0.0; x < 2.0; x += step) d.total++; } // expect: trip-count 4
void relay(int n) { same(n); }

void globals() {
    for (int i = 0; i < rounds; i++) d.total++; // expect: trip-count 6
    for (int i = 0; i < changed; i++) d.total++; // expect: no bound
    changed = d.src[0];
}

void switches() {
    for (int i = 0; i < 9; i++) { // expect: trip-count 9
        switch (i) { case 9: case -1: return; case 2: d.total++; }
        switch (i) { case 12: if (d.src[0] > 0) return; }
    }
    for (int i = 0; i < 9; i++) { // expect: at-most 9
        switch (i) { case 2: d.total++; case 12: if (d.src[0] > 0) return; }
    }
    for (int i = 0; i < 9; i++) { // expect: at-most 9
        if (d.src[i] > 0) switch (i) { case 3: return; }
    }
    for (int i = 0; i < 9; i++) { // expect: at-most 9
        switch (d.src[i]) { case 3: return; }
    }
    if (d.src[0] > 0) for (int i = 0; ; i--) { // expect: trip-count 4
        switch (i) { case -7: d.total++; return; case -3: return; default: d.total++; }
    }
    if (d.src[1] > 0) for (int i = 0; ; i++) { // expect: trip-count 3
        switch (i % 4) { case 0: case 1: case 3: d.total++; break; default: return; }
    }
}

int ticks;
void tick() { ticks++; }
void maybe_tick() { if (d.src[0] > 0) ticks++; }
void advance(inout int i) { i = 2 + i; }
void twice(inout int i) { i *= 2; }
void undone(inout int i) { i++; if (d.src[0] > 0) i--; }
void crossed(inout int i, inout int j) { i = j + 1; }

void stepped_by_calls() {
    for (ticks = 0; ticks < 5000; tick()) d.total++; // expect: trip-count 5000
    for (ticks = 0; ticks < 6; tick()) tick(); // expect: trip-count 3
    for (ticks = 0; ticks < 6; maybe_tick()) d.total++; // expect: no bound
    for (ticks = 0; ticks < 6; tick()) maybe_tick(); // expect: no bound
    for (ticks = 0; ticks < 6; tick()) if (d.src[0] > 0) ticks = 0; // expect: no bound
    for (int i = 0; i < 7; advance(i)) d.total++; // expect: trip-count 4
    for (int i = 1; i < 9; twice(i)) d.total++; // expect: trip-count 4
    for (int i = 0; i < 7; undone(i)) d.total++; // expect: no bound
    for (int i = 0, j = 0; i < 7; crossed(i, j)) d.total++; // expect: no bound
    for (int i = 0; i < 7; ) if (d.src[0] > 0) advance(i); // expect: no bound
    int k = 0;
    do advance(k); while (k < 5000); // expect: trip-count 2500
}

void stepped_by_inner_loops() {
    for (int k = 0; k < 20; k++) { // expect: trip-count 3
        for (int j = 0; j < 3; j++) k += 2; // expect: trip-count 3
    }
    for (int k = 0; k < 20; ) { // expect: trip-count 7
        int j = 0;
        do k++; while (++j < 3); // expect: trip-count 3
    }
    for (int k = 0; k < 20; ) { // expect: no bound
        for (int j = 0; j < 3 && d.src[j] > 0; j++) k++; // expect: at-most 3
    }
    for (int k = 0; k < 20; ) { // expect: no bound
        if (d.src[0] > 0) for (int j = 0; j < 3; j++) k++; // expect: trip-count 3
    }
    // The test sees every value of the inner counter, and not just the last.
    if (d.src[2] > 0) for (int k = 0; k < 20; ) { // expect: no bound
        for (int j = 0; j < 3; j++) if (++k == 5) return; // expect: at-most 3
    }
}

// The float is of low precision, which must not be held against the integer.
void mixed_precision() {
    mediump float x = 0.0;
    for (int k = 1; k * k < 40000; k++) { // expect: at-most 199
        x += 0.1;
        if (x * x > 90000.0 && d.src[0] > 0) break;
    }
}

void main() {
    mixed_precision();
    switches(); stepped_by_calls(); stepped_by_inner_loops();
    large(); simulated(); continued(); bounded(); exits(); parts(); globals(); globals();
    same(3); relay(3); differing(2); differing(5); open(3); open(d.src[0]); by(0.5);
    endless();
}
