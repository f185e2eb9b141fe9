// Basic and derived induction variables, and what looks like one but is not.
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { int src[16]; int dst[16]; float out_[16]; } d;
layout(binding = 1) uniform Params { int stride; int base; float gain; } p;

void main() {
    int n = d.src[0];
    int first = d.src[1];
    int down = 100; // expect: induction basic op=iadd start=100 step=-3
    int twice = 0; // expect: induction basic start=0 step=3
    int strided = first; // expect: induction basic start=first step=p.stride
    int back = 0; // expect: induction basic op=isub step=-p.stride
    int both = 0; // expect: induction basic step=p.stride + 1
    int power = 1; // expect: induction basic op=imul start=1 step=3
    int third = 999; // expect: induction basic op=sdiv step=3
    uint mask = 1u; // expect: induction basic op=shl step=2
    uint rest = 0xF0000000u; // expect: induction basic op=ushr start=4026531840 step=1
    int64_t wide = 1l << 40; // expect: induction basic start=1099511627776 step=-2
    int8_t tiny = int8_t(-5); // expect: induction basic start=-5 step=1
    float x = 0.5; // expect: induction basic op=fadd start=0.5 step=0.25
    float fade = 1.0; // expect: induction basic op=fmul step=p.gain
    float halved = 8.0; // expect: induction basic op=fdiv step=2.0
    ivec3 cursor = ivec3(1, 2, 3); // expect: induction basic component=1 start=2 step=4
    int arms = 0; // expect: induction basic step=2
    int sometimes = 0; // expect: not induction
    int uneven = 0; // expect: not induction
    int mirrored = 0; // expect: not induction
    int total = 0; // expect: not induction
    int inner = 0; // expect: not induction
    int skipped = 0; // expect: not induction
    int affine = 0; // expect: not induction
    for (int i = 2; i < n; i++) { // expect: induction basic start=2 step=1 scale=1 offset=0
        int index = i * 4 + 1; // expect: induction derived basis_name=i scale=4 offset=1 start=9 step=4
        int chain = 10 - (index << 1); // expect: induction derived scale=-8 offset=8 start=-8 step=-8
        int pair = index + i; // expect: induction derived scale=5 offset=1
        int row = i * p.stride + p.base; // expect: induction derived scale=p.stride offset=p.base
        int moved = (i + first) * 2; // expect: induction derived scale=2 offset=2 * first step=2
        uint cast_ = uint(i) * 3u; // expect: induction derived scale=3 offset=0
        float angle = float(i) / 4.0; // expect: induction derived scale=0.25 start=0.5
        float fused = fma(x, 2.0, 1.0); // expect: induction derived basis_name=x scale=2 offset=1 step=0.5
        int shifted = i + first; // expect: induction derived start=2 + first step=1
        int reversed = first - i * p.stride; // expect: induction derived scale=-1 * p.stride offset=first
        float lit = fma(x, p.gain, 1.0); // expect: induction derived scale=p.gain start=p.gain * 0.5 + 1.0
        int scaled = power * 2; // expect: induction derived basis_name=power scale=2 step=None
        int half_ = i / 2; // expect: induction nonlinear basis_name=i scale=None
        int after = half_ * 2; // expect: induction nonlinear
        int square = i * i; // expect: induction nonlinear
        float inverse_ = 1.0 / x; // expect: induction nonlinear
        int mixed = i + d.src[i & 15]; // expect: not induction
        int crossed = i * down; // expect: not induction
        down -= 3;
        twice += 1;
        twice += 2;
        strided += p.stride;
        back -= p.stride;
        both += p.stride;
        both++;
        power = 3 * power;
        third /= 3;
        mask <<= 2;
        rest >>= 1;
        wide -= 2l;
        tiny++;
        x += 0.25;
        fade *= p.gain;
        halved /= 2.0;
        cursor.y += 4;
        cursor.z = d.src[i & 15];
        mirrored = 7 - mirrored;
        affine = affine * 2 + 1;
        total += i;
        if (d.src[i & 15] > 0) {
            sometimes++;
            uneven += 1;
            arms += 2;
        } else {
            uneven += 2;
            arms++;
            arms++;
        }
        for (int j = 0; j < first; j++) {
            inner = inner * 2 + j;
        }
        d.dst[index & 15] = chain + pair + row + moved + int(cast_) + scaled + after + square + mixed;
        d.out_[crossed & 15] = angle + fused + inverse_ + lit + float(shifted + reversed);
        if (d.src[3] > i) {
            continue;
        }
        skipped++;
    }
    d.dst[0] = down + twice + strided + back + both + power + third + int(mask + rest) + int(wide);
    d.dst[1] = tiny + cursor.x + cursor.y + cursor.z + arms + sometimes + uneven + mirrored + total;
    d.dst[2] = inner + skipped + affine;
    d.out_[0] = x + fade + halved;
}
