// Several stores kill together only if they leave nothing out.
#version 450
#extension GL_EXT_shared_memory_block : require
struct Pair { int first; ivec2 second; };
layout(binding = 0) restrict buffer Data { int given; Pair pairs[4]; mat2 turn; int big[100]; } data;
shared Numbers { int number; } numbers;
shared Bits { uint bits; } bits;

void main() {
    int i = data.given;
    Pair covered = Pair(1, ivec2(2)); // expect: dead-write overwritten
    covered.first = 3;
    if (i > 0) covered.second = ivec2(4); else { covered.second.x = 5; covered.second.y = 6; }
    Pair gap = Pair(1, ivec2(2)); // expect: live-write
    gap.first = 3;
    gap.second.x = 4;
    data.pairs[0] = covered;
    data.pairs[1] = gap;

    data.pairs[i].second = ivec2(1); // expect: dead-write overwritten
    data.pairs[i].second.x = 2;
    data.pairs[i].second.y = 3;

    data.turn = mat2(1); // expect: live-write
    data.turn[0] = vec2(2);
    data.turn[i] = vec2(3);

    ivec2 picked = ivec2(1); // expect: live-write
    picked[i] = 2;
    picked[i + 1] = 3;
    data.big[0] = picked.x;

    int big[100] = data.big;
    big[i] = 1; // expect: dead-write overwritten
    big = data.big; // expect: live-write
    big[0] = 2;
    data.big[1] = big[99];

    float whole = 1.0;
    data.big[2] = int(modf(data.turn[0].x, whole) + whole);

    numbers.number = 1; // expect: live-write
    data.big[3] = int(bits.bits);
    numbers.number = 2;
}
