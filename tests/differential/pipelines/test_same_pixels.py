"""Linked pipelines draw the pixels that they drew before. PIPELINES=200 tries more of them."""

import os
import subprocess
from pathlib import Path

from differential.optimizer.lavapipe import environment
from shaderfacts.ir_export.spirv import tools

from .random_pipelines import pipeline

PIXEL_BYTES = 16 * 16 * 16


def drawn(folder, pipelines):
    paths = [",".join(f"{folder}/{name}.spv" for name in names) for names in pipelines]
    done = subprocess.run(["./draw", *paths], env=environment(), stdout=subprocess.PIPE, check=True)
    return [done.stdout[at : at + PIXEL_BYTES] for at in range(0, len(done.stdout), PIXEL_BYTES)]


def test_linked_pipelines_draw_the_same_pixels(cli):
    source = Path(__file__).with_name("draw.c")
    subprocess.run(["cc", source, "-o", "draw", "-lvulkan"], check=True)
    Path("in").mkdir()
    pipelines, project = [], ""
    for seed in range(int(os.environ.get("PIPELINES", "4"))):
        stages = {f"{seed}.{suffix}": text for suffix, text in pipeline(seed).items()}
        for name, text in stages.items():
            Path("in", name).write_text(text)
        pipelines.append(list(stages))
        project += f"[[pipelines]]\nstages = {[f'in/{name}' for name in stages]}\n"
    assert cli("optimize", "in", "-o", "before", "-j", "1").status == 0
    Path("shaderfacts.toml").write_text(project)
    ran = cli("optimize", "in", "-o", "after", "-j", "1")
    assert (ran.status, "warning" in ran.err, "unused-outputs" in ran.out) == (0, False, True)
    assert not any(tools.validate(path.read_bytes()) for path in Path("after").glob("*.spv"))
    Path("shaderfacts.toml").unlink()
    linted = cli("lint", "after", "--select", "stage-mismatch,unused-output", "-j", "1")
    assert "[stage-mismatch]" not in linted.out
    assert linted.status < 2
    before, after = drawn("before", pipelines), drawn("after", pipelines)
    assert len(before) == len(pipelines)
    assert all(map(any, before))
    assert [seed for seed, pixels in enumerate(before) if pixels != after[seed]] == []
