// When two indices are known to be one, and when they only look alike.
#version 450
layout(binding = 0) restrict buffer Data { int given; int a[64]; int b[64]; int grid[8][8]; } data;
layout(binding = 1) uniform Fixed { int index; } fixed_;
layout(binding = 2) volatile buffer Moving { int index; } moving;
layout(constant_id = 0) const int CHOSEN = 5;
int cursor;

void advance() { cursor++; }

void main() {
    int i = data.given;
    data.a[i + 1] = 1; // expect: dead-write overwritten
    data.a[1 + i] = 2; // expect: live-write

    data.a[fixed_.index] = 3; // expect: dead-write overwritten
    data.a[fixed_.index] = 4; // expect: live-write

    data.a[gl_LocalInvocationIndex] = 5; // expect: dead-write overwritten
    data.a[gl_LocalInvocationIndex] = 6; // expect: live-write

    data.a[moving.index] = 7; // expect: live-write
    data.a[moving.index] = 8; // expect: live-write

    data.a[data.b[0]] = 9; // expect: live-write
    data.b[i] = 1;
    data.a[data.b[0]] = 10; // expect: live-write

    cursor = i;
    data.a[cursor] = 11; // expect: live-write
    advance();
    data.a[cursor] = 12; // expect: live-write

    data.a[CHOSEN] = 13; // expect: live-write
    data.a[5] = 14; // expect: live-write

    int j = i * 3;
    data.a[j] = 15; // expect: live-write
    if (i > 2) j++;
    data.a[j] = 16; // expect: live-write

    data.grid[i][j] = 17; // expect: live-write
    data.grid[j][i] = 18; // expect: live-write

    data.grid[i][0] = 19; // expect: dead-write overwritten
    int other_column = data.grid[j][1];
    data.grid[i][0] = other_column; // expect: live-write

    data.grid[i][2] = 20; // expect: live-write
    int other_row = data.grid[3][j];
    data.grid[i][2] = other_row; // expect: live-write

    for (int k = 0; k < i; k++) {
        data.b[k] = 21; // expect: live-write
        if (k == j) continue;
        data.b[k] = 22; // expect: live-write
    }

    int local[8];
    int k = 0;
    do {
        local[k] = 23; // expect: live-write
    } while (++k < 4);
    local[k] = 24; // expect: live-write
    data.given = local[j & 3];
}
