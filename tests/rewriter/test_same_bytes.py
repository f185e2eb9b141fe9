"""What the rewriter writes does not depend on the engine that runs its rules."""

import pytest
from differential.forms import build
from differential.shaders import random_shader

import shaderfacts


@pytest.mark.parametrize("seed", range(3))
def test_sqlite_gives_the_same_bytes(seed):
    shader = random_shader(seed)
    data = build(shader.source(), shader.stage, shader.form)
    result = shaderfacts.optimize(data)
    assert result != data
    assert shaderfacts.optimize(data, engine="sqlite") == result
