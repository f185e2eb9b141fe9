"""Khronos's compiler, for GLSL and for HLSL up to about Shader Model 6.0."""

import os
import re
from hashlib import sha256

from .description import CLASSIC_STAGES, Compiler, Request
from .mirror import Mirror


def _attempts(request: Request) -> list[list[str]]:
    common = ["-g", "-S", request.stage, "--auto-map-bindings", "--auto-map-locations"]
    target = request.target
    if target:
        client = "opengl" if target.is_opengl else target.vulkan
        targets = [[client, *(["--target-env", f"spirv{target.spirv}"] if target.spirv else [])]]
    else:  # Mesh and ray stages need SPIR-V 1.4, and so do some extensions.
        targets = [["vulkan1.1"]] * (request.stage in CLASSIC_STAGES) + [["vulkan1.2"]]
    if request.language == "hlsl":
        if request.stage not in CLASSIC_STAGES:
            return []
        common += ["-D", "-e", request.entry, *["-Od"] * (request.purpose != "run")]
        rules = [[], ["--hlsl-enable-16bit-types"]]
    else:
        common.append("--quiet")
        # Relaxed rules admit OpenGL's loose uniforms, but change the code of a Vulkan shader.
        rules = [[]] if target and target.is_opengl else [[], ["-R"]]
    return [[*common, "--target-env", *each, *more] for each in targets for more in rules]


def _prepare(text: bytes, is_shader: bool, request: Request, copies: Mirror) -> bytes:
    """glslang looks in the folders of `-I` only for names in quotes."""

    def quoted(include: re.Match[bytes]) -> bytes:
        name = copies.in_ascii(os.fsdecode(include[2][1:-1]))
        return b'%s"%s"' % (include[1], os.fsencode(name))

    text = re.sub(rb'(?m)^([ \t]*#[ \t]*include[ \t]*)(<.*?>|".*?")', quoted, text)
    if request.language == "hlsl":
        return _with_guard(text)
    return _allow_includes(text) if is_shader else text


def _without_comments(source: bytes) -> bytes:
    return re.sub(rb"(?s)//[^\n]*|/\*.*?(?:\*/|\Z)", lambda found: b" " * len(found[0]), source)


def _with_guard(text: bytes) -> bytes:
    """glslang passes over `#pragma once`."""
    once = re.search(rb"(?m)^[ \t]*#[ \t]*pragma[ \t]+once\b.*\n", _without_comments(text))
    if not once:
        return text
    before, after = text[: once.start()], text[once.end() :]
    guard, line = b"ONCE_" + sha256(text).hexdigest().encode(), text.count(b"\n", 0, once.end()) + 1
    return b"%s#ifndef %s\n#define %s\n#line %d\n%s\n#endif\n" % (before, guard, guard, line, after)


def _allow_includes(source: bytes) -> bytes:
    """Turn `#include` on, as glslc does."""
    code = _without_comments(source)
    version = re.search(rb"(?m)^[ \t]*#[ \t]*version[ \t]+(\d+)([ \t]+es)?.*\n", code)
    if b"include" not in code or not version:
        return source
    before, after = source[: version.end()], source[version.end() :]
    # Up to desktop GLSL 1.50, `#line` numbers its own line rather than the next.
    line = before.count(b"\n") + (int(version[1]) >= 330 or bool(version[2]))
    added = b"#extension GL_GOOGLE_include_directive : enable\n#line %d\n" % line
    return before + added + after


GLSLANG = Compiler(
    programs=("glslangValidator", "glslang"),
    advice="install the package glslang-tools",
    attempts=_attempts,
    output_flag="-o",
    errors=(re.compile(r"(?m)^ERROR: (?:(?P<file>.+?):(?P<line>\d+): )?(?:'' :)?(?P<cause>.*)"),),
    no_entry=re.compile(r"WARNING: Linking .*: Entry point not found"),
    prepare=_prepare,
    stand_in="shaderfacts-input",
)
