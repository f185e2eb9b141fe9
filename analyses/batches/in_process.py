"""Runs a small job's requests in this process, since starting a worker would take longer."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from ... import system
from .limits import Resources

if TYPE_CHECKING:
    from .local import LocalWorkers

#: What a request may use here. It is well within a run's limits, or else a worker is used.
_SECONDS, _MEBIBYTES = 2.0, 1024


class InProcess:
    """A small input can be costly. At any trouble a worker takes over, and has the last word."""

    width = 1

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._worker: LocalWorkers | None = None

    def submit(self, request: bytes) -> Callable[[], object]:
        """Returns a function that gives the answer."""
        if not self._worker:
            if (
                self._resources.seconds > 2 * _SECONDS
                and self._resources.mebibytes > 2 * _MEBIBYTES
            ):
                with suppress(Exception):
                    answer = system.within_budget(pickle.loads(request), _SECONDS, _MEBIBYTES << 20)
                    return lambda: answer
            from .local import LocalWorkers

            self._worker = LocalWorkers(self._resources, most=1)
        return self._worker.submit(request)

    def close(self) -> None:
        if self._worker:
            self._worker.close()
