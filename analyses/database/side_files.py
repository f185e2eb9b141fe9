"""The files that SQLite keeps beside a database. It takes any file of such a name for its own."""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

from ..errors import ShaderfactsError

# By suffix, how each may begin: https://sqlite.org/fileformat.html and /walformat.html
_STARTS = {
    "-journal": b"\xd9\xd5\x05\xf9",
    "-wal": b"\x37\x7f\x06",
    "-shm": (3007000).to_bytes(4, sys.byteorder),
}


def check(database: Path) -> None:
    """Refuse to go on if SQLite would overwrite or delete a file that it did not make."""
    for suffix, start in _STARTS.items():
        path = Path(f"{database}{suffix}")
        # Closing a `-shm` that is in use would drop the locks of this process's connections.
        if suffix == "-shm" and os.path.exists(f"{database}-wal"):
            continue
        with suppress(FileNotFoundError, PermissionError):
            if stat.S_ISREG(path.lstat().st_mode):
                with path.open("rb") as file:
                    found = file.read(len(start))
                if start.startswith(found) or not any(found):
                    continue
            raise ShaderfactsError(
                f"{path}: SQLite needs this name for the database beside it, and would overwrite"
                " the file; rename one of the two"
            )


def remove(database: Path) -> None:
    """The log of a deleted database would be played into a new one of the same name."""
    for suffix in _STARTS:
        Path(f"{database}{suffix}").unlink(missing_ok=True)


def make_writable(database: Path) -> None:
    """They are made with the database's permissions, and do not follow when those change."""
    for suffix in _STARTS:
        with suppress(OSError):
            if not (mode := os.stat(path := f"{database}{suffix}").st_mode) & stat.S_IWUSR:
                os.chmod(path, mode | stat.S_IWUSR)


def read_only(database: Path) -> list[str]:
    paths = [f"{database}{suffix}" for suffix in _STARTS]
    return [path for path in paths if os.path.exists(path) and not os.access(path, os.W_OK)]
