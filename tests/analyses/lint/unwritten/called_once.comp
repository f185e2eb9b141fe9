#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float data[]; };
// The one call comes before the write, so the test is of what the application gave.
void body() {
    float chosen;
    if (data[0] > 1.0) chosen = data[3];
    data[gl_LocalInvocationID.x] = chosen;  // expect: maybe-unwritten-read
}
void main() { body(); }
