"""What stops a whole command. An input that is bad stops only itself."""

import sqlite3

from ..ir_export.facts import BadInput
from ..ir_export.newer_grammar import newer_grammar


class ShaderfactsError(Exception):
    """The call cannot be carried out as it was made, and nothing was changed."""


class RunFailed(ShaderfactsError):
    """The disk, the database or the cluster gave out. What was finished before is kept."""


def check_sqlite() -> None:
    found = f"this Python has SQLite {sqlite3.sqlite_version}"
    if sqlite3.sqlite_version_info < (3, 35):
        raise ShaderfactsError(f"shaderfacts needs SQLite 3.35 or later, and {found}")
    if not hasattr(sqlite3.Connection, "serialize"):  # It is optional before 3.36.
        raise ShaderfactsError(f"shaderfacts needs SQLite's `serialize`, and {found} without it")


def check_grammar() -> None:
    """Fail now, and once, if the user has named a grammar that cannot be read."""
    try:
        if newer_grammar():
            from ..ir_export.spirv.binary import grammar  # noqa: F401
    except BadInput as error:
        raise ShaderfactsError(str(error)) from None


def failure_line(name: str, cause: str) -> str:
    """One line for an input that failed; `file:line:` where editors can follow it."""
    place, _, rest = cause.partition(": ")
    if place.startswith("line ") and place[5:].isdigit():
        return f"{name}:{place[5:]}: {rest}"
    return f"{name}: {cause}"
