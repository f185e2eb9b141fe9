"""Tells one version of the tools that compile a source from another."""

import hashlib
import shutil
import subprocess
from contextlib import suppress

from ..batches.pool import Item, Pool
from ..library import release_digest
from .inputs import GLSL_STAGES, Input

_TOOLS = {"assembly": "spirv-as", **dict.fromkeys(GLSL_STAGES, "glslangValidator")}


def compiler_versions(inputs: list[Input], pool: Pool) -> dict[str | None, str]:
    """By kind of input. A worker is asked, since it may be on another machine.

    A tool that is missing or does not answer has the empty version.
    """
    tools = sorted({_TOOLS[one.kind] for one in inputs if one.kind in _TOOLS})
    versions = {
        tool: version if isinstance(version, str) else ""
        for batch in pool.map(_versions, [Item(tool, tool, 0) for tool in tools])
        for tool, version in batch
    }
    # How we call the tools may change with a release.
    release = release_digest()[:16]
    return {kind: versions[tool] + release for kind, tool in _TOOLS.items() if versions.get(tool)}


def _versions(tools: list[str]) -> list[str]:
    return list(map(_version, tools))


def _version(tool: str) -> str:
    """A patched build may say what it said before, and a wrapper may be the file that it was."""
    with suppress(OSError), open(shutil.which(tool) or "", "rb") as program:
        digest = hashlib.file_digest(program, "sha256")
        digest.update(subprocess.run([tool, "--version"], input=b"", capture_output=True).stdout)
        return digest.hexdigest()[:16]
    return ""
