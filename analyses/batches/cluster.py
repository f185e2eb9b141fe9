"""Runs requests on a Dask cluster. Everything travels in the request, so no disk is shared."""

import logging
import pickle
from collections.abc import Callable
from concurrent.futures import CancelledError
from threading import Timer
from time import monotonic
from typing import Any

from ..errors import RunFailed, ShaderfactsError
from ..library import release_digest
from ..observer import Observer
from .limits import Resources, Stopped
from .process import WorkerProcess

_CONNECT_SECONDS = 10
_IDLE_SECONDS = 2
_POLL_SECONDS = 1.0
# Time enough for Dask to start a worker in the place of one that died.
_REJOIN_SECONDS = 20.0

#: On a Dask worker, the child processes that wait for their run's next request, with its settings.
_idle: dict[Timer, tuple[bytes, WorkerProcess]] = {}


class Cluster:
    def __init__(self, resources: Resources, observer: Observer) -> None:
        try:
            import distributed
        except ImportError:
            raise ShaderfactsError(
                "--scheduler needs Dask; in your clone of shaderfacts, run: pip install '.[dask]'"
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
        self._observer = observer
        self._had_workers = threads > 0
        self.width: int = resources.jobs or max(threads, 1)

    def submit(self, request: bytes) -> Callable[[], object]:
        """Returns a function that waits for the answer."""
        lost = RunFailed(f"{self._resources.scheduler}: the connection to the scheduler was lost")
        if self._client.status != "running":
            raise lost
        settings = pickle.dumps((self._client.id, self._resources))  # Dask would take them apart.
        future = self._client.submit(_call, request, settings, release_digest(), pure=False)

        def wait() -> object:
            try:
                return pickle.loads(self._result(future))
            except self._dask.KilledWorker:
                return Stopped("its Dask worker died, each time that it was tried")
            except (CancelledError, OSError):
                raise lost from None

        return wait

    def _result(self, future: Any) -> bytes:
        """Dask would wait for ever for a worker."""
        address, deadline = self._resources.scheduler, None
        while True:
            try:
                answer: bytes = future.result(timeout=_POLL_SECONDS)
            except TimeoutError:
                if self._client.status != "running":
                    raise
            else:
                self._had_workers = True
                return answer
            if self._client.nthreads():
                self._had_workers, deadline = True, None
            elif self._had_workers and deadline is None:
                deadline = monotonic() + _REJOIN_SECONDS
                self._observer.message(
                    f"{address}: no worker is left; waiting {_REJOIN_SECONDS:g} s for another"
                )
            elif deadline is not None and monotonic() > deadline:
                raise RunFailed(
                    f"{address}: the last worker was lost; what was finished is kept,"
                    " so start a worker and run this again"
                )

    def close(self) -> None:
        self._client.close()


def _call(request: bytes, settings: bytes, release: str) -> bytes:
    """On a Dask worker. Its child process has the limits, and takes any crash."""
    if release != release_digest():
        return pickle.dumps(ShaderfactsError("a Dask worker has another release of shaderfacts"))
    process = _idle_process(settings) or WorkerProcess(pickle.loads(settings)[1])
    answer = process.call(request)
    if isinstance(answer, Stopped):
        process.close()
    else:
        _keep_a_while(settings, process)
    return pickle.dumps(answer)


def _idle_process(settings: bytes) -> WorkerProcess | None:
    for timer, (own_settings, process) in _idle.copy().items():
        if own_settings == settings and _idle.pop(timer, None) is not None:
            timer.cancel()
            return process
    return None


def _keep_a_while(settings: bytes, process: WorkerProcess) -> None:
    """Starting one costs a third of a batch. Whoever takes it out of `_idle` owns it."""

    def retire() -> None:
        if _idle.pop(timer, None) is not None:
            process.close()

    timer = Timer(_IDLE_SECONDS, retire)
    timer.daemon = True
    _idle[timer] = settings, process
    timer.start()
