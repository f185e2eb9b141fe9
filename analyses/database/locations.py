"""Where the stored files are: which is which, which have moved, and which are gone."""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ...ir_export.facts import BadInput
from ..sources.flags import Flags
from ..sources.inputs import Input, StrPath, absolute, printable
from ..sources.reading import read_source
from . import schema


class _File(NamedTuple):
    name: str
    location: Path
    #: The folder that was analysed.
    root: Path
    was_read: bool


class Locations:
    """A file is known by its absolute path. Its name is only what the views show."""

    def __init__(self, connection: sqlite3.Connection, database: StrPath) -> None:
        self._connection = connection
        self._database = Path(database).resolve()

    def admit(self, inputs: list[Input], flags: Flags) -> list[Input]:
        """Note where `inputs` are, and give each a name that no other file has."""
        with schema.transaction(self._connection):
            self._follow_database({Path(input_.location) for input_ in inputs})
            self._note_folders(inputs)
            self._forget_readable_folders()
            names: set[str] = set()
            return [self._named(input_, flags, names) for input_ in inputs]

    def has_modules(self, input_: Input) -> bool:
        """Whether a file at its path, or below it, was ever read."""
        path = os.fsencode(input_.location)
        found = self._connection.execute(
            "SELECT 1 FROM shaderfacts_inputs WHERE digest IS NOT NULL"
            " AND (location = ? OR location > ? AND location < ?) LIMIT 1",
            (path, path + os.sep.encode(), path + bytes([ord(os.sep) + 1])),
        )
        return bool(found.fetchall())

    def prune(self, arguments: list[str]) -> tuple[int, list[str]]:
        """Forget the files that are known to be gone.

        Returns how many modules they had, and the folders whose files may only be out of sight.
        """
        given = {Path(absolute(argument)) for argument in arguments}
        missing = {path for path in given if not os.path.exists(path)}
        files = self._files()
        absent = {file for file in files if not os.path.exists(file.location)}
        inhabited = {folder for file in files - absent for folder in file.location.parents}
        identities = dict(self._connection.execute("SELECT * FROM shaderfacts_folders"))
        gone, doubtful = [], set()
        for file in absent:
            if not file.was_read:  # It has no rows to lose.
                gone.append(file)
                continue
            folder = _folder_that_lacks(file.location)
            is_searched = folder and not {file.root, *given}.isdisjoint([folder, *folder.parents])
            # Where a disk was mounted, there is now another folder, with none of our files.
            is_same = folder and (
                folder in inhabited or identities.get(bytes(folder), "") == _identity(folder)
            )
            if is_searched and is_same and missing.isdisjoint(file.location.parents):
                gone.append(file)
            else:
                doubtful.add(printable(str(file.root)))
        with schema.transaction(self._connection):
            return sum(self._forget(file.location) for file in gone), sorted(doubtful)

    def _files(self) -> set[_File]:
        files = set()
        for name, stored, relative, digest in self._connection.execute(
            "SELECT file, location, relative, digest FROM shaderfacts_inputs GROUP BY location"
        ):
            if (location := Path(os.fsdecode(stored))).is_absolute():  # Else it has no file.
                root = _above(location, relative.count(os.sep) + 1)
                files.add(_File(name, location, root, digest is not None))
        return files

    def _forget(self, location: Path) -> int:
        forget = "DELETE FROM shaderfacts_inputs WHERE location = ?"
        return self._connection.execute(forget, (bytes(location),)).rowcount

    def _move(self, old: Path, new: Path) -> bool:
        """False if a file is stored there already."""
        moved = self._connection.execute(
            "UPDATE shaderfacts_inputs SET location = ?2 WHERE location = ?1"
            " AND NOT EXISTS (SELECT 1 FROM shaderfacts_inputs WHERE location = ?2)",
            (bytes(old), bytes(new)),
        )
        return moved.rowcount > 0

    def _follow_database(self, in_use: set[Path]) -> None:
        """A folder that was moved or copied along with the database is still the same folder."""
        here, stored = self._database.parent, schema.setting(self._connection, "folder")
        if stored == bytes(here):
            return
        roots = defaultdict(list)
        for file in sorted(self._files()):
            roots[file.root].append(file)
        for root, files in roots.items():
            if any(file.location in in_use for file in files):
                continue
            for was in [Path(os.fsdecode(stored))] if stored else _guess_folder(files[0], here):
                if os.path.exists(root) and not os.path.exists(was / self._database.name):
                    continue  # The database has left the folder behind.
                moves = {f.location: _rebased(f.location, was, here) for f in files}
                if any(map(os.path.exists, moves.values())):
                    for old, new in moves.items():
                        self._move(old, new)
                    break
        schema.set_setting(self._connection, "folder", bytes(here))

    def _note_folders(self, inputs: list[Input]) -> None:
        folders = {os.path.dirname(one.location) for one in inputs if os.path.isfile(one.path)}
        self._connection.executemany(
            "INSERT INTO shaderfacts_folders VALUES (?1, ?2)"
            " ON CONFLICT (location) DO UPDATE SET identity = ?2 WHERE identity != ?2",
            [
                (bytes(folder), identity)
                for folder in {one for f in map(Path, folders) for one in (f, *f.parents)}
                if (identity := _identity(folder))
            ],
        )

    def _forget_readable_folders(self) -> None:
        """One that could not be searched is stored as an input that failed."""
        unread = "SELECT location FROM shaderfacts_inputs WHERE digest IS NULL"
        for (location,) in self._connection.execute(unread).fetchall():
            if os.path.isdir(location) and os.access(location, os.R_OK):
                self._forget(Path(os.fsdecode(location)))

    def _named(self, input_: Input, flags: Flags, taken: set[str]) -> Input:
        names = self._names(input_)
        while True:
            name = next(names)
            if name not in taken and self._claim(name, input_, flags):
                taken.add(name)
                return input_._replace(alias=name)

    def _names(self, input_: Input) -> Iterator[str]:
        yield input_.name
        with suppress(ValueError):
            yield printable(str(Path(input_.location).relative_to(self._database.parent)))
        yield (whole := printable(input_.location))
        yield from (f"{whole} ({number})" for number in count(2))

    def _claim(self, name: str, input_: Input, flags: Flags) -> bool:
        """Another file gives up its name only if nothing is lost by that."""
        held = self._connection.execute(
            "SELECT location, digest FROM shaderfacts_inputs WHERE file = ? AND location != ?",
            (name, os.fsencode(input_.location)),
        ).fetchall()
        if not held:
            return True
        location, digest = held[0]
        if not os.path.exists(location):
            old = Path(os.fsdecode(location))
            if digest is None:
                return self._forget(old) > 0
            with suppress(BadInput):
                is_same = digest.startswith(read_source(input_, flags).digest)
                return is_same and self._move(old, Path(input_.location))
        return False


def _guess_folder(file: _File, here: Path) -> list[Path]:
    """Format 1 does not say where the database was. A relative name says where the command ran."""
    name = Path(file.name)
    if name.is_absolute() or ".." in name.parts:
        return []
    ran_in = _above(file.location, len(name.parts))
    return [_rebased(here, Path.cwd(), ran_in), ran_in]


def _above(path: Path, levels: int) -> Path:
    return Path(*path.parts[: max(1, len(path.parts) - levels)])


def _rebased(path: Path, old: Path, new: Path) -> Path:
    return Path(os.path.normpath(new / os.path.relpath(path, old)))


def _identity(folder: Path) -> str | None:
    with suppress(OSError):
        status = folder.stat()
        return f"{status.st_dev}:{status.st_ino}"
    return None


def _folder_that_lacks(path: Path) -> Path | None:
    """The folder where the way to `path` ends; None at a broken link, or at any other error."""
    for depth, step in enumerate([path, *path.parents]):
        try:
            step.lstat()
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            break
        return step if depth and os.path.isdir(step) and os.access(step, os.R_OK) else None
    return None
