"""What a compiler is asked to do, and what we have to know about one."""

import re
from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Literal, NamedTuple

from ...facts import BadInput
from ..targets import Target
from .mirror import Mirror

#: To `lint`, a module keeps a trace of each assignment. To `run`, it is made legal for a driver.
Purpose = Literal["analyze", "lint", "run"]
CLASSIC_STAGES = ("vert", "tesc", "tese", "geom", "frag", "comp")


class NoSuchEntry(BadInput):
    """The source compiles, but does not define the entry point."""


class Request(NamedTuple):
    source: bytes
    #: As GLSL's suffixes spell it.
    stage: str
    name: str
    #: The real folder that the source lies in.
    folder: str
    #: The name and content of whatever it may include, by real path.
    headers: Mapping[str, tuple[str, bytes]] = MappingProxyType({})
    #: Each folder that leads to a header, with its real path.
    ways: Sequence[tuple[str, str]] = ()
    include_dirs: Sequence[str] = ()
    defines: Sequence[str] = ()
    target: Target | None = None
    language: str = "glsl"
    entry: str = "main"
    purpose: Purpose = "analyze"


class Compiler(NamedTuple):
    #: The names that its program goes by.
    programs: tuple[str, ...]
    #: How to get it.
    advice: str
    #: Lists of arguments to try in turn, less the macros, the folders and the files.
    attempts: Callable[[Request], list[list[str]]]
    #: Goes before the name of the file to write.
    output_flag: str
    #: Each finds an error, with the groups `cause`, and `file` and `line` if it has a place.
    errors: tuple[re.Pattern[str], ...]
    #: Finds the words in which it says that the entry point is missing.
    no_entry: re.Pattern[str]
    #: The text that it needs in place of a file's, which is the shader itself or a header.
    prepare: Callable[[bytes, bool, Request, Mirror], bytes] | None = None
    #: The shader is compiled under this name, if the compiler cannot take every real one.
    stand_in: str | None = None
