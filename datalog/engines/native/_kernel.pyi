from collections.abc import Callable, Iterable
from typing import Any

from ...schema import Row, Value
from ..watch import Watch

#: The names of `kernel/opcodes.h`, in order, with spaces between.
OPCODES: str

class Machine:
    """Relations and indexes go by their positions. It trusts its layout and its code."""

    def __init__(self, relations: tuple[bytes, ...], indexes: tuple[bytes, ...], room: int) -> None:
        """A relation is a letter for each column. An index is 32-bit numbers: its relation, its
        ranged column or -1, the relation of the rows that it may drop or -1, and its keys.
        Past `room` bytes it raises MemoryError."""
    def clear(self, constants: dict[str, int]) -> None:
        """Drop all rows, and all symbols but these, which are numbered from 0 in order."""
    def load(self, relation: int, rows: Iterable[Row]) -> None: ...
    def run(
        self,
        code: bytes,
        registers: bytes,
        functions: tuple[Callable[..., Any], ...],
        watch: Watch,
        reports_rounds: bool,
        reports_joins: bool,
        most_rounds: int,
        most_rows: int,
    ) -> None: ...
    def join(self) -> int:
        """The number of the join that last began, or -1."""
    def size(self, relation: int) -> int: ...
    def sorted(self, relation: int) -> bytes:
        """The numbers of its rows, 32 bits each, in the order of their values."""
    def values(self, relation: int, rows: bytes) -> tuple[Value, ...]:
        """The values of the rows with those numbers, end to end."""
