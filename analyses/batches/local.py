"""Runs requests in worker processes on this machine."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor

from ... import system
from .limits import Resources, Stopped
from .process import WorkerProcess


class LocalWorkers:
    """A thread tends each process. Processes start when there is work for them."""

    def __init__(self, resources: Resources, most: int) -> None:
        self.width = min(resources.jobs or system.cores(), most)
        self._resources = resources
        self._threads = ThreadPoolExecutor(self.width)
        self._processes: dict[int, WorkerProcess] = {}
        self._lock = threading.Lock()
        self._closed = False

    def submit(self, request: bytes) -> Callable[[], object]:
        """Returns a function that waits for the answer."""
        return self._threads.submit(self._call, request).result

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._processes.values():
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes.values():
            process.close()

    def _call(self, request: bytes) -> object:
        thread = threading.get_ident()
        with self._lock:
            if self._closed:
                raise CancelledError
            if thread not in self._processes:
                self._processes[thread] = WorkerProcess(self._resources)
            process = self._processes[thread]
        answer = process.call(request)
        if isinstance(answer, Stopped):
            with self._lock:
                del self._processes[thread]
            process.close()
        return answer
