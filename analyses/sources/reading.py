"""Reads an input with all that compiling it needs, so that it can be hashed and sent anywhere."""

import hashlib
import os
import re
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from ...ir_export.facts import BadInput
from ..project.model import Table, variants
from .entry_points import Entry, find_entries
from .flags import Flags
from .includes import find_headers, read_file
from .inputs import COMPILED, Input, stage_of

if TYPE_CHECKING:
    from ...ir_export.spirv.compilers.description import Purpose

# Starting a compiler costs about as much as analysing so many bytes of SPIR-V.
_COMPILER_WEIGHT = 50_000
_LINE = rb"(?m)(?:^|(?<=^\xef\xbb\xbf))[ \t]*#[ \t]*line\b"
_NUMBERS = rb"(?:[ \t]+\d+){1,2}(?=[ \t]*(?:/[/*]|\r?$))"


class Build(NamedTuple):
    """One of the modules that a source gives."""

    #: Follows the file's path in the module's name, as in `#vertexMain[TYPE=float]`.
    suffix: str = ""
    entry: Entry | None = None
    defines: tuple[str, ...] = ()
    specialize: tuple[str, ...] = ()
    #: The specialisation constants whose values the suffix shows.
    listed: tuple[str, ...] = ()


class Command(NamedTuple):
    arguments: tuple[str, ...]
    #: Where it runs.
    folder: str
    input: str


class Source(NamedTuple):
    kind: str
    name: str
    content: bytes
    builds: tuple[Build, ...] = (Build(),)
    target_env: str | None = None
    #: Its real folder, and the name and content of each header by real path.
    folder: str = ""
    headers: tuple[tuple[str, tuple[str, bytes]], ...] = ()
    #: Each folder on the way to a header, with the real folder that it is, or is a link to.
    ways: tuple[tuple[str, str], ...] = ()
    include_dirs: tuple[str, ...] = ()
    compiler: str | None = None
    command: Command | None = None
    purpose: "Purpose" = "analyze"

    @property
    def digest(self) -> str:
        """Changes with anything that could change the compiled modules."""
        rest = ascii(tuple(self._replace(content=b"", folder="")))
        return hashlib.sha256(self.content + rest.encode()).hexdigest()


def read_content(input_: Input) -> bytes:
    try:
        return read_file(input_.path) if input_.content is None else input_.content
    except OSError as error:
        raise BadInput(f"cannot read it: {error.strerror}") from None


def read_source(input_: Input, flags: Flags) -> Source:
    content, kind = read_content(input_), input_.kind or "spirv"
    table = flags.table_for(input_.path if input_.content is None else None)
    if kind in COMPILED:
        return _to_compile(input_, kind, content, table, flags)
    table = Table() if kind == "nir" else table._replace(defines=())
    builds = _builds([None], table, flags._replace(defines=()), input_.part)
    target_env = table.target_env if kind == "assembly" else None
    return Source(kind, input_.name, content, builds, target_env)


def check_text(content: bytes) -> None:
    if not content.strip():
        raise BadInput("the file is empty")
    if (zero := content.rstrip(b"\0").find(0)) >= 0:
        raise BadInput(f"not text in UTF-8: byte {zero} is zero")


def _to_compile(input_: Input, kind: str, content: bytes, table: Table, flags: Flags) -> Source:
    folder = os.path.dirname(input_.path)
    headers, ways = find_headers(content, [folder, *table.include_dirs], kind == "slang")
    command = None
    if kind == "command":
        assert flags.project
        if flags.project.checkout:
            raise BadInput(
                f"{flags.project.file} has a `command` for it, which runs only if you trust"
                f" that file, and say so with --config {flags.project.file}"
            )
        command = Command(table.command, os.path.realpath(flags.project.root), input_.location)
        stage = table.stage or stage_of(input_.path) or ""
        entries = [Entry(name, own or stage) for name, own in table.entries or [("main", None)]]
    else:
        if content.strip() or stage_of(input_.path):
            check_text(content)
        # An imported module's entry points are not its importer's.
        texts = [text for _, text in headers.values()] if b"include" in content else []
        entries = find_entries(input_.path, kind, table, content, texts)
        every = [content, *(text for _, text in headers.values())]
        if b"__LINE__" not in b"".join((*every, ascii((table, flags.defines)).encode())):
            content = _with_own_numbers(content)
            headers = {path: (n, _with_own_numbers(text)) for path, (n, text) in headers.items()}
    return Source(
        kind,
        input_.name,
        content,
        _builds([*entries], table, flags, input_.part),
        table.target_env,
        os.path.realpath(folder),
        tuple(sorted(headers.items())),
        tuple(sorted(ways.items())),
        tuple(map(os.path.realpath, table.include_dirs)),
        table.compiler if kind == "hlsl" else None,
        command,
    )


def _with_own_numbers(text: bytes) -> bytes:
    """A `#line` that names no other file would point results at the wrong lines of this one."""
    plain = re.sub(_LINE + _NUMBERS, b"", text)
    return text if re.search(_LINE, plain) else plain


def _builds(
    entries: list[Entry | None], table: Table, flags: Flags, part: str | None
) -> tuple[Build, ...]:
    builds = [
        Build(
            (f"#{entry.name}" if entry and len(entries) > 1 else "") + variant.label,
            entry,
            (*variant.defines, *flags.defines),
            (*variant.specialize, *flags.specialize),
            variant.listed,
        )
        for variant in variants(table)
        for entry in entries
    ]
    if chosen := tuple(build for build in builds if part in (None, build.suffix)):
        return chosen
    raise BadInput(f"it has no module {part}")


def each_module(input_: Input, flags: Flags) -> list[Input]:
    """An input for each of the file's entry points and variants."""
    builds: tuple[Build, ...] = ()
    if input_.kind in COMPILED or flags.project:
        with suppress(BadInput):
            builds = read_source(input_, flags).builds
    if len(builds) < 2:
        return [input_]
    return [input_._replace(part=build.suffix) for build in builds]


def weight(input_: Input) -> int:
    """What one module of an input costs, in bytes of SPIR-V."""
    size = _COMPILER_WEIGHT if input_.kind in COMPILED else 0
    with suppress(OSError):
        size += os.path.getsize(input_.path) if input_.content is None else len(input_.content)
    return size


def total_weight(inputs: list[Input], flags: Flags) -> int:
    total = 0
    for input_ in inputs:
        with suppress(BadInput):
            count = len(variants(flags.table_for(input_.path))) if flags.project else 1
            total += weight(input_) * count
    return total
