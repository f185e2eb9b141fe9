"""A damaged module is rewritten, left alone or refused, and never gives a traceback or a hang."""

from collections import Counter

import pytest
from damage import damaged

from shaderfacts import BadInput
from shaderfacts.ir_export.spirv import read_module
from shaderfacts.rewriter.driver.pipeline import Options, optimize_modules


@pytest.mark.parametrize("passes", [None, ("inline", "lcssa", "unswitch", "partial-unroll")])
def test_damage_gives_a_result_or_one_line(passes):
    modules = [damaged(seed) for seed in range(300)]
    seen = Counter()
    for data, result in zip(modules, optimize_modules(modules, Options(passes)), strict=True):
        if isinstance(result, BadInput):
            assert "\n" not in str(result)
            seen["refused"] += 1
        elif result.warning:
            assert result.data == data
            seen["left alone"] += 1
        else:
            read_module(result.data)
            seen["rewritten"] += result.data != data
    assert len(+seen) == 3, seen
