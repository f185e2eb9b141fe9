import subprocess
from pathlib import Path

import pytest
from module_facts import compiled
from shader_tools import analysed, assemble

SHADERS = Path(__file__).with_name("shaders")
#: HLSL is left as its front end gives it, with its handles in ordinary variables.
OPTIONS = {"opengl.frag": "-G", "material.frag.hlsl": "-V -D -Od -e main"}


def module_of(path):
    if path.suffix == ".spvasm":
        return assemble(path.read_text())
    if path.name not in OPTIONS:
        return compiled(path)
    command = ["glslangValidator", "--quiet", *OPTIONS[path.name].split(), path]
    return subprocess.check_output([*command, "-o", "/dev/stdout"])


@pytest.fixture(scope="session")
def interfaces(tmp_path_factory):
    """The database of `shaders/`. Each module is called by its file's first word."""
    files = {f"{path.name.split('.')[0]}.spv": module_of(path) for path in SHADERS.iterdir()}
    return analysed(tmp_path_factory.mktemp("interfaces"), files)
