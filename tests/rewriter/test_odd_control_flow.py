"""Control flow of odd shapes stays valid, and does the same."""

import subprocess

import pytest
from rewriter.integer_machine import buffer_after
from rewriter.odd_flow import odd_module
from shader_tools import assemble

from shaderfacts.rewriter.driver.pipeline import Options, optimize_modules

# The later seeds have a loop that heads straight into another, or a long continue construct.
SEEDS = [*range(30), 126, 228, 285, 306]
# In these a `break` from a switch passes an `if` that is decided.
FORKING_SEEDS = [176, 199, 234, 240, 573]
GROWING = ("inline", "to-ssa", "unswitch", "partial-unroll", "fold", "lcssa", "dead-code")


@pytest.mark.parametrize("passes", [None, GROWING], ids=["default", "growing"])
def test_odd_control_flow(passes):
    modules = [assemble(odd_module(seed)) for seed in SEEDS]
    modules += [assemble(odd_module(seed, forks=True)) for seed in FORKING_SEEDS]
    results = optimize_modules(modules, Options(passes))
    for seed, data, result in zip(SEEDS + FORKING_SEEDS, modules, results, strict=True):
        assert result.changes and not result.warning, seed
        done = subprocess.run(["spirv-val", "-"], input=result.data, capture_output=True)
        assert done.returncode == 0, (seed, done.stderr)
        for given in range(4):
            assert buffer_after(result.data, given) == buffer_after(data, given), seed
