"""The files that a command works on, and what their names say of them."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..project.names import LANGUAGES, STAGES, SUFFIX_STAGES

StrPath = str | os.PathLike[str]

#: By suffix, the kinds of file that `front_end` reads.
KINDS = {
    ".spv": "spirv",
    ".spvasm": "assembly",
    ".nir": "nir",
    **{f".{stage}": "glsl" for stage in SUFFIX_STAGES},
    **{f".{language}": language for language in LANGUAGES},
}
#: The kinds that a compiler makes SPIR-V of. A project's file names the one for a `command`.
COMPILED = (*LANGUAGES, "command")


class Input(NamedTuple):
    #: As it was given, or below the folder as that was given.
    path: str
    #: The path below the folder that was given; for a file, its name.
    relative: str
    #: One of `KINDS` or `COMPILED`, or None for a file that was named but has no known suffix.
    kind: str | None
    #: What it is called in a database, where another file may have its path for a name.
    alias: str | None = None
    #: Of an input that was given in memory, and has no file.
    content: bytes | None = None
    #: The suffix of the one module of the file that is meant; by default all are.
    part: str | None = None

    @property
    def name(self) -> str:
        return self.alias or printable(self.path)

    @property
    def location(self) -> str:
        return absolute(self.path) if self.content is None else f"<memory>/{self.path}"


Argument = StrPath | Input
#: Paths, SPIR-V bytes, or the contents of files by their names.
GivenInputs = StrPath | bytes | Iterable[Argument | bytes] | Mapping[str, bytes | str]


def as_arguments(given: GivenInputs) -> list[Argument]:
    def in_memory(name: str | None, content: bytes | str) -> Input:
        data = content.encode() if isinstance(content, str) else bytes(content)
        name = name or f"{hashlib.sha256(data).hexdigest()[:12]}.spv"
        return Input(name, name, kind_of(name), content=data)

    if isinstance(given, Mapping):
        return [in_memory(name, content) for name, content in given.items()]
    each = [given] if isinstance(given, str | os.PathLike | bytes | bytearray) else given
    return [
        one if isinstance(one, str | os.PathLike | Input) else in_memory(None, one) for one in each
    ]


def absolute(path: StrPath) -> str:
    """As `os.path.abspath`, but `..` after a link leads where the system takes it."""
    head, up, tail = f"{os.fspath(path)}/".rpartition("/../")
    return os.path.abspath(f"{os.path.realpath(head + up)}/{tail}" if up else path)


def printable(path: str) -> str:
    """A file's name need not be UTF-8, but text in SQLite must."""
    return os.fsencode(path).decode(errors="backslashreplace")


def as_text(paths: Iterable[Argument]) -> list[str]:
    return [os.fspath(path) for path in paths if not isinstance(path, Input)]


def kind_of(path: str) -> str | None:
    return KINDS.get(os.path.splitext(path.lower())[1])


def stage_of(path: str) -> str | None:
    """Of `a.frag`, `a.frag.glsl` or `a.ps.hlsl`."""
    stem, suffix = os.path.splitext(path.lower())
    if suffix[1:] in LANGUAGES:
        return STAGES.get(os.path.splitext(stem)[1][1:])
    return STAGES.get(suffix[1:])
