"""Invocations that wait for one another without a barrier."""

import pytest
from rewriter.rewriting import glsl, optimised
from rewriter.valid_programs import FAULTS, loads_in_loops, optimised_file, rows

SIGNALS = """layout(local_size_x = 64) in;
layout(binding = 4) coherent buffer C { int state, ack; } c;
layout(binding = 5, r32i) coherent uniform iimage2D image;
shared int flag, data, flags[4];
bool ready() { return flag != 0; }
void await() { while (flag == 0) {} }"""
WAITS = [
    "while (c.ack == 0) {}",
    "while (flag == 0) {}",
    "while (flags[u.n] < 3) {}",
    "while (atomicAdd(a.n, 0) == 0) {}",
    "while (imageLoad(image, ivec2(0)).x == 0) {}",
    "while (!ready()) {}",
    "await();",
    "int seen; do { seen = flag; } while (seen == 0);",
    "int seen = 0; while (seen < 3) seen = flag;",
    "bool done = false; while (!done) { if (flag != 0) done = true; }",
    "for (int i = 0; i < 1000 && flag == 0; i++) {}",
    "for (;;) { if (flag != 0) { if (u.n > 0) break; } }",
    "int seen[2]; do { seen[u.n] = flag; } while (seen[0] == 0);",
]


def test_a_handshake_goes_on_working(cli, tmp_path):
    code = optimised_file(cli, "handshake.comp")
    assert sorted(code.stored_words()) == [1, 1, 1, 2, 2]
    assert len(loads_in_loops(code)) == 3
    text = (FAULTS / "handshake.comp").read_text()
    assert rows(tmp_path, "a.comp", text, "select * from dead_writes") == []


@pytest.mark.parametrize("wait", WAITS)
def test_signals_stay_around_a_wait(wait):
    body = f"c.state = 7; data = 8; {wait} c.state = 1; r.n = data; data = 9;"
    code = optimised(glsl(body, SIGNALS))
    assert {7, 8, 9} <= set(code.stored_words())
    assert code.stored_words().count(8) == 1  # What `data` holds after the wait is not known.


@pytest.mark.parametrize("wait", [wait for wait in WAITS if "flag" in wait])
def test_a_polled_load_is_not_invariant(tmp_path, wait):
    query = """select 1 from invariants join load on load = value
               join deref using (deref) join variable on variable = root
               where in_loop and storage = 'workgroup'"""
    assert rows(tmp_path, "a.spv", glsl(f"flag = 0; {wait}", SIGNALS), query) == []


def test_a_loop_that_counts_to_a_shared_bound_waits_for_no_one(tmp_path):
    body = "c.state = 7; for (int i = 0; i < flag; i++) r.n += data; c.state = 1;"
    query = """select (select count(*) from dead_writes), count(*) from invariants
               where in_loop and op = 'load'"""
    assert rows(tmp_path, "a.spv", glsl(body, SIGNALS), query) == [(1, 2)]


def test_explain_names_the_wait(cli, tmp_path):
    source = f"#version 450\n{SIGNALS}\nvoid main() {{\nc.state = 1;\nawait();\nc.state = 2;\n}}"
    (tmp_path / "a.comp").write_text(source)
    cli("analyze", "a.comp", "--db", "a.db", "-j", "1")
    assert "during the wait" in cli("explain", "a.db", "a.comp:9").out
    assert "waiting for another invocation" in cli("explain", "a.db", "a.comp:7").out
