"""What every exporter returns, and how ids are laid out. `rules/facts.dl` has the schema."""

from dataclasses import dataclass
from typing import Any

Row = tuple[Any, ...]
Facts = dict[str, list[Row]]

LOCAL_BITS = 21
MODULE_SHIFT = 2 * LOCAL_BITS
LOCAL_MASK = (1 << LOCAL_BITS) - 1
# Lower local ids are left to the rules, for memory that no variable names.
FIRST_LOCAL_ID = 16
# Aggregates with more components or parts than this are not taken apart.
MOST_PARTS = 64

RAY_STAGES = ("ray_generation", "intersection", "any_hit", "closest_hit", "miss", "callable")

MOST_BYTES = 64 << 20
MOST_INSTRUCTIONS = 1_000_000
MOST_NESTING = 1024


class BadInput(Exception):
    """An input that cannot be read. The message has the place and the cause, but not the file."""


def module_id(number: int) -> int:
    """The id of the module with this number, which counts from 1."""
    return number << MODULE_SHIFT


def module_of(id_: int) -> int:
    return id_ >> MODULE_SHIFT << MODULE_SHIFT


def last_id(module: int) -> int:
    return module + (1 << MODULE_SHIFT) - 1


@dataclass
class Export:
    """One module as facts."""

    facts: Facts
    stage: str  # Of its entry points, joined by commas.
    instructions: int  # In function bodies, line markers and debug instructions aside.
    unknown: dict[str, int]  # How often each opcode that is not understood occurs.
