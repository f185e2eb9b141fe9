#version 450
// Sums 64 values. It passes on some GPUs, but a barrier is missing.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Values { float values[]; };
shared float partial[64];

void main() {
    uint me = gl_LocalInvocationID.x;
    partial[me] = values[gl_GlobalInvocationID.x];
    barrier();
    for (uint reach = 32u; reach > 0u; reach >>= 1) {
        if (me < reach) partial[me] += partial[me + reach];
    }
    if (me == 0u) values[gl_WorkGroupID.x * 64u] = partial[0];
}
