"""Runs Khronos's tools from PATH, and assembles and validates with them."""

import re
import struct
import subprocess
from collections.abc import Iterator
from pathlib import Path

from ..facts import BadInput
from .binary.assembly import statements
from .targets import Target

HEADER_BYTES = 20


class MissingTool(BadInput):
    """An outside tool is not installed."""


def validate(data: bytes) -> str | None:
    """What `spirv-val` has against the module, or None."""
    # Block layouts depend on device features that a module does not declare.
    done = run(["spirv-val", "--skip-block-layout", "-"], data)
    return complaint(done).removeprefix("error: ") if done.returncode else None


def assemble(text: str, target: Target | None = None) -> bytes:
    """By default for the version that a disassembler's header names, else the first that fits."""
    header = re.search(r"^; Version: (1\.\d)\s*$", text, re.MULTILINE)
    if target:
        targets = [target.for_assembler]
    else:
        targets = [f"spv{header[1]}"] if header else ["spv1.3", "spv1.4", "spv1.5", "spv1.6"]
    invalid = []
    for candidate in targets:
        command = ["spirv-as", "--preserve-numeric-ids", "--target-env", candidate, "-o", "-", "-"]
        done = run(command, text.encode())
        if not done.returncode:
            # The assembler lets through much that a version does not allow.
            if len(targets) == 1 or not validate(done.stdout):
                return done.stdout
            invalid.append(done.stdout)
    if invalid:
        return invalid[0]
    raise BadInput(re.sub(r"^error: (\d+): \d+: ", r"line \1: ", complaint(done)))


def in_assembly(error: BadInput, data: bytes, text: str) -> BadInput:
    """An error in the module that `text` was assembled to, by line and name in place of byte."""
    place = re.search(r" at byte (\d+)", str(error))
    starts = [start for start, _ in instruction_bytes(data)]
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


def instruction_bytes(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Of a module from one of the tools, where each instruction starts, and its bytes."""
    at = HEADER_BYTES
    while at < len(data):
        size = 4 * max(1, struct.unpack_from("=I", data, at)[0] >> 16)
        yield at, data[at : at + size]
        at += size


def complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    said = " ".join((done.stderr or done.stdout).decode(errors="replace").split())
    return said[:500] or f"{done.args[0]} failed with status {done.returncode}"


def run(
    command: list[str], given: bytes, folder: Path | None = None
) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(command, input=given, capture_output=True, cwd=folder, check=False)
    except FileNotFoundError:
        raise MissingTool(
            f"needs {command[0]}, which is not on PATH; install the package spirv-tools"
        ) from None
