// A call reads what its callee may read, and kills only what it overwrites on every path.
#version 450
layout(binding = 0) buffer Data { int given; int seen[16]; } data;
int always, sometimes, deep, read_first, late, unread, twice;
int table[4];
ivec2 halves;

void set_always() { if (data.given > 0) { always = 1; return; } always = 2; }
void set_sometimes() { if (data.given > 0) return; sometimes = 1; }
void set_deep() { deep = 1; }
void call_set_deep() { set_deep(); }
void read_then_set() { data.seen[0] = read_first; read_first = 1; }
void set_then_read() { late = 1; data.seen[1] = late; }
void set_half() { halves.x = 1; }
void set_unread() {
    unread = 1; // expect: dead-write never_read
}
void set_twice() {
    twice = data.given; // expect: live-write
}
void set_element(int i) {
    table[i] = 1; // expect: dead-write overwritten
    table[i] = 2; // expect: live-write
}
void give(out int result, out int ignored) {
    result = 1; // expect: dead-write overwritten
    result = 2; // expect: live-write
    ignored = 3;
}

void main() {
    always = 7; // expect: dead-write overwritten
    set_always();
    sometimes = 7; // expect: live-write
    set_sometimes();
    deep = 7; // expect: dead-write overwritten
    call_set_deep();
    read_first = 7; // expect: live-write
    read_then_set();
    late = 7; // expect: dead-write overwritten
    set_then_read();
    halves = ivec2(7); // expect: live-write
    set_half();
    set_unread();
    set_twice();
    twice = 7; // expect: dead-write overwritten
    set_twice();
    table[0] = 7; // expect: live-write
    set_element(data.given & 3);
    set_element(1);
    int result, ignored;
    give(result, ignored);
    data.seen[2] = always + sometimes + deep + halves.y + twice + table[0] + result;
}
