"""A plan as the kernel takes it."""

from typing import NamedTuple

from ..interning import Shape
from .callbacks import Callback


class Bytecode(NamedTuple):
    #: The instructions of `kernel/opcodes.h`.
    code: bytes
    #: What the registers hold at the start.
    registers: bytes
    #: Those of the plan's `tables`, in order, and then those of constructors and aggregates.
    relations: tuple[bytes, ...]
    indexes: tuple[bytes, ...]
    symbols: dict[str, int]
    callbacks: tuple[Callback, ...]
    shapes: dict[Shape, int]
