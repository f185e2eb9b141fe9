"""Reads a file, and finds those that it may include or import."""

import os
import re
import stat
from collections.abc import Iterable
from contextlib import suppress
from itertools import product
from pathlib import PurePath

from ...ir_export.facts import MOST_BYTES, BadInput
from .inputs import printable

_INCLUDE = re.compile(rb'#[^\n]{0,80}?include\b[^\n"<]{0,80}["<]([^">\n\0]+)[">]')
_IMPORT = re.compile(rb'(?:import|__include|implementing)\s+(?:"([^"\n\0]+)"|([\w.]+))\s*;')
_MOST_HEADERS = 10_000


def read_file(path: str) -> bytes:
    status = os.stat(path)
    if stat.S_ISDIR(status.st_mode):
        os.listdir(path)  # For the reason why it could not be searched.
    if not stat.S_ISREG(status.st_mode):
        raise BadInput("it is not a regular file")
    if status.st_size > MOST_BYTES:
        raise BadInput(f"it has {status.st_size:,} bytes, and the limit is {MOST_BYTES:,}")
    with open(path, "rb") as file:
        return file.read()


def find_headers(
    content: bytes, folders: Iterable[str], has_imports: bool
) -> tuple[dict[str, tuple[str, bytes]], dict[str, str]]:
    """Every file that an `#include` could mean, whichever way the conditionals go, and the ways.

    glslang looks beside every file on the way to an `#include`, so each name is tried in each
    folder. A new file that hides an old one thus changes the result too.
    """
    places = {os.path.realpath(folder): folder for folder in folders}
    names = included(content, has_imports)
    headers: dict[str, tuple[str, bytes]] = {}
    ways: dict[str, str] = {}
    tried: set[tuple[str, str]] = set()
    while untried := set(product(places, names)) - tried:
        tried |= untried
        for place, name in sorted(untried):
            with suppress(OSError, BadInput):
                header = read_file(path := os.path.join(places[place], name))
                ways[place] = place
                *steps, file = PurePath(name).parts
                for step in steps:
                    way = os.path.join(place, step)
                    place = os.path.realpath(way)
                    ways[way if os.path.islink(way) else place] = place
                real = os.path.join(place, file)
                headers.setdefault(real, (_shortest(path, real), header))
                names |= included(header, has_imports)
                places.setdefault(place, os.path.dirname(path))
        if len(headers) > _MOST_HEADERS:
            raise BadInput(f"it may include over {_MOST_HEADERS:,} files, which is the limit")
    return headers, ways


def included(content: bytes, has_imports: bool = False) -> set[str]:
    """To glslang a backslash is a slash, and its older versions know no absolute name."""
    names = {os.fsdecode(name).replace("\\", "/") for name in _INCLUDE.findall(content)}
    for quoted, dotted in _IMPORT.findall(content) if has_imports else ():
        name = os.fsdecode(quoted or dotted.replace(b".", b"/")).removesuffix(".slang")
        names |= {f"{name}.slang", f"{name.replace('_', '-')}.slang"}
    return names | {name.lstrip("/") for name in names}


def _shortest(path: str, real: str) -> str:
    """`link/..` is not the folder that holds `link`, so it cannot just be struck out."""
    tidy = os.path.normpath(path)
    if os.path.realpath(os.path.dirname(tidy)) != os.path.dirname(real):
        tidy = real if os.path.isabs(path) else os.path.relpath(real)
    return printable(tidy)
