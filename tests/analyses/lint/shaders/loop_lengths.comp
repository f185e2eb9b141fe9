#version 450
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int n; int data[]; };
layout(std430, binding = 1) volatile buffer Flag { int ready; };
layout(constant_id = 0) const int TAPS = 0;

void main() {
    int limit = n;
    for (int i = 10; i < 4; i++) data[i] = 1; // expect: loop-never-runs
    for (int i = 0; i > 8; i++) data[i] = 2; // expect: loop-never-runs
    for (int i = 0; i < TAPS; i++) data[i] = 3;
    for (int i = 0; i < limit; i++) data[i] = 4;
    do { data[20] += 5; } while (false);
    while (ready == 0) { }
    while (data[21] > 0) { data[21]--; }
    for (int i = 0; ; i++) { if (data[i] == 0) break; }

    if (limit == 1) {
        for (uint i = 10u; i >= 0u; i--) data[i] = 6; // expect: loop-never-ends never met
    } else if (limit == 2) {
        for (int i = 0; i != 7; i += 2) data[i] = 7; // expect: loop-never-ends never met
    } else if (limit == 3) {
        while (true) data[0] += 8; // expect: loop-never-ends nothing leads out
    } else if (limit == 4) {
        int k = 0;
        while (k < 4) data[k] += 9; // expect: loop-never-ends
    } else if (limit == 5) {
        for (;;) { if (data[1]++ > 9) return; }
    } else {
        for (int i = 0, j = 0; i < limit; j++) data[j] = 10; // expect: loop-never-ends once it goes
    }
}
