"""Runs Khronos's tools from PATH: the GLSL compiler, the assembler and the validator."""

import os
import re
import struct
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ..facts import BadInput
from .assembly import statements

_PACKAGES = {
    "glslangValidator": "glslang-tools",
    "spirv-as": "spirv-tools",
    "spirv-val": "spirv-tools",
}
_CLASSIC_STAGES = ("vert", "tesc", "tese", "geom", "frag", "comp")
_BOM = b"\xef\xbb\xbf"
_OP_SOURCE, _OP_STRING = 3, 7
_HEADER_BYTES = 20
# The shader is compiled under this name, since glslang cannot quote every real one.
_STAND_IN = "shaderfacts-input"


class MissingTool(BadInput):
    """An outside tool is not installed."""


def validate(data: bytes) -> str | None:
    """What `spirv-val` has against the module, or None."""
    # Block layouts depend on device features that a module does not declare.
    done = _run(["spirv-val", "--skip-block-layout", "-"], data)
    return _complaint(done).removeprefix("error: ") if done.returncode else None


def assemble(text: str, target: str | None = None) -> bytes:
    """By default for the version that a disassembler's header names, else the first that fits."""
    header = re.search(r"^; Version: (1\.\d)\s*$", text, re.MULTILINE)
    if target:
        targets = ["opengl4.5" if target == "opengl" else target]
    else:
        targets = [f"spv{header[1]}"] if header else ["spv1.3", "spv1.6"]
    for candidate in targets:
        command = ["spirv-as", "--preserve-numeric-ids", "--target-env", candidate, "-o", "-", "-"]
        done = _run(command, text.encode())
        if not done.returncode:
            return done.stdout
    raise BadInput(re.sub(r"^error: (\d+): \d+: ", r"line \1: ", _complaint(done)))


def in_assembly(error: BadInput, data: bytes, text: str) -> BadInput:
    """An error in the module that `text` was assembled to, by line and name in place of byte."""
    place = re.search(r" at byte (\d+)", str(error))
    starts = [start for start, _ in _instructions(data)]
    found = statements(text)
    if not place or int(place[1]) not in starts or len(found) != len(starts):
        return error
    line = found[starts.index(int(place[1]))].line
    cause = str(error).replace(place[0], "", 1)
    defined = {statement.result_name for statement in found}
    for name in re.findall(r"%(\w+)", text.split("\n")[line - 1].partition(";")[0]):
        if name not in defined:
            cause = re.sub(r"%\d+(?=, which is undefined)", f"%{name}", cause)
    return BadInput(f"line {line}: {cause}")


def compile_glsl(
    source: bytes,
    stage: str,
    name: str,
    folder: str,
    headers: Mapping[str, tuple[str, bytes]],
    include_dirs: Sequence[str] = (),
    defines: Sequence[str] = (),
    target: str | None = None,
) -> bytes:
    """Compile, with line numbers, the shader called `name` that lies in the absolute `folder`.

    `headers` has the name and content of whatever it may include, by absolute path. glslang gets
    copies: it rejects a byte order mark, and the originals may be on another machine.
    """
    preamble, source = _allow_includes(_plain(source))
    main = os.path.join(folder, _STAND_IN)
    files = {**headers, main: (name, source)}

    def real_name(copy: str) -> str:
        return files.get(os.path.normpath(os.path.join(folder, copy)), (copy,))[0]

    # Mesh and ray stages need SPIR-V 1.4, and so do some extensions.
    oldest = "vulkan1.1" if stage in _CLASSIC_STAGES else "vulkan1.2"
    targets = [target] if target else list(dict.fromkeys([oldest, "vulkan1.2"]))
    # Relaxed rules admit OpenGL's loose uniforms, but change the code of a Vulkan shader.
    rules = [[]] if target == "opengl" else [[], ["-R"]]
    attempts = [[environment, *relaxed] for environment in targets for relaxed in rules]
    command = ["glslangValidator", "--quiet", "-g", "-S", stage]
    command += ["--auto-map-bindings", "--auto-map-locations"]
    command += [f"-I{os.path.relpath(path, folder)}" for path in include_dirs]
    command += [f"-D{define}" for define in defines]
    with TemporaryDirectory() as scratch:
        for path, (_, content) in files.items():
            copy = Path(scratch, "root" + os.path.normpath(path))
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(_plain(content))
        output = Path(scratch, "module")
        for attempt in attempts:
            arguments = [*command, "--target-env", *attempt, "-o", str(output), _STAND_IN]
            done = _run(arguments, b"", Path(scratch, "root" + folder))
            if not done.returncode:
                return _restore_sources(output.read_bytes(), real_name, preamble)
    raise BadInput(_glsl_error(done, real_name))


def _plain(text: bytes) -> bytes:
    """As glslang needs it. It looks in the folders of `-I` only for names in quotes."""
    text = re.sub(rb"\r\n?", b"\n", text.removeprefix(_BOM))
    return re.sub(rb"(?m)^([ \t]*#[ \t]*include[ \t]*)<(.*?)>", rb'\1"\2"', text)


def _allow_includes(source: bytes) -> tuple[bytes, bytes]:
    """Turn `#include` on, as glslc does. Returns the lines that were added, and the new source."""
    code = re.sub(rb"(?s)//[^\n]*|/\*.*?(?:\*/|\Z)", lambda found: b" " * len(found[0]), source)
    version = re.search(rb"(?m)^[ \t]*#[ \t]*version[ \t]+(\d+)([ \t]+es)?.*\n", code)
    if b"include" not in code or not version:
        return b"", source
    before, after = source[: version.end()], source[version.end() :]
    # Up to desktop GLSL 1.50, `#line` numbers its own line rather than the next.
    line = before.count(b"\n") + (int(version[1]) >= 330 or bool(version[2]))
    added = b"#extension GL_GOOGLE_include_directive : enable\n#line %d\n" % line
    return added, before + added + after


def _restore_sources(data: bytes, real_name: Callable[[str], str], preamble: bytes) -> bytes:
    """Make the module's debug strings speak of the user's files instead of our copies."""
    pieces = [data[:_HEADER_BYTES]]
    for _, piece in _instructions(data):
        opcode = struct.unpack_from("=I", piece)[0] & 0xFFFF
        start = {_OP_STRING: 8, _OP_SOURCE: 16}.get(opcode, len(piece))
        if text := piece[start:].rstrip(b"\0"):
            if opcode == _OP_STRING:
                text = os.fsencode(real_name(os.fsdecode(text)))
            else:
                text = text.replace(preamble, b"", 1)
            rest = piece[4:start] + text + bytes(4 - len(text) % 4)
            piece = struct.pack("=I", (1 + len(rest) // 4) << 16 | opcode) + rest
        pieces.append(piece)
    return b"".join(pieces)


def _instructions(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Of a module from one of the tools, where each instruction starts, and its bytes."""
    at = _HEADER_BYTES
    while at < len(data):
        size = 4 * max(1, struct.unpack_from("=I", data, at)[0] >> 16)
        yield at, data[at : at + size]
        at += size


def _glsl_error(done: subprocess.CompletedProcess[bytes], real_name: Callable[[str], str]) -> str:
    said = (done.stdout + done.stderr).decode(errors="replace")
    error = re.search(r"^ERROR: (?:(.+?):(\d+): )?(.*)", said, re.MULTILINE)
    if not error:
        return _complaint(done)
    file, line, cause = error[1], error[2], " ".join(error[3].removeprefix("'' :").split())
    if not line:
        return cause
    own = file in (_STAND_IN, "0")
    return f"line {line}: {cause}" if own else f"in {real_name(file)}:{line}: {cause}"


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    said = " ".join((done.stderr or done.stdout).decode(errors="replace").split())
    return said[:500] or f"{done.args[0]} failed with status {done.returncode}"


def _run(
    command: list[str], given: bytes, folder: Path | None = None
) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(command, input=given, capture_output=True, cwd=folder, check=False)
    except FileNotFoundError:
        tool = command[0]
        raise MissingTool(
            f"needs {tool}, which is not on PATH; install the package {_PACKAGES[tool]}"
        ) from None
