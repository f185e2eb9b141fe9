// Each way out of a loop. The comment on a loop lists the kinds of its exits, in order.
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
layout(std430, binding = 0) buffer Data { int src[16]; int total; } d;

void reject(int i) { if (d.src[i] > 9) discard; }
void settle(int i) { if (d.src[i] > 9) return; d.total++; }

void main() {
    for (int i = 0; i < 4; i++) { // expect: at-most 4; exits test break return discard
        if (d.src[i] == 1) break;
        if (d.src[i] == 2) { d.total = 0; return; }
        if (d.src[i] == 3) discard;
    }
    for (int i = 0; i < 4; i++) reject(i); // expect: at-most 4; exits test call
    for (int i = 0; i < 4; i++) settle(i); // expect: trip-count 4; exits test
    for (int i = 0; i < 4; i++) { // expect: trip-count 4; exits test
        if (d.src[i] == 1) demote;
        if (d.src[i] == 2) continue;
        switch (d.src[i]) { case 3: break; default: d.total++; }
        for (int j = 0; j < 2; j++) if (d.src[j] > 0) break; // expect: at-most 2; exits test break
    }
    for (int i = 0; i < 4; i++) { // expect: at-most 4; exits test return
        switch (d.src[i]) { case 3: return; default: d.total++; }
    }
    for (int i = 0; i < 4; i++) { // expect: trip-count 3; exits test return
        for (int j = 0; j < 2; j++) d.total++; // expect: trip-count 2; exits test
        if (i == 2) return;
    }
    int k = 0;
    do {
        d.total++;
    } while (++k < 3); // expect: trip-count 3; exits test
}
