"""Runs requests on a Dask cluster. Everything travels in the request, so no disk is shared."""

import logging
import pickle
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import closing
from typing import Any

from ..errors import RunFailed, ShaderfactsError
from ..library import release_digest
from ..observer import Observer
from .limits import Resources, Stopped
from .process import WorkerProcess

_CONNECT_SECONDS = 10


class Cluster:
    def __init__(self, resources: Resources, observer: Observer) -> None:
        try:
            import distributed
        except ImportError:
            raise ShaderfactsError(
                "--scheduler needs Dask; install it with: pip install 'shaderfacts[dask]'"
            ) from None
        # We report a lost scheduler in one line, where Dask would log tracebacks.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        self._dask: Any = distributed
        self._resources = resources
        try:
            self._client = self._dask.Client(
                resources.scheduler, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            message = f"{resources.scheduler}: cannot reach a Dask scheduler there: {error}"
            raise ShaderfactsError(message) from None
        threads = sum(self._client.nthreads().values())
        if not threads:
            observer.message(f"{resources.scheduler}: waiting for a worker to join")
        self.width: int = resources.jobs or max(threads, 1)

    def submit(self, request: bytes) -> Callable[[], object]:
        """Returns a function that waits for the answer."""
        lost = RunFailed(f"{self._resources.scheduler}: the connection to the scheduler was lost")
        if self._client.status != "running":
            raise lost
        settings = pickle.dumps(self._resources)  # Dask would take a tuple apart.
        future = self._client.submit(_call, request, settings, release_digest(), pure=False)

        def wait() -> object:
            try:
                return pickle.loads(future.result())
            except self._dask.KilledWorker:
                return Stopped("its Dask worker died, each time that it was tried")
            except (CancelledError, OSError):
                raise lost from None

        return wait

    def close(self) -> None:
        self._client.close()


def _call(request: bytes, settings: bytes, release: str) -> bytes:
    """On a Dask worker. Its child process has the limits, and takes any crash."""
    if release != release_digest():
        return pickle.dumps(ShaderfactsError("a Dask worker has another release of shaderfacts"))
    with closing(WorkerProcess(pickle.loads(settings))) as process:
        return pickle.dumps(process.call(request))
