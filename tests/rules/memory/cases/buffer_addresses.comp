// Two addresses may be one, and may overlap in part. `restrict` on the block's type does not say
// that two loads of a pointer give different pointers.
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference2 : require
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Node { int x; int y; };
layout(buffer_reference, std430) restrict buffer Own { int x; int y; };
layout(binding = 0) buffer Table { Node node; Own own; int result[8]; } table;
layout(push_constant) uniform Pushed { Node first; Node second; Own own; int count; } pushed;

int read_own(Own pointer) { return pointer.x; }

void same_address() {
    pushed.first.x = 1; // expect: dead-write overwritten
    pushed.first.x = 2; // expect: live-write
    pushed.second.x = 3; // expect: live-write
    int seen = pushed.first.y;
    pushed.second.x = seen; // expect: live-write
}

void restricted_pointer_loaded_twice() {
    Own kept = table.own;
    kept.x = 4; // expect: live-write
    int seen = table.own.x;
    kept.x = seen + 1; // expect: live-write
}

void restricted_pointer_passed_on() {
    pushed.own.x = 5; // expect: live-write
    int seen = read_own(pushed.own);
    pushed.own.x = seen + 1; // expect: live-write
}

void walking_pointer() {
    Node node = pushed.first;
    for (int i = 0; i < pushed.count; i++) {
        node.y = i; // expect: live-write
        node += 1;
    }
    node.y = 0; // expect: live-write
}

void main() {
    if (pushed.count == 0) same_address();
    if (pushed.count == 1) restricted_pointer_loaded_twice();
    if (pushed.count == 2) restricted_pointer_passed_on();
    if (pushed.count > 2) walking_pointer();
}
