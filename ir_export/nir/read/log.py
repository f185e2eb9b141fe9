"""Finds the shaders in a log, whatever stands before their lines and between them."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ...facts import BadInput

_HEADER = re.compile(r"shader: MESA_SHADER_\w+\s*$")
_LONGEST_MARGIN = 200


class Dump(NamedTuple):
    """The lines from one shader's header to the next, less their margin."""

    first_line: int
    text: str

    def to_bytes(self) -> bytes:
        return f"{self.first_line}\n{self.text}".encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Dump":
        first_line, _, text = data.decode().partition("\n")
        return cls(int(first_line), text)


def split_log(content: bytes) -> list[bytes]:
    """What `export_nir` takes, for each shader."""
    text = content.decode("utf-8-sig", errors="replace")
    # Web pages turn runs of spaces into no-break ones.
    text = text.replace("\xa0", " ").replace("\0", "\ufffd")
    lines = [line.rstrip() for line in text.split("\n")]
    starts = [at for at, line in enumerate(lines) if "shader: " in line and _HEADER.search(line)]
    if not starts:
        raise BadInput("no NIR shader in it: a dump starts with a line `shader: MESA_SHADER_...`")
    return [
        Dump(start + 1, "\n".join(_without_margin(lines[start:end])).rstrip()).to_bytes()
        for start, end in pairwise([*starts, len(lines)])
    ]


def _without_margin(lines: list[str]) -> Iterator[str]:
    """What stands before the header is a quote mark, an indent or a logger's tag and time."""
    margin, word, stage = lines[0].rpartition("shader: ")
    yield word + stage
    fixed_parts = re.split(r" *\d+", margin[:_LONGEST_MARGIN])
    prefix = re.compile(r" *+\d++".join(map(re.escape, fixed_parts)))
    for line in lines[1:]:
        found = prefix.match(line + " ")
        yield line[found.end() :] if found else line
