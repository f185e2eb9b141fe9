"""What can go wrong with a program, and where."""

from collections.abc import Iterable
from typing import NamedTuple


class Location(NamedTuple):
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class DatalogError(Exception):
    """Base of this package's errors. Prints as `file:line:column: message` if it has a place."""

    def __init__(self, message: str, location: Location | None = None) -> None:
        super().__init__(message, location)
        self.message = message
        self.location = location

    def __str__(self) -> str:
        return f"{self.location}: {self.message}" if self.location else self.message


class RuleError(DatalogError):
    """The rules are wrong, or use something that is not supported."""


class FactError(DatalogError):
    """The facts do not fit their declaration, or their file cannot be read or written."""


class EngineError(DatalogError):
    """An engine is missing, or failed."""


class OutOfMemory(EngineError, MemoryError):
    """The location is that of the rule that was running."""


class LimitExceeded(DatalogError):
    """A run was stopped. The location is that of the rule that was running."""


def unsupported(feature: str, location: Location) -> RuleError:
    return RuleError(f"not supported: {feature}", location)


def unknown(what: str, name: str, known: Iterable[str], location: Location | None) -> RuleError:
    """The error for a name that nothing declares, with the nearest name that is declared."""
    from difflib import get_close_matches  # Slow to import, and only errors need it.

    near = get_close_matches(name, list(known), n=1)
    hint = f"; did you mean `{near[0]}`?" if near else ""
    return RuleError(f"unknown {what} `{name}`{hint}", location)
