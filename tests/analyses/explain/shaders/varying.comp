#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint next; uint items[]; };
layout(binding = 1, r32ui) writeonly uniform uimage2D image;
layout(push_constant) uniform Settings { uint count; };
shared uint row[64];

uint halved(uint x) { return x / 2u; }
void meet() {
    barrier(); // says: whether `meet` is called, which depends on the branch at line 25
}

void main() {
    uint me = gl_LocalInvocationID.x;
    uint group = gl_WorkGroupID.x; // says: `group` varies between workgroups
    uint mine = halved(items[me]); // says: the call of `halved` at line 16, which depends on the load of `items[me]` at line 16, which depends on `gl_LocalInvocationID.x` at line 14
    uint shared_ = next; // says: may vary between invocations: it depends on the load of `next` at line 17, which other invocations may write
    uint steps = 0u, unset;
    while (steps < mine) // says: the condition varies between invocations
        steps++;
    next = steps; // says: it depends on the branch at line 19
    items[0] = unset; // says: `unset` before it is written
    imageStore(image, ivec2(group), uvec4(shared_)); // says: varies between workgroups
    row[me + 1u] = 0u; // says: [index-out-of-bounds]
    if (me > 3u)
        meet(); // says: whether this runs differs between invocations
    if (count > 3u) // says: the condition is the same for all invocations
        items[me] = row[1]; // says: may write
}
