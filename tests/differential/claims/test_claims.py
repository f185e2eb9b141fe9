"""The quick mode, and proof that it notices a broken rule."""

import shutil
from collections import Counter

import pytest

from differential.claims.shaders import random_shader
from differential.claims.statements import RELATIONS, RULES
from differential.claims.trials import refutations
from differential.forms import build

SEEDS = range(24)
# By the relation that it spoils: a file, a part of a rule, and what takes its place.
SLIPS = {
    # A phi is uniform if its inputs are, whatever branch chooses between them.
    "uniform": ("uniformity/graph.dl", "(other != source ; at != from)", "at != from"),
    # A sum is no wider than its first operand.
    "value_range": (
        "ranges/operations.dl",
        "spread_sum(top, left_spread, right_spread, spread), least",
        "spread = left_spread, least",
    ),
    # To leave by the top test is a trip.
    "trip_count": ("loops/counts/trip_counts.dl", "min(1, max(0, point - test))", "1"),
}


@pytest.fixture(scope="module")
def modules():
    shaders = map(random_shader, SEEDS)
    return {shader.seed: build(shader.source(), shader.stage, shader.form) for shader in shaders}


def test_no_run_refutes_the_rules(modules):
    tally = Counter()
    refuted = {seed: refutations(module, seed, tally) for seed, module in modules.items()}
    assert refuted == {seed: {} for seed in SEEDS}
    assert RELATIONS.keys() - tally.keys() == {"top_test", "terminator"}


def test_broken_rules_are_caught(modules, tmp_path):
    rules = shutil.copytree(RULES.parent, tmp_path / "rules")
    for path, right, wrong in SLIPS.values():
        text = (rules / path).read_text("utf-8")
        assert right in text, f"{path} has changed; break it in another way"
        (rules / path).write_text(text.replace(right, wrong), "utf-8")
    missed = set(SLIPS)
    for seed, module in modules.items():
        refuted = missed and refutations(module, seed, Counter(), rules / RULES.name)
        missed -= {relation for relation, _ in refuted}
    assert not missed
