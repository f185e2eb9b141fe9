"""The rows that the memory analyses derive grow in proportion to the shader."""

import pytest
from module_facts import compiled, facts_of

from shaderfacts import datalog
from shaderfacts.analyses.library import RULES

HEAD = """#version 450
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Row { int x, y; };
layout(binding = 0) buffer Data { int n; int v[1000]; Row rows[]; };
shared int flag, table[1000];
"""
#: What stands before `main` and what stands in it, each repeated with `#` as its number.
SHAPES = {
    "calls and globals": ("int g#; void f#() { g# = v[#]; }", "f#(); v[#] = g#;"),
    "bindings": ("layout(binding = # + 1) buffer B# { int x; } b#;", "b#.x = 1; b#.x += n;"),
    "buffer references": ("", "Row r# = rows[#]; r#.x = r#.y;"),
    "dynamic reads": ("", "table[#] = n; if (n > #) v[#] = table[n];"),
    "waits": ("", "table[#] = n; while (flag == #) {} v[#] = table[#];"),
    "early exits": ("", "v[#] = 1; if (n == #) return; v[#] = 2;"),
}


def rows_derived(folder, shape, size):
    before, body = ("\n".join(line.replace("#", str(n)) for n in range(size)) for line in shape)
    (folder / "case.comp").write_text(f"{HEAD}{before}\nvoid main() {{\n{body}\n}}\n")
    profile = datalog.Profile()
    evaluator = datalog.cached_evaluator([RULES], ["dead_write", "write_event"])
    evaluator.run(facts_of([compiled(folder / "case.comp")]), profile=profile)
    return sum(cost.rows for cost in profile.costs())


@pytest.mark.parametrize("name", SHAPES)
def test_five_times_the_size_gives_under_seven_times_the_rows(tmp_path, name):
    small, large = (rows_derived(tmp_path, SHAPES[name], size) for size in (80, 400))
    assert 3 * small < large < 7 * small
