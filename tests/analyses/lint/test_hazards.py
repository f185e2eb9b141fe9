"""Of each pair in tests/hazards/, lint finds the labelled fault, and nothing in the mended twin."""

import re
import subprocess
from pathlib import Path

import pytest
from shader_tools import ROOT

import shaderfacts
from shaderfacts.analyses.lint.checks import choose

SHADERS = sorted(ROOT.glob("tests/hazards/*.*.*"))
LABELS = {
    path.name: (found[1], number)
    for path in SHADERS
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1)
    if (found := re.search(r"expect: ([\w-]+)", line))
}
HAZARDS = {check for check, _ in LABELS.values()}
FAULTY = [path.name for path in SHADERS if ".bad." in path.name]


def in_ssa_form(shader, folder):
    module = folder / f"{shader.name}.spv"
    compile_ = ["glslangValidator", "--quiet", "-g", "--target-env", "vulkan1.1", shader]
    subprocess.run([*compile_, "-o", module], check=True)
    subprocess.run(["spirv-opt", "--ssa-rewrite", module, "-o", module], check=True)
    return module


@pytest.fixture(scope="module", params=["glsl", "ssa"])
def findings(request, tmp_path_factory):
    """The findings of each shader, by its name."""
    folder = tmp_path_factory.mktemp("hazards")
    inputs = SHADERS if request.param == "glsl" else [in_ssa_form(s, folder) for s in SHADERS]
    by_shader = {shader.name: [] for shader in SHADERS}
    for found in shaderfacts.lint(inputs, select=HAZARDS, resources=shaderfacts.Resources(jobs=1)):
        assert found["check"] != "bad-input", found["message"]
        by_shader[Path(found["module"]).name.removesuffix(".spv")].append(found)
    return by_shader


@pytest.mark.parametrize("name", FAULTY)
def test_the_fault_is_found(findings, name):
    check, line = LABELS[name]
    own = [finding for finding in findings[name] if finding["check"] == check]
    assert own
    assert all(finding["line"] for finding in own)
    # An output's label is on its declaration, for which a module has no line.
    if check != "unwritten-output":
        assert line in {place["line"] for finding in own for place in (finding, *finding["notes"])}


@pytest.mark.parametrize("name", FAULTY)
def test_the_mended_twin_gives_no_alarm(findings, name):
    # A check that is off by default answers only for its own pairs.
    excused = set(choose((), (), []).ignored) - {LABELS[name][0]}
    alarms = findings[name.replace(".bad.", ".good.")]
    assert [alarm["message"] for alarm in alarms if alarm["check"] not in excused] == []
