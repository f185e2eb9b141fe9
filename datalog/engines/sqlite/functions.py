"""Gives a connection the Python functions that a plan's SQL calls."""

import json
import sqlite3
import threading
from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from typing import Any

from ... import functors
from ...schema import Primitive, Value
from .records import Records

MAX_RANGE = 10_000_000


# sqlite3 tells only that a function failed, so what it raised is kept here.
_thread = threading.local()


def take_failure() -> BaseException:
    """Why a function failed. Only a signal can strike before its `try` is entered."""
    failure: BaseException = vars(_thread).pop("failure", None) or KeyboardInterrupt()
    return failure


def _keeping_failure(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Value) -> Any:
        try:
            return function(*arguments)
        except BaseException as error:
            _thread.failure = error
            raise

    return call


class _Aggregator:
    def __init__(self, function: str, primitive: Primitive) -> None:
        self._fold = _keeping_failure(partial(functors.aggregate, function, primitive))
        self._values: list[Value] = []

    def step(self, value: Value) -> None:
        self._values.append(value)

    def finalize(self) -> Any:
        return self._fold(self._values)


def _range_as_json(primitive: Primitive, *bounds: Value) -> str:
    values = list(islice(functors.value_range(primitive, *bounds), MAX_RANGE + 1))
    if len(values) > MAX_RANGE:
        raise ValueError(f"a range has more than {MAX_RANGE:,} values")
    return json.dumps(list(map(str, values)) if primitive == "float" else values)


def register_functions(
    connection: sqlite3.Connection,
    names: Mapping[functors.Signature, str],
    own: functors.Functors,
    records: Records,
) -> None:
    for signature, name in names.items():
        match signature.name.split():
            case ["aggregate", fold]:
                factory: Any = partial(_Aggregator, fold, signature.operands[0])
                connection.create_aggregate(name, 1, factory)
                continue
            case ["range"]:
                function: Callable[..., Any] = partial(_range_as_json, signature.operands[0])
            case _:
                function = records.function(signature) or own.implementation(signature)
        is_pure = not functors.has_state(signature.name)
        connection.create_function(name, -1, _keeping_failure(function), deterministic=is_pure)
