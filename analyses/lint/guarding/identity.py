"""What makes a finding the same finding after its file was edited."""

import hashlib
import os
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..found import Found, code_of, subject


class Identity(NamedTuple):
    """It has no line number, and does not change with comments or layout."""

    file: str
    function: str
    check: str
    subject: str
    #: Its line of source, or else its instruction.
    code: str


def identity(found: Found, root: Path) -> Identity:
    finding, place = found.finding, found.finding.place
    code = code_of(place.source or place.instruction)
    # For HLSL, glslang and DXC move the entry point's body to `@main` and `src.main`.
    function = (place.function or "").removeprefix("@").removeprefix("src.")
    return Identity(below(root, found.file), function, finding.check, subject(finding), code)


def below(root: Path, path: str) -> str:
    """With links resolved, and with slashes on any system."""
    real = os.path.realpath(path)
    with suppress(ValueError):  # It is on another drive.
        real = os.path.relpath(real, root)
    return Path(real).as_posix()


def fingerprints(found: Iterable[Found], root: Path) -> list[str]:
    """Findings of one identity are counted off in their order."""
    seen: Counter[Identity] = Counter()
    prints = []
    for own in (identity(each, root) for each in found):
        seen[own] += 1
        prints.append(f"{hashlib.sha256(ascii(tuple(own)).encode()).hexdigest()[:16]}:{seen[own]}")
    return prints


def unmatched(
    these: Sequence[tuple[Hashable, str]], those: Sequence[tuple[Hashable, str]]
) -> list[int]:
    """The positions in `these` that find no partner of their own in `those`.

    Each is an identity and the line before. Those that agree in both are paired first.
    """
    exact, loose = Counter(those), Counter(own for own, _ in those)
    waiting, left = [], []
    for position, each in enumerate(these):
        if exact[each]:
            exact[each] -= 1
            loose[each[0]] -= 1
        else:
            waiting.append(position)
    for position in waiting:
        loose[own := these[position][0]] -= 1
        if loose[own] < 0:
            left.append(position)
    return left
