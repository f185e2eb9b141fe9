#version 450
layout(local_size_x = 1) in;
struct Item { int key; int weight; };
layout(std430, binding = 0) buffer Data { int n; int a[8]; Item items[4]; ivec4 v; int rest[]; };

void main() {
    int h = 0;
    for (int i = 0; i < 8; i++) h += a[i];
    for (int i = 0; i <= 8; i++) h += a[i]; // expect: index-out-of-bounds `a` reaches 8
    for (int i = 0; i < 8; i++) h += a[i + 1]; // expect: index-out-of-bounds reaches 8
    for (int i = 0; i < 8; i++) h += a[i - 1]; // expect: index-out-of-bounds reaches -1
    for (int i = 0; i < 8; i++) h += a[7 - i];
    for (uint i = 8u; i > 0u; i--) h += a[i]; // expect: index-out-of-bounds reaches 8
    for (uint i = 0u; i < 5u; i++) h += a[2 * int(i)]; // expect: index-out-of-bounds reaches 8
    for (int i = 0; i < 8; i += 3) h += a[i + 1];
    for (int i = 0; i < 5; i++) items[i].key = h; // expect: index-out-of-bounds 0 to 3
    for (int i = 0; i < 5; i++) h += v[i]; // expect: index-out-of-bounds `v` reaches 4
    for (int i = 0; i < 100; i++) h += rest[i];

    for (int i = 0; i < 9; i++) { if (i < 8) h += a[i]; }
    for (int i = 0; i < 9; i++) { if (i == n) break; h += a[i]; }
    for (int i = 0; i < 9; i++) { if (i == 8) continue; h += a[i]; }
    for (int i = 0; i < 20; i++) { h++; if (i >= 8) break; h += a[i]; }
    for (int i = 0; i < 9; i++) h += a[i & 7];
    for (int i = 9; i < 9; i++) h += a[i]; // expect: loop-never-runs
    int k = 0;
    do { h += a[k]; } while (++k < 9); // expect: index-out-of-bounds reaches 8

    for (int row = 0; row < 2; row++) {
        for (int column = 0; column < 4; column++) {
            h += a[row * 4 + column];
            h += a[row * 5 + column]; // expect: index-out-of-bounds reaches 8
        }
    }
    n = h;

    // The later return may be taken before the last access is made.
    for (int i = 0; ; i++) {
        for (int j = 0; ; j++) {
            if (j == 2) { n += a[i]; if (i == 8) return; break; }
            if (i == 8 && h > 0) return;
        }
    }
}
