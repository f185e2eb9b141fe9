"""Writes a file so that it is never seen half written, and never over one of another kind."""

import os
import shutil
import sys
from pathlib import Path

#: This very object stands for standard output.
STDOUT = Path("<stdout>")


def write_atomically(path: Path, data: bytes) -> None:
    """Makes the folders on the way, and keeps a link or permissions that are there."""
    if path is STDOUT:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    if path.exists() and not path.is_file():  # Such as a pipe, which must not be replaced.
        path.write_bytes(data)
        return
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".shaderfacts-{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        if path.exists():
            shutil.copymode(path, draft)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def holds_other_kind(path: Path, suffixes: tuple[str, ...], starts: tuple[bytes, ...]) -> bool:
    """Whether there is a file with content whose name and first bytes both show it is no output."""
    if not os.path.isfile(path) or os.path.realpath(path).lower().endswith(suffixes):
        return False
    with path.open("rb") as file:
        start = file.read(max(map(len, starts)))
    return bool(start) and not start.startswith(starts)
