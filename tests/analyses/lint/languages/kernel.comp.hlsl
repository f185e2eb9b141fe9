RWStructuredBuffer<float> data : register(u0);
cbuffer Settings : register(b1) { float gain; int count; };
groupshared float tile[64];
static const float weights[4] = {0.1, 0.2, 0.3, 0.4};
float twice(float x) {
    float unused = x * 3.0;  // expect: dead-write `unused`
    return x * 2.0;
}
void split(float x, out float whole, out float rest) { whole = floor(x); rest = x - whole; }
[numthreads(64, 1, 1)]
void main(uint3 local : SV_GroupThreadID, uint3 global : SV_DispatchThreadID) {
    uint lane = local.x, at = global.x;
    float sum = gain * 5.0;  // expect: dead-write `sum`
    sum = twice(gain);
    float whole, rest;
    split(sum, whole, rest);
    float level[4];
    for (int i = 0; i <= 4; i++)
        level[i] = rest;  // expect: index-out-of-bounds `level`
    for (int j = 0; j < count; j++)
        sum += sin(gain) * level[j & 3];  // expect: invariant-work sin
    for (int k = 4; k < 4; k++)  // expect: loop-never-runs
        sum += 1.0;
    sum += weights[at & 7];  // expect: index-out-of-bounds
    float never;
    sum += never;  // expect: unwritten-read
    tile[lane] = sum;  // expect: shared-race `tile[
    sum += tile[63 - lane];
    if (lane < 3)
        GroupMemoryBarrierWithGroupSync();  // expect: divergent-barrier
    data[at] = 1.0;  // expect: dead-write `data[
    data[at] = sum;
}
