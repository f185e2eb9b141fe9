"""Tells one version of the tools that compile a source from another."""

import hashlib
import os
import subprocess
from contextlib import suppress

from ...system import find_program
from ..batches.pool import Item, Pool
from ..library import release_digest
from ..project.names import LANGUAGES
from .inputs import Input


def compiler_versions(inputs: list[Input], pool: Pool) -> dict[str | None, str]:
    """By kind of input. A worker is asked, since it may be on another machine.

    A kind whose tools are missing or do not answer is left out.
    """
    kinds = sorted({str(one.kind) for one in inputs} & {"assembly", *LANGUAGES})
    # How we call the tools may change with a release.
    return {
        kind: version + release_digest()[:16]
        for batch in pool.map(_versions, [Item(kind, kind, 0) for kind in kinds])
        for kind, version in batch
        if version and isinstance(version, str)
    }


def _versions(kinds: list[str]) -> list[str]:
    return ["".join(map(_version, _programs(kind))) for kind in kinds]


def _programs(kind: str) -> list[str]:
    if kind == "assembly":
        return [find_program(("spirv-as",)) or ""]
    from ...ir_export.spirv.compilers.driver import BY_LANGUAGE, COMPILERS

    return [find_program(COMPILERS[name].programs) or "" for name in BY_LANGUAGE[kind]]


def _version(path: str) -> str:
    """A patched build may say what it said before, and a wrapper may be the file that it was."""
    with suppress(OSError), open(path, "rb") as program:
        digest = hashlib.file_digest(program, "sha256")
        flag = "-version" if os.path.basename(path).startswith("slangc") else "--version"
        done = subprocess.run([path, flag], input=b"", capture_output=True)
        digest.update(done.stdout + done.stderr)
        return digest.hexdigest()[:16]
    return ""
