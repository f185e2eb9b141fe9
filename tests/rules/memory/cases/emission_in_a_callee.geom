// Outputs go by emission alone, and are undefined after it.
#version 450
layout(points) in;
layout(points, max_vertices = 4) out;
layout(location = 0) out float shade;

void emit() { EmitVertex(); }

void main() {
    shade = 1.0; // expect: dead-write overwritten
    EndPrimitive();
    shade = 2.0; // expect: live-write
    float kept = shade;
    emit();
    shade = kept; // expect: live-write
    emit();
    shade = 3.0; // expect: dead-write never_read
}
