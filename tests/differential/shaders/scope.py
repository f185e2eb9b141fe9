"""What a piece of a random shader may use and do."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from differential.shaders.glsl_types import Type


class Variable(NamedTuple):
    text: str
    type: Type
    writable: bool = True
    in_memory: bool = False  # In a buffer or in shared memory, so atomics can work on it.
    below: int = 0  # If not 0, it counts a loop and lies in range(below).


class Function(NamedTuple):
    name: str
    result: Type | None
    parameters: tuple  # Of (qualifier, type).
    size: int  # Statements, once its calls are inlined.
    iterations: int
    together: bool


@dataclass(eq=False)
class Code:
    """Lines and nested code. Without its `optional` parts, a shader is still well defined."""

    parts: list
    optional: bool = True

    def lines(self, without=()):
        for part in self.parts:
            if isinstance(part, str):
                yield part
            elif part not in without:
                yield from part.lines(without)

    def nested(self):
        return [part for part in self.parts if isinstance(part, Code)]


@dataclass
class Budget:
    """Of one function. Lavapipe silently leaves every loop after 65,535 iterations in all."""

    statements: int
    iterations: int = 0


@dataclass
class Scope:
    random: Random
    numbers: Iterator[int]  # For fresh names.
    features: frozenset
    budget: Budget
    globals: list
    functions: list
    locals: list = field(default_factory=list)
    # Offered again, since repeated places and expressions are what an optimiser lives on.
    recent_places: list = field(default_factory=list)
    recent_values: list = field(default_factory=list)
    jumps: tuple = ()  # Those of break, continue, return and discard that may stand here.
    result: Type | None = None
    together: bool = False  # Every invocation comes here, equally often.
    repeats: int = 1  # At most how often this runs for one call of the function.
    depth: int = 0

    def inner(self, **changes):
        lists = ("locals", "recent_places", "recent_values")
        copies = {name: list(getattr(self, name)) for name in lists}
        return replace(self, **{"depth": self.depth + 1, **copies, **changes})

    def fresh(self, prefix):
        return f"{prefix}{next(self.numbers)}"

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, *choices):
        return self.random.choice(choices)
