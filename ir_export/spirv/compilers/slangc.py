"""Slang's compiler, which also takes HLSL."""

import re

from .description import Compiler, Request

_STAGES = {
    "vert": "vertex",
    "tesc": "hull",
    "tese": "domain",
    "geom": "geometry",
    "frag": "fragment",
    "comp": "compute",
    "task": "amplification",
    "mesh": "mesh",
    "rgen": "raygeneration",
    "rint": "intersection",
    "rahit": "anyhit",
    "rchit": "closesthit",
    "rmiss": "miss",
    "rcall": "callable",
}


def _attempts(request: Request) -> list[list[str]]:
    common = ["-target", "spirv", "-O0", "-fvk-use-entrypoint-name"]
    common += ["-entry", request.entry, "-stage", _STAGES[request.stage]]
    if request.target:
        common += ["-profile", f"spirv_{request.target.spirv_version.replace('.', '_')}"]
    # Slang makes values of most variables even so. With `-g2`, each leaves a shadow that is stored
    # to wherever the source assigns it.
    levels = ["-g2", "-g1"] if request.purpose == "lint" else ["-g1"]
    return [[*common, level, "-lang", request.language] for level in levels]


SLANGC = Compiler(
    programs=("slangc",),
    advice="it comes with the Vulkan SDK",
    attempts=_attempts,
    output_flag="-o",
    errors=(
        re.compile(
            r"(?m)^(?:\w+ )?error\[\w+\]: (?P<cause>.*)"
            r"(?:\n *--> (?P<file>.+):(?P<line>\d+):\d+\n.*\n.*\n *\| *\^+ (?P<detail>.*))?"
        ),
        re.compile(r"(?m)^(?P<file>.+?)\((?P<line>\d+)\): (?:\w+ )?error \d+: (?P<cause>.*)"),
    ),
    no_entry=re.compile(r"no function found matching entry point name"),
)
