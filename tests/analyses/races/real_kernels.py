"""Kernels as people write them. Each is free of races, and needs every one of its barriers."""

KERNELS = {
    "reduction_in_helper": """
layout(local_size_x = 16, local_size_y = 8) in;
shared float s[128];
float total(float mine) {
    s[ME] = mine;
    barrier();
    for (int reach = 64; reach > 0; reach /= 2) {
        if (int(ME) < reach) s[ME] += s[int(ME) + reach];
        barrier();
    }
    float sum = s[0];
    barrier();
    return sum;
}
void main() { float mean = total(reals[GID]); reals[GID] = total(reals[GID] - mean); }
""",
    "reduction_of_any_count": """
s[ME] = reals[GID];
barrier();
for (uint left = min(p.n, 64u); left > 1u; left = (left + 1u) / 2u) {
    uint upper = ME + (left + 1u) / 2u;
    if (upper < left) s[ME] += s[upper];
    barrier();
}
reals[GID] = s[0];
""",
    "interleaved_reduction": """
s[ME] = reals[GID];
for (uint step = 1u; step < gl_WorkGroupSize.x; step *= 2u) {
    barrier();
    if (ME % (2u * step) == 0u) s[ME] += s[ME + step];
}
if (ME == 0u) reals[0] = s[0];
""",
    "blelloch_scan": """
#define AT(i) ((i) + ((i) >> 5))
s[AT(2u * ME)] = reals[2u * GID];
s[AT(2u * ME + 1u)] = reals[2u * GID + 1u];
uint offset = 1u;
for (uint d = 64u; d > 0u; d >>= 1) {
    barrier();
    if (ME < d) s[AT(offset * (2u * ME + 2u) - 1u)] += s[AT(offset * (2u * ME + 1u) - 1u)];
    offset *= 2u;
}
if (ME == 0u) s[AT(127u)] = 0.0;
for (uint d = 1u; d < 128u; d *= 2u) {
    offset >>= 1;
    barrier();
    if (ME < d) {
        uint a = AT(offset * (2u * ME + 1u) - 1u), b = AT(offset * (2u * ME + 2u) - 1u);
        float t = s[a];
        s[a] = s[b];
        s[b] += t;
    }
}
barrier();
reals[GID] = s[AT(ME)];
""",
    "scan_with_two_buffers": """
shared float s[2][64];
void main() {
    int from = 0, to = 1;
    s[from][ME] = reals[GID];
    for (uint offset = 1u; offset < 64u; offset <<= 1) {
        barrier();
        s[to][ME] = s[from][ME] + (ME >= offset ? s[from][ME - offset] : 0.0);
        int t = from; from = to; to = t;
    }
    reals[GID] = s[from][ME];
}
""",
    "stencil_with_two_buffers": """
uint page = p.m & 1u;
s[page * 64u + ME] = reals[GID];
for (uint pass = 0u; pass < p.n; pass++) {
    barrier();
    float left = s[page * 64u + (ME + 63u) % 64u];
    page = 1u - page;
    s[page * 64u + ME] = left;
}
""",
    "pipeline_of_three_stages": """
float sum = 0.0;
s[ME] = reals[ME];
for (uint tile = 0u; tile < min(p.n, 1000u); tile++) {
    s[(tile + 1u) % 3u * 64u + ME] = reals[tile * 64u + ME];
    barrier();
    for (uint k = 0u; k < 64u; k++) sum += s[tile % 3u * 64u + k];
}
reals[GID] = sum;
""",
    "matrix_product": """
layout(local_size_x = 16, local_size_y = 4) in;
shared float a[16 * 17], b[16][16];
uvec2 place;
void fill(uint start) {
    for (uint i = ME; i < 256u; i += 64u) {
        uint row = i / 16u, column = i % 16u;
        a[row * 17u + column] = start + column < p.n ? reals[(place.y + row) * p.n + column] : 0.0;
        b[column][row] = reals[(start + column) * p.m + place.x + row];
    }
}
void main() {
    place = gl_WorkGroupID.xy * 16u;
    float sum = 0.0;
    for (uint tile = 0u; tile < (p.n + 15u) / 16u; tile++) {
        fill(tile * 16u);
        barrier();
        for (uint k = 0u; k < 16u; k++) sum += a[Y * 17u + k] * b[k][X];
        barrier();
    }
    reals[GID] = sum;
}
""",
    "transpose": """
layout(local_size_x = 32, local_size_y = 8) in;
shared float tile[32][33];
void main() {
    uvec2 corner = gl_WorkGroupID.xy * 32u;
    for (uint j = 0u; j < 32u; j += 8u)
        if (corner.x + X < p.n && corner.y + Y + j < p.m) tile[Y + j][X] = reals[GID + j * p.n];
    barrier();
    for (uint j = 0u; j < 32u; j += 8u) reals[GID + j * p.m] = tile[X][Y + j];
}
""",
    "halo": """
layout(local_size_x = 8, local_size_y = 8) in;
shared float tile[10][10];
void put(ivec2 at) { tile[at.y][at.x] = reals[at.y * p.k + at.x]; }
void main() {
    ivec2 at = ivec2(gl_LocalInvocationID.xy) + 1;
    put(at);
    if (at.x == 1) put(at - ivec2(1, 0));
    if (at.x == 8) put(at + ivec2(1, 0));
    if (any(equal(at.yy, ivec2(1, 8)))) put(ivec2(at.x, at.y == 1 ? 0 : 9));
    barrier();
    float sum = 0.0;
    for (int d = -1; d <= 1; d++) sum += tile[at.y + d][at.x] + tile[at.y][at.x + d];
    reals[GID] = sum;
}
""",
    "halo_of_any_radius": """
int radius = clamp(p.k, 0, 16), me = int(ME);
s[me + radius] = reals[GID];
if (me < radius) { s[me] = reals[GID - 1u]; s[me + radius + 64] = reals[GID + 1u]; }
barrier();
float sum = 0.0;
for (int d = -radius; d <= radius; d++) sum += s[me + radius + d];
reals[GID] = sum;
""",
    "strided_fill": """
layout(local_size_x = 96) in;
shared float s[1000];
void main() {
    for (uint i = ME; i < p.n; i += gl_WorkGroupSize.x) s[i] = reals[i];
    barrier();
    reals[GID] = s[words[GID] % 200u];
}
""",
    "chunks": """
uint each = (min(p.n, 256u) + 63u) / 64u;
for (uint i = ME * each; i < (ME + 1u) * each; i++) s[i] = reals[i];
barrier();
reals[GID] = s[ME];
""",
    "bitonic_sort": """
s[ME] = reals[GID];
barrier();
for (uint k = 2u; k <= 64u; k <<= 1) {
    for (uint j = k >> 1; j > 0u; j >>= 1) {
        uint other = ME ^ j;
        if (other > ME && (s[ME] > s[other]) == ((ME & k) == 0u)) {
            float t = s[ME];
            s[ME] = s[other];
            s[other] = t;
        }
        barrier();
    }
}
reals[GID] = s[ME];
""",
    "bitonic_sort_of_keys": """
layout(local_size_x = 8) in;
shared uint keys[16];
void order(uint a, uint b) {
    uint x = keys[a], y = keys[b];
    if (x > y) { keys[a] = y; keys[b] = x; }
}
void main() {
    keys[2u * ME] = words[2u * GID];
    keys[2u * ME + 1u] = words[2u * GID + 1u];
    for (uint h = 2u; h <= 16u; h *= 2u) {
        barrier();
        uint base = 2u * ME / h * h;
        order(base + ME % (h / 2u), base + h - 1u - ME % (h / 2u));
        for (uint g = h / 2u; g > 1u; g /= 2u) {
            barrier();
            uint first = 2u * ME / g * g + ME % (g / 2u);
            order(first, first + g / 2u);
        }
    }
    words[GID] = keys[2u * ME];
}
""",
    "fourier_transform": """
s[bitfieldReverse(ME) >> 25] = reals[GID];
s[bitfieldReverse(ME + 64u) >> 25] = reals[GID + 64u];
for (int stage = 0; stage < 7; stage++) {
    barrier();
    uint span = 1u << stage, low = (ME >> stage << (stage + 1)) | (ME & (span - 1u));
    float a = s[low], b = s[low + span] * cos(float(ME));
    s[low] = a + b;
    s[low + span] = a - b;
}
""",
    "reduction_by_subgroups": """
float sum = subgroupAdd(reals[GID]);
if (subgroupElect()) s[gl_SubgroupID] = sum;
barrier();
if (gl_SubgroupID == 0u) {
    sum = 0.0;
    for (uint i = gl_SubgroupInvocationID; i < gl_NumSubgroups; i += gl_SubgroupSize) sum += s[i];
    reals[GID] = subgroupAdd(sum);
}
""",
    "compaction": """
if (ME == 0u) count = 0u;
barrier();
if (reals[GID] > 0.0) { uint slot = atomicAdd(count, 2u); s[slot] = 1.0; s[slot + 1u] = 2.0; }
barrier();
for (uint i = ME; i < count; i += 64u) reals[i] = s[i];
""",
    "histogram": """
shared uint bins[256];
void main() {
    for (uint i = ME; i < 256u; i += 64u) bins[i] = 0u;
    barrier();
    for (uint i = GID; i < p.n; i += 64u * gl_NumWorkGroups.x)
        atomicAdd(bins[uint(clamp(reals[i], 0.0, 1.0) * 255.0)], 1u);
    barrier();
    for (uint i = ME; i < 256u; i += 64u) atomicAdd(words[i], bins[i]);
}
""",
    "work_queue": """
while (true) {
    if (ME == 0u) count = atomicAdd(words[0], 1u);
    barrier();
    uint job = count;
    if (job >= p.n) break;
    reals[job * 64u + ME] = 1.0;
    barrier();
}
""",
}
