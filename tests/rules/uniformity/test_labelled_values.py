"""Comments in shaders say over which scope a stored value is uniform, and `in` which its block."""

import re
import subprocess
from pathlib import Path

import pytest
from shader_tools import analysed

SOURCES = sorted(Path(__file__).with_name("cases").iterdir())
FORMS = {"raw": [], "ssa": ["--ssa-rewrite"]}
#: The widest uniform scope, by the narrowest that varies.
WIDEST = {
    "quad": "none",
    "subgroup": "quad",
    "workgroup": "subgroup",
    "dispatch": "workgroup",
    None: "dispatch",
}


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder, modules = tmp_path_factory.mktemp("uniformity"), {}
    for source in SOURCES:
        compiler = ["glslangValidator", "--quiet", "-g", "--target-env", "vulkan1.2", source]
        subprocess.run([*compiler, "-o", folder / "out.spv"], check=True)
        for form, passes in FORMS.items():
            command = ["spirv-opt", *passes, folder / "out.spv", "-o", "-"]
            modules[f"{form}-{source.name}.spv"] = subprocess.check_output(command)
    return analysed(folder, modules)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.name)
def test_scopes(db, source, form):
    stored = db.execute(
        """SELECT line, scope, within FROM uniformity JOIN store USING (value)
        LEFT JOIN divergent_block USING (block) WHERE module GLOB ? ORDER BY store""",
        [f"*/{form}-{source.name}.spv"],
    )
    scopes = {line: (scope, WIDEST[within]) for line, scope, within in stored}
    found, wanted = {}, {}
    for line, text in enumerate(source.read_text().splitlines(), 1):
        if label := re.search(r"expect: (\w+)(?: in (\w+))?", text):
            wanted[line] = tuple(filter(None, label.groups()))
            found[line] = scopes[line][: len(wanted[line])]
    assert wanted
    assert found == wanted
