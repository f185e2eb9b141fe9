"""Each line marked `// found` gives a finding, with the words that follow, and no other does."""

import re

from module_facts import compiled, facts_of

from shaderfacts.analyses import library, solver
from shaderfacts.analyses.derive import Wanted, derive
from shaderfacts.analyses.solver.suspects import confirmed
from shaderfacts.ir_export.facts import module_id

RULES = f"""
.include "{library.RULES.as_posix()}"
lint.suspect(store, "index", $Outside(index, 0, 0, 0, 15, 0), "{{value}}{{when}}") :-
    store(store, deref, _, _), deref_index(deref, table, index, _), name(table, "table").
lint.missed(variable, store) :- name(variable, "maybe"), store(store, variable, _, _).
lint.suspect(load, "path", $Misses(function, variable), "unset{{when}}") :-
    name(variable, "maybe"), variable(variable, function, _, _), load(load, variable).
"""
SHADER = """#version 450
layout(local_size_x = 16) in;
layout(push_constant) uniform P { uint count; float gain; } p;
layout(binding = 0) buffer B { uint words[]; };
layout(binding = 1) buffer F { float reals[]; };
shared uint table[16], other[16];
uint me;
uint next(uint step) { return me + step; }
void twice(inout uint x) { if (x > 100u) return; x *= 2u; }
void start() { me = gl_LocalInvocationID.x; }
void sameTest() {
    uint maybe;
    if (reals[0] * p.gain > 1.0) maybe = 1u;
    for (uint i = 0u; i < 4u; i++) table[i] = 0u;
    if (p.count > 3u) maybe = 2u;
    if (p.count > 4u) other[0] = maybe;
    if (p.count > 2u) other[1] = maybe; // found: `p.count` is 3
}
void inLoop() {
    uint maybe;
    for (uint i = 0u; i < p.count; i++) maybe = i;
    if (p.count != 0u) other[0] = maybe;
    other[1] = maybe; // found: `p.count` is 0
}
void main() {
    start();
    table[next(0u)] = 0u;
    table[next(1u)] = 0u; // found: 16 when the invocation is number 15
    if (me < 15u) table[next(1u)] = 0u;
    uint x = me;
    twice(x);
    if (me < 8u) table[x] = 0u;
    if (me < 9u) table[x] = 0u; // found: 16 when the invocation is number 8
    table[p.count] = 0u;
    table[other[me]] = 0u;
    if (other[me] == 1u) table[me + 1u] = 0u;
    if (words[me] == 1u) table[me + 1u] = 0u; // found: 16
    for (uint s = 8u; s > 0u; s >>= 1) if (me < s) table[me + s] = 0u;
    for (uint s = 1u; s < 16u; s *= 3u) if (me < 8u) table[me + s] = 0u; // found: 16
    for (uint i = me; i < 1000u; i += 48u) if (i % 48u >= 16u) table[i] = 0u;
    for (uint i = 0u; i < p.count; i++) if (i == 70000u) table[i] = 0u; // found: 70000
    const uint offsets[3] = uint[](3u, 15u, 16u);
    table[offsets[me & 1u]] = 0u;
    table[offsets[me % 3u]] = 0u; // found: 16
    switch (me) { case 15u: break; default: table[me + 1u] = 0u; }
    sameTest();
    inLoop();
}
"""


def test_suspects_are_confirmed_or_dropped(tmp_path):
    (tmp_path / "rules.dl").write_text(RULES)
    (tmp_path / "a.comp").write_text(SHADER)
    facts = facts_of([compiled(tmp_path / "a.comp", "-g")])
    wanted = Wanted(("lint.suspect", "lint.missed", *solver.READS), rules=tmp_path / "rules.dl")
    facts |= next(derive(wanted, [(module_id(1), facts)]))
    lines = {id_: line for id_, _, line in facts["source_line"]}
    found = {lines[at]: message for at, _, message in confirmed(facts, facts["lint.suspect"])}
    expected = {
        number: label[1]
        for number, line in enumerate(SHADER.splitlines(), 1)
        if (label := re.search("// found: (.*)", line))
    }
    assert found.keys() == expected.keys()
    for line, words in expected.items():
        assert words in found[line]
