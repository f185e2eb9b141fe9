"""Runs Khronos's tools from PATH: the GLSL compiler, the assembler and the validator."""

import os
import re
import struct
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ..facts import BadInput
from .binary.assembly import statements
from .mirror import Mirror

_PACKAGES = {
    "glslangValidator": "glslang-tools",
    "spirv-as": "spirv-tools",
    "spirv-val": "spirv-tools",
}
_CLASSIC_STAGES = ("vert", "tesc", "tese", "geom", "frag", "comp")
_BOM = b"\xef\xbb\xbf"
_OP_SOURCE_CONTINUED, _OP_SOURCE, _OP_STRING = 2, 3, 7
_LONGEST_STRING = 65_000  # Characters of up to four bytes; an instruction has 65,535 words.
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
        targets = [f"spv{header[1]}"] if header else ["spv1.3", "spv1.4", "spv1.5", "spv1.6"]
    invalid = []
    for candidate in targets:
        command = ["spirv-as", "--preserve-numeric-ids", "--target-env", candidate, "-o", "-", "-"]
        done = _run(command, text.encode())
        if not done.returncode:
            # The assembler lets through much that a version does not allow.
            if len(targets) == 1 or not validate(done.stdout):
                return done.stdout
            invalid.append(done.stdout)
    if invalid:
        return invalid[0]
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
    ways: Sequence[tuple[str, str]] = (),
    include_dirs: Sequence[str] = (),
    defines: Sequence[str] = (),
    target: str | None = None,
) -> bytes:
    """Compile, with lines and text, the shader called `name` that lies in the real `folder`.

    `headers` has the name and content of whatever it may include, by real path, and `ways` each
    folder that leads there, with its real path. glslang gets copies: it rejects a byte order mark,
    and the originals may be on another machine.
    """
    files = {**headers, os.path.join(folder, _STAND_IN): (name, source)}
    # Mesh and ray stages need SPIR-V 1.4, and so do some extensions.
    oldest = "vulkan1.1" if stage in _CLASSIC_STAGES else "vulkan1.2"
    targets = [target] if target else list(dict.fromkeys([oldest, "vulkan1.2"]))
    # Relaxed rules admit OpenGL's loose uniforms, but change the code of a Vulkan shader.
    rules = [[]] if target == "opengl" else [[], ["-R"]]
    attempts = [[environment, *relaxed] for environment in targets for relaxed in rules]
    command = ["glslangValidator", "--quiet", "-g", "-S", stage]
    command += ["--auto-map-bindings", "--auto-map-locations"]
    command += [f"-D{define}" for define in defines]
    with TemporaryDirectory() as scratch:
        copies = Mirror(os.path.join(scratch, "root"), folder, files, ways)
        command += [f"-I{copies.in_ascii(os.path.relpath(path, folder))}" for path in include_dirs]
        for path, (_, content) in files.items():
            text = _plain(content, copies)
            copies.write(path, _allow_includes(text) if path.endswith(_STAND_IN) else text)
        output = Path(scratch, "module")
        for attempt in attempts:
            arguments = [*command, "--target-env", *attempt, "-o", str(output), _STAND_IN]
            done = _run(arguments, b"", copies.folder)
            if not done.returncode:
                return _restore_sources(output.read_bytes(), copies)
        raise BadInput(_glsl_error(done, copies))


def _with_newlines(text: bytes) -> bytes:
    return re.sub(rb"\r\n?", b"\n", text.removeprefix(_BOM))


def _plain(text: bytes, copies: Mirror) -> bytes:
    """As glslang needs it. It looks in the folders of `-I` only for names in quotes."""

    def quoted(include: re.Match[bytes]) -> bytes:
        name = copies.in_ascii(os.fsdecode(include[2][1:-1]))
        return b'%s"%s"' % (include[1], os.fsencode(name))

    return re.sub(rb'(?m)^([ \t]*#[ \t]*include[ \t]*)(<.*?>|".*?")', quoted, _with_newlines(text))


def _allow_includes(source: bytes) -> bytes:
    """Turn `#include` on, as glslc does."""
    code = re.sub(rb"(?s)//[^\n]*|/\*.*?(?:\*/|\Z)", lambda found: b" " * len(found[0]), source)
    version = re.search(rb"(?m)^[ \t]*#[ \t]*version[ \t]+(\d+)([ \t]+es)?.*\n", code)
    if b"include" not in code or not version:
        return source
    before, after = source[: version.end()], source[version.end() :]
    # Up to desktop GLSL 1.50, `#line` numbers its own line rather than the next.
    line = before.count(b"\n") + (int(version[1]) >= 330 or bool(version[2]))
    added = b"#extension GL_GOOGLE_include_directive : enable\n#line %d\n" % line
    return before + added + after


def _restore_sources(data: bytes, copies: Mirror) -> bytes:
    """Put the user's names and texts in place of our copies', which glslang 12 also spoils."""
    pieces = [(_word(piece, 0) & 0xFFFF, piece) for _, piece in _instructions(data)]
    strings = {_word(piece, 1): piece[8:].rstrip(b"\0") for op, piece in pieces if op == _OP_STRING}
    files = {
        _word(piece, 3): copies.original(os.fsdecode(strings[_word(piece, 3)]))
        for op, piece in pieces
        if op == _OP_SOURCE and len(piece) > 12
    }
    restored = [data[:_HEADER_BYTES]]
    for op, piece in pieces:
        if op == _OP_STRING:
            id_ = _word(piece, 1)
            name = os.fsencode(files[id_][0]) if id_ in files else strings[id_]
            restored.append(_with_string(op, piece[4:8], name))
        elif op == _OP_SOURCE and len(piece) > 12:
            content = _with_newlines(files[_word(piece, 3)][1])
            text, front = content.replace(b"\0", b"").decode(errors="replace"), piece[4:16]
            for at in range(0, len(text) or 1, _LONGEST_STRING):
                restored.append(_with_string(op, front, text[at : at + _LONGEST_STRING].encode()))
                op, front = _OP_SOURCE_CONTINUED, b""
        elif op != _OP_SOURCE_CONTINUED:
            restored.append(piece)
    return b"".join(restored)


def _word(piece: bytes, index: int) -> int:
    return int(struct.unpack_from("=I", piece, 4 * index)[0])


def _with_string(op: int, front: bytes, string: bytes) -> bytes:
    rest = front + string + bytes(4 - len(string) % 4)
    return struct.pack("=I", (1 + len(rest) // 4) << 16 | op) + rest


def _instructions(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Of a module from one of the tools, where each instruction starts, and its bytes."""
    at = _HEADER_BYTES
    while at < len(data):
        size = 4 * max(1, struct.unpack_from("=I", data, at)[0] >> 16)
        yield at, data[at : at + size]
        at += size


def _glsl_error(done: subprocess.CompletedProcess[bytes], copies: Mirror) -> str:
    said = (done.stdout + done.stderr).decode(errors="replace")
    error = re.search(r"^ERROR: (?:(.+?):(\d+): )?(.*)", said, re.MULTILINE)
    if not error:
        return _complaint(done)
    file, line, cause = error[1], error[2], " ".join(error[3].removeprefix("'' :").split())
    cause = copies.spelt_out(cause)
    if not line:
        return cause
    own = file in (_STAND_IN, "0")
    return f"line {line}: {cause}" if own else f"in {copies.original(file)[0]}:{line}: {cause}"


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
