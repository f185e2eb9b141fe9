"""Runs a compiler on copies of a shader and its headers."""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ....system import find_program
from ...facts import BadInput
from ..binary.reader import read_module
from ..tools import MissingTool, complaint, run
from .description import Compiler, NoSuchEntry, Request
from .dxc import DXC
from .embedded import restore_sources, with_newlines
from .glslang import GLSLANG
from .mirror import Mirror
from .slangc import SLANGC

COMPILERS = {"dxc": DXC, "glslang": GLSLANG, "slangc": SLANGC}
BY_LANGUAGE = {"glsl": ("glslang",), "hlsl": ("dxc", "glslang", "slangc"), "slang": ("slangc",)}
_LIKE_HLSL = re.compile(rb"(?i:\bSV_\w+)|\b(cbuffer|numthreads|float[234](x[234])?)\b")


def installed(language: str, only: str | None = None) -> list[tuple[Compiler, str]]:
    """The compilers to try in turn, each with its program. What DXC refuses is not HLSL."""
    wanted = [COMPILERS[name] for name in ([only] if only else BY_LANGUAGE[language])]
    found = [(each, path) for each in wanted if (path := find_program(each.programs))]
    if not found:
        names = " or ".join(each.programs[0] for each in wanted)
        advice = (GLSLANG if GLSLANG in wanted else wanted[0]).advice
        raise MissingTool(f"needs {names}, which is not on PATH; {advice}")
    return found[:1] if found[0][0] is DXC else found


def compile_shader(request: Request, only: str | None = None) -> bytes:
    """With lines and text, and as little optimised as the compiler allows."""
    errors = []
    compilers = installed(request.language, only)
    for compiler, program in compilers:
        if attempts := compiler.attempts(request):
            try:
                data = _compile(request, compiler, program, attempts)
                if compiler is not compilers[-1][0]:  # glslang makes a wreck of some HLSL.
                    read_module(data)
                return data
            except BadInput as error:
                errors.append(error)
    if not errors:
        raise MissingTool(f"HLSL of the stage `{request.stage}` needs dxc or slangc on PATH")
    if request.language == "glsl" and _looks_like_hlsl(request.source):
        raise BadInput(
            f"{errors[0]}; it looks like HLSL: use --language hlsl,"
            ' or `language = "hlsl"` in shaderfacts.toml'
        )
    # slangc knows more of HLSL than glslang, so its error is more likely to be the author's.
    raise errors[-1]


def _looks_like_hlsl(source: bytes) -> bool:
    return not re.search(rb"#\s*version\b", source) and bool(_LIKE_HLSL.search(source))


def _compile(
    request: Request, compiler: Compiler, program: str, attempts: Sequence[list[str]]
) -> bytes:
    """The compiler gets copies: it may reject a byte order mark, or be on another machine."""
    own = compiler.stand_in or os.path.basename(request.name)
    shader = os.path.join(request.folder, own)
    files = {**request.headers, shader: (request.name, request.source)}
    with TemporaryDirectory() as scratch:
        copies = Mirror(os.path.join(scratch, "root"), request.folder, files, request.ways)
        common = [f"-D{define}" for define in request.defines]
        for path in request.include_dirs:
            common.append(f"-I{copies.in_ascii(os.path.relpath(path, request.folder))}")
        for path, (_, content) in files.items():
            text = with_newlines(content)
            if compiler.prepare:
                text = compiler.prepare(text, path == shader, request, copies)
            copies.write(path, text)
        output = Path(scratch, "module.spv")
        common += [compiler.output_flag, str(output), compiler.stand_in or f"./{own}"]
        for attempt in attempts:
            done = run([program, *attempt, *common], b"", copies.folder)
            said = (done.stdout + done.stderr).decode(errors="replace").replace("\r\n", "\n")
            if compiler.no_entry.search(said):
                raise NoSuchEntry(f"it has no function `{request.entry}`; name one with --entry")
            if not done.returncode and output.exists():
                return restore_sources(output.read_bytes(), copies.original)
        raise BadInput(_error(done, said, compiler, copies, request.name))


def _error(
    done: subprocess.CompletedProcess[bytes],
    said: str,
    compiler: Compiler,
    copies: Mirror,
    own: str,
) -> str:
    error = next(filter(None, (pattern.search(said) for pattern in compiler.errors)), None)
    if not error:
        return copies.spelt_out(complaint(done))
    cause = copies.spelt_out(" ".join((error.groupdict().get("detail") or error["cause"]).split()))
    if not error["line"]:
        return cause
    file = own if error["file"] == "0" else copies.original(error["file"])[0]
    return (
        f"line {error['line']}: {cause}" if file == own else f"in {file}:{error['line']}: {cause}"
    )
