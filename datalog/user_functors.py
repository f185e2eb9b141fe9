"""Functors that users declare with `.functor`, and write in Python."""

import operator
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar

from .errors import EngineError, Location, RuleError
from .schema import Primitive, Value

F = TypeVar("F", bound=Callable[..., Any])

_REGISTERED: dict[str, Callable[..., Any]] = {}
_RESULTS: dict[Primitive, Callable[[Any], Value]] = {
    "number": operator.index,
    "unsigned": operator.index,
    "float": float,
    "symbol": lambda text: str.encode(text).decode(),  # A lone surrogate cannot be stored.
}


def functor(function: F) -> F:
    """Make a function the `.functor` of its name, for rules that run in this process."""
    _REGISTERED[function.__name__] = function
    return function


class UserFunctor(NamedTuple):
    name: str
    parameters: tuple[Primitive, ...]
    result: Primitive
    location: Location
    #: The Python file beside the rules that declare it, and its text if there is one.
    file: str
    source: str | None

    def function(self) -> Callable[..., Value | None]:
        """It gives a value of the declared type or None, or else raises an EngineError."""
        own = self._find()

        def call(*arguments: Value) -> Value | None:
            try:
                value = own(*arguments)
                return None if value is None else _RESULTS[self.result](value)
            except MemoryError:
                raise
            except (Exception, SystemExit) as error:
                shown = f"@{self.name}({', '.join(map(repr, arguments))})"
                cause = f"{type(error).__name__}: {error}"
                raise EngineError(f"`{shown}` failed: {cause}", self.location) from error

        return call

    def _find(self) -> Callable[..., Any]:
        try:
            found = _module(self.file, self.source).get(self.name) if self.source else None
        except (Exception, SystemExit) as error:
            message = f"cannot load {self.file}: {type(error).__name__}: {error}"
            raise RuleError(message, self.location) from error
        if not callable(found := found or _REGISTERED.get(self.name)):
            message = (
                f"the functor `{self.name}` needs a Python function of that name in {self.file}"
            )
            raise RuleError(message, self.location)
        function: Callable[..., Any] = found
        return function


@cache
def _module(file: str, source: str) -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": __name__, "__file__": file}
    exec(compile(source, file, "exec"), names)
    return names
