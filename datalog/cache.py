"""Keeps on disk what takes long to make from rule files."""

from __future__ import annotations

import gc
import hashlib
import os
import pickle
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from ..system import private_folder

T = TypeVar("T")
Consulted = Mapping[str, bytes | None]

_MAX_ENTRIES = 256
_NOTES = "notes"
# Set for a worker process, whose own temporary folder goes when it does.
PARENT_TMPDIR = "SHADERFACTS_PARENT_TMPDIR"


@cache
def _compiler_digest() -> bytes:
    files = sorted(
        os.path.join(folder, name)
        for folder, _, names in os.walk(os.path.dirname(__file__))
        for name in names
        if name.endswith((".py", ".lark", ".h"))
    )
    return hashlib.sha256(b"".join(_content(path) or b"" for path in files)).digest()


def _content(path: str) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return None


def is_current(consulted: Consulted) -> bool:
    return all(_content(path) == content for path, content in consulted.items())


@contextmanager
def _without_collecting() -> Iterator[None]:
    """A program is millions of objects, and to search them for garbage triples their loading."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collecting()
def cached(key: object, make: Callable[[], tuple[Consulted, T]]) -> T:
    """What `make` gives, until the compiler or a file that it consulted changes."""
    name = hashlib.sha256(_compiler_digest() + ascii(key).encode()).hexdigest()[:32]
    for folder in _folders(create=False):
        # A damaged entry can make pickle raise nearly anything, and is simply made again.
        with suppress(Exception), (folder / name).open("rb") as file:
            if is_current(pickle.load(file)):
                stored: T = pickle.load(file)
                with suppress(OSError):  # The least recently used are the first to go.
                    os.utime(folder / name)
                return stored
    consulted, value = make()
    with suppress(RecursionError):
        content = pickle.dumps(consulted) + pickle.dumps(value)
        for folder in _folders(create=True):
            with suppress(OSError):
                _store(folder / name, content)
                return value
        _say_unwritable()
    return value


def note(fact: str) -> bool:
    """Keep a note that outlasts releases and the rest of the cache; return whether it is new."""
    if is_noted(fact):
        return False
    for folder in _folders(create=True):
        with suppress(OSError):
            (folder / _NOTES).mkdir(mode=0o700, parents=True, exist_ok=True)
            (folder / _NOTES / _digest(fact)).touch()
            break
    return True


def is_noted(fact: str) -> bool:
    return any(os.path.exists(one / _NOTES / _digest(fact)) for one in _folders(create=False))


def _digest(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()


def _folders(create: bool) -> Iterator[Path]:
    """The user's cache folder, then a private one among the temporary files."""
    with suppress(ImportError, RuntimeError):  # A sandbox may have no users, or no homes.
        from platformdirs import user_cache_path

        if (own := user_cache_path("shaderfacts", appauthor=False)).is_absolute():
            yield own / "datalog"
    from tempfile import gettempdir

    with suppress(OSError):
        temporary = os.environ.get(PARENT_TMPDIR) or gettempdir()
        # To load a pickle is to run it.
        if spare := private_folder(temporary, "shaderfacts-cache", create):
            yield spare


@cache
def _say_unwritable() -> None:
    import logging

    if PARENT_TMPDIR not in os.environ:  # Workers would each say it again.
        logging.getLogger("shaderfacts").warning(
            "shaderfacts: cannot write a cache, so every run compiles the rules again; "
            "set XDG_CACHE_HOME to a folder that you can write"
        )


def _store(entry: Path, content: bytes) -> None:
    from tempfile import NamedTemporaryFile

    entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=entry.parent, delete=False) as file:
        file.write(content)
    os.replace(file.name, entry)
    with suppress(OSError):  # Another run is at work here.
        files = filter(Path.is_file, entry.parent.iterdir())
        entries = sorted(files, key=lambda path: path.stat().st_mtime)
        for oldest in entries[:-_MAX_ENTRIES]:
            oldest.unlink()
