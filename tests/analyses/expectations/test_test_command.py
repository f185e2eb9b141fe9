"""`shaderfacts test`: what passes, what is a mismatch, and what is an error."""

from pathlib import Path

import pytest
from collection import write

SHADER = """\
#version 450
{top}
layout(binding = 0) restrict buffer Data {{ float data[]; }} first; {declared}
layout(binding = 1) restrict buffer More {{ float more[]; }} second;
void main() {{
    first.data[0] = 1.5; {dead}
    first.data[0] = second.more[0]; {live}
    for (int i = 1; i < 4; i++) first.data[i] = 2.0; {loop}
}}
"""
WASTED = """
.decl wasted_store(write: Instruction, reason: symbol, line: number, share: float)
.output wasted_store
wasted_store(write, why, line, 0.5) :- dead_write(write, _, why), source_line(write, _, line).
"""
CHECK = WASTED + 'finding(write, "waste", cat("it is ", why)) :- wasted_store(write, why, _, _).'
COMPUTED = 'finding(write, why, "") :- dead_write(write, _, why).'
BOUND = ".decl bound(v: Variable, n: number)\n.output bound\nbound(v, n) :- binding(v, _, n)."
REMOVAL = "remove_instruction(write) :- dead_write(write, _, _)."


@pytest.fixture
def run(cli):
    def test(rules, **comments):
        lines = dict.fromkeys(("top", "declared", "dead", "live", "loop"), "")
        lines |= {name: f"// expect: {text}" for name, text in comments.items()}
        write(Path("a.comp"), "\ufeff" + SHADER.format(**lines).replace("\n", "\r\n"))
        return cli("test", write(Path("r.dl"), rules), "a.comp", "-j", 1)

    return test


@pytest.mark.parametrize(
    ("rules", "comments"),
    [
        (WASTED, {"dead": "wasted-store", "live": "no wasted-store"}),
        (WASTED, {"dead": 'Wasted_Store "overwritten", 6 0.5; dead-write', "live": "nothing"}),
        (WASTED, {"dead": "wasted-store _ 0x6; not wasted-store never_read"}),
        (CHECK, {"dead": "waste is overwritten"}),
        (COMPUTED, {"dead": "overwritten"}),
        (REMOVAL, {"dead": "remove-instruction"}),
        (BOUND, {"top": "bound v=second n=1", "declared": "bound 0"}),
        ("", {"loop": "trip-count 3", "live": "live-write", "top": "no loop-never-runs"}),
    ],
)
def test_expectations_that_hold(run, rules, comments):
    ran = run(rules, **comments)
    assert (ran.status, ran.out.rpartition(": ")[2]) == (0, "all hold\n"), ran


@pytest.mark.parametrize(
    ("rules", "comments", "lines"),
    [
        (WASTED, {"live": "wasted-store"}, ["6: unexpected wasted_store(<", "7: missing wasted-"]),
        (WASTED, {"dead": "wasted-store overwritten 7"}, ["6: missing", "6: unexpected"]),
        (WASTED, {"top": "nothing"}, ["6: unexpected wasted_store("]),
        (CHECK, {"dead": "no waste"}, ["6: unexpected it is overwritten [waste]"]),
        (CHECK, {"dead": "waste never"}, ["6: missing waste never", "6: unexpected it is"]),
        (BOUND, {"declared": "bound"}, [" unexpected bound(<"]),
        ("", {"loop": "trip-count 4"}, ["8: missing trip-count 4; found trip_count(<"]),
        ("", {"loop": "trip-count unknown"}, ["8: unexpected trip_count(<"]),
        ("", {"top": "no dead-write"}, ["6: unexpected dead_write(<"]),
    ],
)
def test_mismatches_are_reported_at_their_lines(run, rules, comments, lines):
    ran = run(rules, **comments)
    found = ran.out.splitlines()[:-1]
    assert (ran.status, len(found)) == (1, len(lines)), ran
    assert all(map(str.startswith, found, [f"a.comp:{line}" for line in lines])), ran


@pytest.mark.parametrize(
    ("rules", "comments", "message"),
    [
        (WASTED, {}, "no `expect:` comment"),
        (WASTED, {"live": "no wasted-stor"}, "a.comp:7: unknown relation or check `wasted-stor`;"),
        (WASTED, {"dead": ""}, "a.comp:6: `expect:` needs the name"),
        (WASTED, {"live": "no wasted-store 1 2 3 4"}, "too many values"),
        (WASTED, {"live": "no wasted-store lin=6"}, "has no `lin`"),
        ("", {"top": "nothing"}, "cannot fail"),
    ],
)
def test_a_test_that_could_not_fail_is_an_error(run, rules, comments, message):
    ran = run(rules, **comments)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


def test_a_shader_that_does_not_compile_fails(cli, run):
    assert run(WASTED, dead="wasted-store").status == 0
    ran = cli("test", "r.dl", "a.comp", write(Path("b.comp"), "#version 450\nno"), "-j", 1)
    assert (ran.status, ran.out) == (1, "1 expectation in 1 module: 1 input failed\n")
