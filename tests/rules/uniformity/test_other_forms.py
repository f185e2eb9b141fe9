"""The checks give the same verdicts after an optimiser and from NIR, and heed the stage before."""

import shutil
import subprocess
from pathlib import Path

import pytest
from shader_tools import ROOT

import shaderfacts

CHECKS = ("divergent-barrier", "divergent-derivative", "missing-nonuniform")


def verdicts(modules):
    found = shaderfacts.lint(modules, select=CHECKS, resources=shaderfacts.Resources(jobs=1))
    return {(Path(finding["module"]).name, finding["check"]) for finding in found}


def test_optimised_modules(tmp_path):
    wanted = set()
    for faulty in ROOT.glob("tests/hazards/*.bad.*"):
        for check in (check for check in CHECKS if f"expect: {check}" in faulty.read_text()):
            wanted.add((f"{faulty.name}.spv", check))
            for shader in faulty, faulty.with_name(faulty.name.replace(".bad.", ".good.")):
                module = tmp_path / f"{shader.name}.spv"
                compile_ = ["glslangValidator", "--quiet", "--target-env", "vulkan1.1", shader]
                subprocess.run([*compile_, "-o", module], check=True)
                subprocess.run(["spirv-opt", "-O", module, "-o", module], check=True)
    assert {check for _, check in wanted} == set(CHECKS)
    assert verdicts([tmp_path]) == wanted


def test_nir():
    """What RADV 22.3 makes of the pair `pass_count_from_buffer`."""
    dumps = sorted(Path(__file__).parent.glob("pass_count.*.nir"))
    assert len(dumps) == 2
    assert verdicts(dumps) == {("pass_count.bad.nir", "divergent-barrier")}


@pytest.mark.parametrize(("skin", "count"), [("chosen", 0), ("chosen + gl_InstanceIndex", 1)])
def test_the_stage_before_decides_whether_an_input_varies(tmp_path, skin, count):
    shutil.copy(ROOT / "tests/hazards/texture_by_varying.bad.frag", tmp_path / "model.frag")
    (tmp_path / "model.vert").write_text(
        f"""#version 450
        layout(push_constant) uniform Draw {{ int chosen; }};
        layout(location = 0) in vec2 corner;
        layout(location = 0) out vec2 uv;
        layout(location = 1) flat out int skin;
        void main() {{ uv = corner; skin = {skin}; gl_Position = vec4(corner, 0, 1); }}"""
    )
    assert len(verdicts([tmp_path])) == count
