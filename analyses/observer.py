"""How a long run tells of itself."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..datalog import Progress


class Observer:
    """Hears nothing. Override what you want to show."""

    def start(self, total: int) -> None:
        """So many inputs are about to be worked through."""

    def advance(self, count: int) -> None:
        """So many more are finished."""

    def message(self, line: str) -> None:
        """An input failed, or there is something else to know."""

    def deriving(self, progress: Progress) -> None:
        """A user's rules have reached a stratum and a round."""
