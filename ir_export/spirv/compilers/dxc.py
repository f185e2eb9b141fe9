"""Microsoft's compiler for HLSL."""

import re

from ..targets import Target
from .description import CLASSIC_STAGES, Compiler, Request

#: The ray stages are compiled as libraries.
_PROFILES = {
    "vert": "vs",
    "tesc": "hs",
    "tese": "ds",
    "geom": "gs",
    "frag": "ps",
    "comp": "cs",
    "task": "as",
    "mesh": "ms",
}


def _attempts(request: Request) -> list[list[str]]:
    profile = _PROFILES.get(request.stage, "lib")
    common = ["-spirv", "-T", f"{profile}_6_6", "-fspv-debug=line"]
    common += ["-E", request.entry] if profile != "lib" else []
    # Legalisation, which `-O0` still does, would optimise the code away.
    common += ["-O0"] if request.purpose == "run" else ["-fcgl", "-Vd"]
    if request.target:
        targets = [_spelt(request.target)]
    else:
        targets = ["vulkan1.1"] * (request.stage in CLASSIC_STAGES) + ["vulkan1.2", "vulkan1.3"]
    return [
        [*common, f"-fspv-target-env={target}", *types]
        for target in targets
        for types in ([], ["-enable-16bit-types"])
    ]


def _spelt(target: Target) -> str:
    if target.spirv == "1.4" and target.client in (None, "vulkan1.1"):
        return "vulkan1.1spirv1.4"
    return "universal1.5" if target == Target(None, "1.5") else target.vulkan


DXC = Compiler(
    programs=("dxc",),
    advice="it comes with the Vulkan SDK",
    attempts=_attempts,
    output_flag="-Fo",
    errors=(
        re.compile(r"(?m)^(?:(?P<file>.+?):(?P<line>\d+):\d+: )?(?:fatal )?error: (?P<cause>.*)"),
    ),
    no_entry=re.compile(r"missing entry point definition|cannot find entry function"),
)
