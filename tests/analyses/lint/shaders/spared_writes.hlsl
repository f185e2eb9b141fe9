// As HLSL and as Slang. Only the lines that say so have a dead write.
RWStructuredBuffer<float> data;
Texture2D image;
SamplerState nearest;
static const bool DEBUG = false;
#define SHOW() if (DEBUG) data[9] = shown

void slips()
{
    float idle = data[1] * 2; // expect: dead-write
    float twice = data[2] * 3; // expect: dead-write
    twice = data[3] * 4;
    data[4] = twice;
    float4 texel = image.SampleLevel(nearest, data[0], 0); // expect: dead-write
}

void read_under_a_false_constant()
{
    float fog = exp(data[0]);
    float shown = data[1] * 2;
    SHOW();
    float before = data[2];
    for (int i = 0; i < 4; i++) {
        if (DEBUG) data[i] += before;
        before = data[i] * 0.5;
    }
    float side = data[3] * 3;
    if (data[4] > 0) side = 5;
    else {
        if (DEBUG) data[5] = side;
        side = 7;
    }
    data[6] = side;
    if (DEBUG) {
        data[7] = fog;
    }
}

void demanded_components()
{
    uint2 size;
    image.GetDimensions(size.x, size.y);
    float2 turn;
    sincos(data[0], turn.x, turn.y);
    data[8] = size.x + turn.x;
}

#ifdef __SLANG__
[ForceInline]
#endif
float doubled(float idle, float unused) { return idle * 2; }

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    slips();
    read_under_a_false_constant();
    demanded_components();
    float gain = data[0], sum = 0;
#ifdef __SLANG__
    [ForceUnroll]
#endif
    for (int i = 0; i < 4; i++) {
        sum += gain * data[i + 1];
        gain *= 0.5;
    }
    data[id.x] = doubled(sum, data[2] * 3);
}
