"""Compiles GLSL with glslang, and keeps the user's own names and texts in the module."""

import os
import re
import struct
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ..facts import BadInput
from .mirror import Mirror
from .tools import HEADER_BYTES, complaint, instruction_bytes, run

_CLASSIC_STAGES = ("vert", "tesc", "tese", "geom", "frag", "comp")
_BOM = b"\xef\xbb\xbf"
_OP_SOURCE_CONTINUED, _OP_SOURCE, _OP_STRING = 2, 3, 7
_LONGEST_STRING = 65_000  # Characters of up to four bytes; an instruction has 65,535 words.
# The shader is compiled under this name, since glslang cannot quote every real one.
_STAND_IN = "shaderfacts-input"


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
            done = run(arguments, b"", copies.folder)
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
    pieces = [(_word(piece, 0) & 0xFFFF, piece) for _, piece in instruction_bytes(data)]
    strings = {_word(piece, 1): piece[8:].rstrip(b"\0") for op, piece in pieces if op == _OP_STRING}
    files = {
        _word(piece, 3): copies.original(os.fsdecode(strings[_word(piece, 3)]))
        for op, piece in pieces
        if op == _OP_SOURCE and len(piece) > 12
    }
    restored = [data[:HEADER_BYTES]]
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


def _glsl_error(done: subprocess.CompletedProcess[bytes], copies: Mirror) -> str:
    said = (done.stdout + done.stderr).decode(errors="replace")
    error = re.search(r"^ERROR: (?:(.+?):(\d+): )?(.*)", said, re.MULTILINE)
    if not error:
        return complaint(done)
    file, line, cause = error[1], error[2], " ".join(error[3].removeprefix("'' :").split())
    cause = copies.spelt_out(cause)
    if not line:
        return cause
    own = file in (_STAND_IN, "0")
    return f"line {line}: {cause}" if own else f"in {copies.original(file)[0]}:{line}: {cause}"
