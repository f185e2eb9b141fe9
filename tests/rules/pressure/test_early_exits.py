"""Early exits under many live variables: the figures are exact, and the work is linear."""

import pytest
from module_facts import facts_of

from pressure.naive import Pressure
from pressure.support import TO_SSA, build, compute, rows_of
from shaderfacts import datalog
from shaderfacts.analyses.library import RULES

LOOP = "for (int i = 0; i < n; i++)"
SHAPES = {
    "returns": "{define} {exits} {use}",
    "in a loop that uses them": "{define} {loop} {{ {exits} {use} }}",
    "in a loop before their use": "{define} {loop} {{ {exits} }} {use}",
    "in a loop that defines them": "{loop} {{ {define} {exits} {use} }}",
}
CASES = [
    (name, jump)
    for name, shape in SHAPES.items()
    for jump in (("return", "break", "continue") if "loop" in shape else ("return",))
]


def source(name, jump, size, work="f[1] = f[2] * f[3]"):
    lines = {
        "define": "vec2 a# = v[n].xy;",
        "exits": f"if (f[n] > #.0) {{ {work}; {jump}; }}",
        "use": "f[0] += a#.x * a#.y;",
    }
    parts = {
        part: "\n".join(line.replace("#", str(n)) for n in range(size))
        for part, line in lines.items()
    }
    return compute(SHAPES[name].format(loop=LOOP, **parts))


@pytest.mark.parametrize("lowering", [(), TO_SSA], ids=["variables", "values"])
@pytest.mark.parametrize(("name", "jump"), CASES)
def test_what_an_exit_does_not_need_is_dead_in_it(name, jump, lowering):
    rows = rows_of(build(source(name, jump, 3, "v[1] = v[2] * v[3] + a#.x"), *lowering))
    naive = Pressure(rows)
    found = {point: (words, slots) for point, _, words, slots in rows["pressure_at"]}
    assert found == {point: naive.after(point) for point in found} != {}


@pytest.mark.parametrize(("name", "jump"), CASES)
def test_five_times_the_size_gives_under_six_times_the_rows(name, jump):
    def rows_derived(size):
        profile = datalog.Profile()
        evaluator = datalog.cached_evaluator([RULES], ["peak_holder"])
        evaluator.run(facts_of([build(source(name, jump, size))]), profile=profile)
        return sum(cost.rows for cost in profile.costs())

    small, large = rows_derived(20), rows_derived(100)
    assert 4 * small < large < 6 * small
