"""Finds the files that the arguments of a command stand for."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..errors import ShaderfactsError

StrPath = str | os.PathLike[str]

GLSL_STAGES = (
    *("vert", "tesc", "tese", "geom", "frag", "comp", "task", "mesh"),
    *("rgen", "rint", "rahit", "rchit", "rmiss", "rcall"),
)
#: By suffix, the kinds of file that `front_end` reads.
KINDS = {
    ".spv": "spirv",
    ".spvasm": "assembly",
    ".nir": "nir",
    **{f".{stage}{ending}": stage for stage in GLSL_STAGES for ending in ("", ".glsl")},
}


class Input(NamedTuple):
    #: As it was given, or below the folder as that was given.
    path: str
    #: The path below the folder that was given; for a file, its name.
    relative: str
    #: A value of `KINDS`, or None for a file that was named but has no known suffix.
    kind: str | None
    #: What it is called in a database, where another file may have its path for a name.
    alias: str | None = None
    #: Of an input that was given in memory, and has no file.
    content: bytes | None = None

    @property
    def name(self) -> str:
        return self.alias or printable(self.path)

    @property
    def location(self) -> str:
        return absolute(self.path) if self.content is None else f"<memory>/{self.path}"


Argument = StrPath | Input
#: Paths, SPIR-V bytes, or the contents of files by their names.
GivenInputs = StrPath | bytes | Iterable[StrPath | bytes] | Mapping[str, bytes | str]


def as_arguments(given: GivenInputs) -> list[Argument]:
    def in_memory(name: str | None, content: bytes | str) -> Input:
        data = content.encode() if isinstance(content, str) else bytes(content)
        name = name or f"{hashlib.sha256(data).hexdigest()[:12]}.spv"
        return Input(name, name, _kind(name), content=data)

    if isinstance(given, Mapping):
        return [in_memory(name, content) for name, content in given.items()]
    each = [given] if isinstance(given, str | os.PathLike | bytes | bytearray) else given
    return [one if isinstance(one, str | os.PathLike) else in_memory(None, one) for one in each]


def absolute(path: StrPath) -> str:
    """As `os.path.abspath`, but `..` after a link leads where the system takes it."""
    head, up, tail = f"{os.fspath(path)}/".rpartition("/../")
    return os.path.abspath(f"{os.path.realpath(head + up)}/{tail}" if up else path)


def printable(path: str) -> str:
    """A file's name need not be UTF-8, but text in SQLite must."""
    return os.fsencode(path).decode(errors="backslashreplace")


def as_text(paths: Iterable[Argument]) -> list[str]:
    return [os.fspath(path) for path in paths if not isinstance(path, Input)]


def find_inputs(arguments: Sequence[Argument]) -> list[Input]:
    """Each file once, sorted by path."""
    found = {one.location: one for one in arguments if isinstance(one, Input)}
    for argument in as_text(arguments):
        if os.path.isdir(argument):
            inputs = list(_search(argument))
        else:
            inputs = [Input(argument, os.path.basename(argument), _kind(argument))]
        for input_ in inputs:
            found.setdefault(input_.location, input_)
    return sorted(found.values(), key=lambda input_: input_.path)


def no_inputs(arguments: Iterable[Argument]) -> ShaderfactsError:
    places = ", ".join(as_text(arguments)) or "the arguments"
    suffixes = " ".join(suffix for suffix in KINDS if not suffix.endswith(".glsl"))
    return ShaderfactsError(f"no shaders in {places}; the known suffixes are {suffixes}")


def _kind(path: str) -> str | None:
    stem, suffix = os.path.splitext(path.lower())
    return KINDS.get(os.path.splitext(stem)[1] + suffix) or KINDS.get(suffix)


def _search(top: str) -> Iterator[Input]:
    # Each folder comes with those above it, so that a link back up is not followed for ever.
    waiting: list[tuple[str, frozenset[str]]] = [("", frozenset())]
    while waiting:
        below, above = waiting.pop()
        folder = os.path.join(top, below)
        if (real := os.path.realpath(folder)) in above:
            continue
        try:
            names = os.listdir(folder)
        except OSError:
            yield Input(folder, below, None)  # Reading it will fail too, and say why.
            continue
        for name in names:
            path, relative = os.path.join(folder, name), os.path.join(below, name)
            if os.path.isdir(path):
                waiting.append((relative, above | {real}))
            elif kind := _kind(name):
                yield Input(path, relative, kind)
