"""The rules work on ranges, and skip code and points; the oracle does neither."""

import pytest

from pressure.naive import Pressure
from pressure.support import random_module, rows_of


@pytest.mark.parametrize("seed", range(12))
def test_every_figure_is_that_of_naive_liveness(seed):
    rows = rows_of(random_module(seed))
    naive = Pressure(rows)
    expected = {point: naive.after(point) for point, *_ in rows["pressure_at"]}
    assert len(expected) > 100
    assert {row[0]: row[2:] for row in rows["pressure_at"]} == expected

    def highest(first, last):
        within = [pressure for point, pressure in expected.items() if first <= point <= last]
        return tuple(map(max, zip(*within, strict=True)))

    ends = {function: last for function, _, _, last in rows["function"]}
    assert len(rows["peak_pressure"]) == len(ends)
    for function, components, slots, components_at, slots_at in rows["peak_pressure"]:
        assert (components, slots) == highest(function, ends[function])
        points = sorted(point for point in expected if function < point <= ends[function])
        assert components_at == next(p for p in points if expected[p][0] == components)
        assert slots_at == next(p for p in points if expected[p][1] == slots)
        holders = [row[2:] for row in rows["peak_holder"] if row[:2] == (function, "components")]
        assert {holder for holder, _ in holders} == {unit[0] for unit in naive.live[components_at]}
        assert sum(size for _, size in holders) == components

    loops = [(loop, *highest(loop, last)) for loop, _, _, last, _ in rows["loop_construct"]]
    assert sorted(rows["loop_pressure"]) == sorted(loops)
