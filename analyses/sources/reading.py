"""Reads an input with all that compiling it needs, so that it can be hashed and sent anywhere."""

import hashlib
import os
import re
import stat
from collections.abc import Iterable
from contextlib import suppress
from itertools import product
from pathlib import PurePath
from typing import NamedTuple

from ...ir_export.facts import MOST_BYTES, BadInput
from ..errors import ShaderfactsError
from .inputs import GLSL_STAGES, Input, StrPath, as_text, printable

TARGET_ENVS = ("vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "opengl")
_INCLUDE = re.compile(rb'#[^\n]{0,80}?include\b[^\n"<]{0,80}["<]([^">\n\0]+)[">]')
_MOST_HEADERS = 10_000
# Starting a compiler costs about as much as analysing so many bytes of SPIR-V.
_COMPILER_WEIGHT = 50_000


class Flags(NamedTuple):
    """How GLSL and assembly are compiled."""

    include_dirs: tuple[StrPath, ...] = ()
    #: Each is `NAME` or `NAME=VALUE`.
    defines: tuple[str, ...] = ()
    target_env: str | None = None

    def check(self) -> None:
        if self.target_env not in (None, *TARGET_ENVS):
            known = ", ".join(TARGET_ENVS)
            raise ShaderfactsError(f"unknown --target-env `{self.target_env}`; use one of {known}")
        for define in self.defines:
            if not re.match(r"[A-Za-z_]\w*($|[=(])", define):
                raise ShaderfactsError(f"-D takes NAME or NAME=VALUE, not `{define}`")


class Source(NamedTuple):
    kind: str
    name: str
    content: bytes
    flags: Flags = Flags()
    #: For GLSL: its real folder, and the name and content of each header by real path.
    folder: str = ""
    headers: tuple[tuple[str, tuple[str, bytes]], ...] = ()
    #: Each folder on the way to a header, with the real folder that it is, or is a link to.
    ways: tuple[tuple[str, str], ...] = ()

    @property
    def digest(self) -> str:
        """Changes with anything that could change the compiled module."""
        rest = ascii((self.kind, self.name, self.flags, self.headers, self.ways))
        return hashlib.sha256(self.content + rest.encode()).hexdigest()


def read_source(input_: Input, flags: Flags) -> Source:
    try:
        content = _read(input_.path) if input_.content is None else input_.content
    except OSError as error:
        raise BadInput(f"cannot read it: {error.strerror}") from None
    if input_.kind is None and input_.path.lower().endswith(".glsl"):
        raise BadInput("its stage is not known; name it like `blur.frag` or `blur.frag.glsl`")
    if input_.kind == "assembly":
        return Source("assembly", input_.name, content, Flags(target_env=flags.target_env))
    if input_.kind not in GLSL_STAGES:
        return Source(input_.kind or "spirv", input_.name, content)
    folder, given = os.path.dirname(input_.path), as_text(flags.include_dirs)
    headers, ways = _headers(content, [folder, *given])
    flags = flags._replace(include_dirs=tuple(map(os.path.realpath, given)))
    found = tuple(sorted(headers.items())), tuple(sorted(ways.items()))
    return Source(input_.kind, input_.name, content, flags, os.path.realpath(folder), *found)


def weight(input_: Input) -> int:
    """What an input costs, in bytes of SPIR-V."""
    size = _COMPILER_WEIGHT if input_.kind in GLSL_STAGES else 0
    with suppress(OSError):
        size += os.path.getsize(input_.path) if input_.content is None else len(input_.content)
    return size


def _read(path: str) -> bytes:
    status = os.stat(path)
    if stat.S_ISDIR(status.st_mode):
        os.listdir(path)  # For the reason why it could not be searched.
    if not stat.S_ISREG(status.st_mode):
        raise BadInput("it is not a regular file")
    if status.st_size > MOST_BYTES:
        raise BadInput(f"it has {status.st_size:,} bytes, and the limit is {MOST_BYTES:,}")
    with open(path, "rb") as file:
        return file.read()


def _headers(
    content: bytes, folders: Iterable[str]
) -> tuple[dict[str, tuple[str, bytes]], dict[str, str]]:
    """Every file that an `#include` could mean, whichever way the conditionals go, and the ways.

    glslang looks beside every file on the way to an `#include`, so each name is tried in each
    folder. A new file that hides an old one thus changes the result too.
    """
    places = {os.path.realpath(folder): folder for folder in folders}
    names = _included(content)
    headers: dict[str, tuple[str, bytes]] = {}
    ways: dict[str, str] = {}
    tried: set[tuple[str, str]] = set()
    while untried := set(product(places, names)) - tried:
        tried |= untried
        for place, name in sorted(untried):
            with suppress(OSError, BadInput):
                header = _read(path := os.path.join(places[place], name))
                ways[place] = place
                *steps, file = PurePath(name).parts
                for step in steps:
                    way = os.path.join(place, step)
                    place = os.path.realpath(way)
                    ways[way if os.path.islink(way) else place] = place
                real = os.path.join(place, file)
                headers.setdefault(real, (_shortest(path, real), header))
                names |= _included(header)
                places.setdefault(place, os.path.dirname(path))
        if len(headers) > _MOST_HEADERS:
            raise BadInput(f"it may include over {_MOST_HEADERS:,} files, which is the limit")
    return headers, ways


def _included(content: bytes) -> set[str]:
    """To glslang a backslash is a slash, and its older versions know no absolute name."""
    names = {os.fsdecode(name).replace("\\", "/") for name in _INCLUDE.findall(content)}
    return names | {name.lstrip("/") for name in names}


def _shortest(path: str, real: str) -> str:
    """`link/..` is not the folder that holds `link`, so it cannot just be struck out."""
    tidy = os.path.normpath(path)
    if os.path.realpath(os.path.dirname(tidy)) != os.path.dirname(real):
        tidy = real if os.path.isabs(path) else os.path.relpath(real)
    return printable(tidy)
