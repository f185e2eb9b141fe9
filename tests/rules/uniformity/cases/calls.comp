#version 450
layout(local_size_x = 64) in;
layout(push_constant) uniform Settings { uint n, m; };
layout(binding = 0) writeonly buffer Results { uint results[]; };
#define KEEP(x) results[gl_LocalInvocationIndex] = uint(x) + 1u
#define lid gl_LocalInvocationID.x
struct Pair { uint first, second; };
uint level, offset = 2u, mark, untouched;

uint twice(uint x) { return 2u * x; }
uint four_times(uint x) { return twice(twice(x)); }
uint second(uint x, uint y) { return y; }
uint sign_of(uint x) { if (x > 0u) return 1u; return 0u; }
uint count_to(uint x) { for (uint i = 0u;; i++) if (i == x) return i; }
uint own(uint x) { return x + lid; }
void split(uint x, out uint low, out uint fixed_) { low = x & 1u; fixed_ = m; }
void bump_if(bool test, inout uint x) { if (test) x++; }
void set_early(uint x, out uint y) { y = m; if (x > 0u) return; results[0] = 1u; }
void swap(inout Pair pair) { pair = Pair(pair.second, pair.first); }
void set_first(inout Pair pair, uint x) { pair.first = x; }
void set_level(uint x) { level = x; }
uint get_level() { return level + offset; }
uint relay() { return get_level(); }
void set_mark() { mark = 1u; }
void clear_mark() { mark = 0u; }
uint get_mark() { return mark; }
void always() { KEEP(n); } // expect: dispatch in dispatch
void sometimes() { KEEP(n); } // expect: dispatch in none

void main() {
    KEEP(four_times(n)); // expect: dispatch
    KEEP(four_times(lid)); // expect: none
    KEEP(four_times(gl_WorkGroupID.x)); // expect: workgroup
    KEEP(second(lid, n)); // expect: dispatch
    KEEP(second(n, lid)); // expect: none
    KEEP(sign_of(n) + count_to(n)); // expect: dispatch
    KEEP(sign_of(lid)); // expect: none
    KEEP(count_to(lid)); // expect: none
    KEEP(own(n)); // expect: none
    KEEP(own(m)); // expect: none

    uint a, b, c = n, d = n, e;
    split(lid, a, b);
    KEEP(a); // expect: none
    KEEP(b); // expect: dispatch
    split(n, a, b);
    KEEP(a); // expect: dispatch
    bump_if(lid > 1u, c);
    bump_if(m > 1u, d);
    KEEP(c); // expect: none
    KEEP(d); // expect: dispatch
    set_early(lid, e);
    KEEP(e); // expect: dispatch in dispatch

    Pair pair = Pair(n, lid);
    swap(pair);
    KEEP(pair.first); // expect: none
    KEEP(pair.second); // expect: dispatch
    set_first(pair, gl_WorkGroupID.x);
    KEEP(pair.first + pair.second); // expect: workgroup

    set_level(n);
    KEEP(relay()); // expect: dispatch
    set_level(lid);
    KEEP(relay()); // expect: none
    for (uint i = 0u; i <= lid; i++) set_level(i);
    KEEP(relay()); // expect: none
    clear_mark();
    KEEP(get_mark()); // expect: dispatch
    if (lid > 1u) set_mark();
    KEEP(get_mark()); // expect: none
    KEEP(untouched); // expect: none

    always();
    sometimes();
    if (lid > 1u) sometimes();
}
