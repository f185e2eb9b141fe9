"""Guesses pipelines from the names of files, and whether their authors numbered the interface."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from ..project.names import STAGES
from ..sources.inputs import Input, kind_of
from .stages import Links, Stage, Unit, flaw, stages_of

_WORDS = "|".join(sorted({*STAGES, "tcs", "tes"} - {"as"}, key=len, reverse=True))
_STAGE_WORD = re.compile(rf"(?i)(.*[._-]|)({_WORDS})((?:\.\w+)*)")
_BETWEEN = ("tess_evaluation", "geometry")
_WORDS_BETWEEN = ("tesc", "tese", "geom", "tcs", "tes")

_NOT_CODE = re.compile(r"(?ms)//[^\n]*|/\*.*?\*/|^[ \t]*#(?:\\\n|[^\n])*")
_DECLARATION = re.compile(
    r"(?:^|(?<=[;}]))\s*(?:layout\s*\([^()]*\)\s*|[a-z]+\s+){0,8}?"
    r"(in|out|varying|uniform|buffer)\s+\w[^;{(]*(?:\{[^{}]*\}|;)"
)
_NEWER_BUILT_IN = re.compile(r"(?i)\bSV_(ShadingRate|Barycentrics|ViewID|Start\w+Location)\b")
_NUMBERED = {"in": ["input"], "out": ["output"], "varying": ["input", "output"]}

#: A folder, and a file's name before and after the word for its stage.
Stem = tuple[str, str, str]


class Guesser:
    """Stages go together if they are in one file, or in files that differ only in that word."""

    def __init__(self, inputs: list[Input]) -> None:
        self._locations = {one.location for one in inputs}
        self._sizes = Counter(_stem(one.location) for one in inputs)
        self._groups: dict[Stem, list[Unit]] = defaultdict(list)

    def note(self, units: list[Unit]) -> bool:
        """The modules of one file. Return whether they may have a partner, and so are kept."""
        if not units:
            return False
        stem, kinds = _stem(units[0].input.location), {one.kind for one in stages_of(units)}
        if len(kinds) > 1 and "fragment" in kinds:  # It is whole, whatever its name.
            stem = stem[0], units[0].input.location, ""
        if is_kept := self._sizes[stem] > 1 or len(kinds) > 1 or not kinds.isdisjoint(_BETWEEN):
            self._groups[stem] += units
        return is_kept

    def link(self, links: Links) -> list[tuple[Stage, Stage]]:
        """Add the guesses. Return the fragment stages with each stray that may come before them."""
        strays: dict[str, list[Stage]] = defaultdict(list)
        fragments = []
        left_out = cache(self._stems_left_out)
        for stem, units in self._groups.items():
            stages = stages_of(units)
            own = [stage for stage in stages if stage.kind == "fragment"]
            if not own:
                strays[stem[0]] += [stage for stage in stages if stage.kind in _BETWEEN]
            is_whole = all(unit.code for unit in units) and not flaw(stages)
            # No pipeline has both, so the name is a topic's, and its stages may be of several.
            is_topic = {"vertex", "mesh"} <= {stage.kind for stage in stages}
            if is_whole and not is_topic and stem not in left_out(stem[0]):
                links.add(stages, matching_variants=True)
                fragments += [(stem[0], stage) for stage in own]
        return [(stray, stage) for folder, stage in fragments for stray in strays[folder]]

    def _stems_left_out(self, folder: str) -> set[Stem]:
        """Those with a stage between two others in a file that is not among the inputs."""
        paths = []
        with suppress(OSError):
            paths = [os.path.join(folder, name) for name in os.listdir(folder) if kind_of(name)]
        return {
            _stem(path)
            for path in paths
            if path not in self._locations
            and (found := _STAGE_WORD.fullmatch(os.path.basename(path)))
            and STAGES.get(word := found[2].lower(), word) in _WORDS_BETWEEN
        }


def unnumbered(language: str | None, texts: Iterable[str], names: Iterable[str]) -> set[str]:
    """Of `input`, `output` and `binding`: those that a source leaves to the compiler to number.

    OpenGL links such variables by name, and HLSL's registers are shifted by flags of the build.
    """
    found: set[str] = set()
    names = set(names)
    if language != "glsl" and "gl_DefaultUniformBlock" in names:  # It was written for OpenGL.
        return {"input", "output", "binding"}
    if language in ("hlsl", "slang"):
        text = "\n".join(texts)
        # glslang takes a push constant for a loose uniform, and a newer built-in for a varying.
        if "vk::binding" not in text or "$Global" in names:
            found.add("binding")
        if language == "hlsl" and _NEWER_BUILT_IN.search(text):
            found |= {"input", "output"}
        return found
    for text in texts if language == "glsl" else ():
        for declaration in _DECLARATION.finditer(_NOT_CODE.sub(" ", text)):
            whole, storage = declaration[0], declaration[1]
            if storage in _NUMBERED and "location" not in whole and " gl_" not in whole:
                found.update(_NUMBERED[storage])
            elif storage not in _NUMBERED and not re.search("binding|push_constant", whole):
                found.add("binding")
    return found


def _stem(location: str) -> Stem:
    folder, name = os.path.split(location)
    found = _STAGE_WORD.fullmatch(name)
    return (folder, found[1], found[3].lower()) if found else (folder, name, "")
