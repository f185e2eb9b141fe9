// An edge that a literal rules out carries no liveness. One that a specialisation constant
// guards does.
#version 450
layout(binding = 0) buffer Data { int given; int seen[8]; } data;
layout(constant_id = 0) const bool ENABLED = true;

void main() {
    int a = 1; // expect: dead-write overwritten
    while (true) {
        a = data.given; // expect: live-write
        if (a > data.seen[0]++) break;
    }
    int b = 1; // expect: dead-write overwritten
    switch (2) {
        case 1: break;
        case 2: b = 2; // expect: live-write
    }
    int c = 1; // expect: live-write
    if (ENABLED) c = 2;
    int d = 1; // expect: dead-write never_read
    if (false) data.seen[1] = d;
    data.seen[2] = a + b + c;

    if (data.given == 0) {
        data.seen[3] = 1; // expect: live-write
        for (;;) {}
    }
}
