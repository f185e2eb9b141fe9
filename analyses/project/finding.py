"""Finds the project's file, and the checkout that it is in."""

import os
from pathlib import Path

from . import FILE_NAME
from .model import Project


def read_project(file: str | os.PathLike[str] | None = None) -> Project | None:
    """The settings in `file`, or else in the nearest `shaderfacts.toml` from here upward, if any.

    Only a file that is named may run commands, or lead out of its checkout.
    """
    checkout = None
    if file is None:
        if not (folder := _nearest_with(FILE_NAME, Path.cwd())):
            return None
        file, checkout = os.path.relpath(folder / FILE_NAME), str(repository(folder) or folder)
    elif os.path.isdir(file):
        file = os.path.join(file, FILE_NAME)

    from .parsing import parse_project

    return parse_project(Project(os.fspath(file), checkout))


def repository(folder: Path) -> Path | None:
    """The top of the Git checkout that it is in."""
    return _nearest_with(".git", folder.resolve())


def _nearest_with(name: str, folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if os.path.lexists(each / name)), None)
