// A barrier reads shared memory, in a callee too, unless nothing in the shader ever does.
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { int seen[8]; } data;
shared int tile[4];
shared int unread[4];
shared int counted;
int own;

void wait() { barrier(); }
void wait_further_down() { wait(); }

void main() {
    uint me = gl_LocalInvocationIndex;
    unread[me] = 1; // expect: dead-write never_read
    own = 1; // expect: dead-write overwritten
    tile[me] = 1; // expect: dead-write overwritten
    tile[me] = 2; // expect: live-write
    if (me == 0u) counted = 0; // expect: live-write
    wait_further_down();
    own = 2; // expect: live-write
    if (me == 1u) data.seen[0] = tile[0] + atomicAdd(counted, own);
    wait();
    tile[me] = 3; // expect: dead-write never_read
}
