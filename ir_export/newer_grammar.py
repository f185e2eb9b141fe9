"""Finds the SPIR-V grammar that a user has pointed at, for what the packaged one lacks."""

import os
from pathlib import Path

from .facts import BadInput

VARIABLE = "SHADERFACTS_GRAMMAR"
CORE = "spirv.core.grammar.json"
#: From the grammar's folder up to a checkout of SPIRV-Headers, or the Vulkan SDK of any system.
_PLACES = (
    *("", "unified1", "spirv/unified1", "include/spirv/unified1", "Include/spirv/unified1"),
    *("Include/spirv-headers", "x86_64/include/spirv/unified1", "macOS/include/spirv/unified1"),
)


def newer_grammar() -> Path | None:
    """The file of the core grammar, beside which those of the extended sets stand."""
    if not (given := os.environ.get(VARIABLE)):
        return None
    start = Path(given).expanduser()
    for path in (start, *(start / place / CORE for place in _PLACES)):
        if path.is_file():
            return path
    raise BadInput(f"{VARIABLE} is {given}, where there is no {CORE}")
