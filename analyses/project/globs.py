"""Patterns for paths: `*` within a name, `**` across folders, and `{a,b}`. Case does not count."""

import os
import re
from fnmatch import fnmatchcase
from functools import cache

_MOST_ALTERNATIVES = 256
_BRACES = re.compile(r"{([^{}]*,[^{}]*)}")


def matches(pattern: str, path: str) -> bool:
    """Both are relative to one folder."""
    names = _steps(path)
    return any(len(names) in _ends(steps, names) for steps in _alternatives(pattern))


def covers(pattern: str, path: str) -> bool:
    """Whether it matches the path or a folder above it. A bare name matches at any depth."""
    names = _steps(path)
    is_bare = "/" not in pattern.replace("\\", "/").rstrip("/")
    return any(
        _ends(("**", *steps) if is_bare else steps, names) - {0} for steps in _alternatives(pattern)
    )


def fixed_start(pattern: str) -> str:
    """The folder that all of its matches lie in."""
    return os.path.dirname(re.split(r"[*?\[{]", pattern.replace("\\", "/"))[0])


def _steps(path: str) -> tuple[str, ...]:
    return tuple(step for step in re.split(r"[/\\]", path.lower()) if step not in ("", "."))


@cache
def _alternatives(pattern: str) -> list[tuple[str, ...]]:
    """Raises ValueError if there are too many."""
    waiting, plain = [pattern], []
    while waiting:
        if braces := _BRACES.search(text := waiting.pop()):
            before, after = text[: braces.start()], text[braces.end() :]
            waiting += [before + choice + after for choice in braces[1].split(",")]
        else:
            plain.append(_steps(text))
        if len(waiting) + len(plain) > _MOST_ALTERNATIVES:
            raise ValueError(f"its braces give over {_MOST_ALTERNATIVES} patterns")
    return plain


def _ends(steps: tuple[str, ...], names: tuple[str, ...]) -> set[int]:
    """How many of the names the steps can take up. No wildcard stands for `..`."""
    ends = {0}
    for step in steps:
        if step == "**":
            first = min((end for end in ends if names[end : end + 1] != ("..",)), default=None)
            ends = set() if first is None else set(range(first, len(names) + 1))
        else:
            ends = {end + 1 for end in ends if end < len(names) and _fits(names[end], step)}
    return ends


def _fits(name: str, step: str) -> bool:
    return name == step or (name != ".." and fnmatchcase(name, step))
