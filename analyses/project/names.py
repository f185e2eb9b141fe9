"""The languages and stages, as flags, suffixes, attributes and pragmas spell them."""

import re
from collections.abc import Iterable

LANGUAGES = ("glsl", "hlsl", "slang")
#: By GLSL's suffix, the other names of a stage.
_STAGE_NAMES = {
    "vert": "vertex vs",
    "tesc": "tesscontrol tessellation_control hull hs",
    "tese": "tesseval tessellation_evaluation domain ds",
    "geom": "geometry gs",
    "frag": "fragment pixel ps fs",
    "comp": "compute cs",
    "task": "amplification as",
    "mesh": "ms",
    "rgen": "raygeneration raygen",
    "rint": "intersection intersect",
    "rahit": "anyhit",
    "rchit": "closesthit closest",
    "rmiss": "miss",
    "rcall": "callable",
}
SUFFIX_STAGES = tuple(_STAGE_NAMES)
STAGES = {name: stage for stage, names in _STAGE_NAMES.items() for name in (stage, *names.split())}
IDENTIFIER = re.compile(r"[A-Za-z_]\w*")


def unknown(what: str, given: str, known: Iterable[str], listed: Iterable[str] = ()) -> str:
    """A message that suggests the nearest of the `known`, or else gives the `listed`, or all."""
    from difflib import get_close_matches

    near = get_close_matches(given.lower(), known := list(known), n=1)
    hint = f"did you mean `{near[0]}`?" if near else f"use one of {', '.join(listed or known)}"
    return f"unknown {what} `{given}`; {hint}"
