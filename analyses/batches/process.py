"""One worker process, seen from its parent."""

import os
import pickle
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import mkdtemp

from . import worker
from .limits import Resources, Stopped

_Started = tuple[subprocess.Popen[bytes], str]
_spares: list[_Started] = []


@contextmanager
def head_start(*modules: str) -> Iterator[None]:
    """Start the first worker now, to import `modules` while the caller is still getting ready."""
    _spares.append(_start(*modules))
    try:
        yield
    finally:
        while _spares:
            WorkerProcess(Resources()).close()


def _start(*modules: str) -> _Started:
    scratch = mkdtemp(prefix="shaderfacts-")
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", worker.__name__, scratch, *modules],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={
            **os.environ,
            "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
            "PYTHONHASHSEED": "0",
            "TMPDIR": scratch,
            "SHADERFACTS_PARENT_TMPDIR": os.path.dirname(scratch),  # For a cache that outlives it.
        },
        start_new_session=True,  # Ctrl-C is for the parent, and one signal ends its tools too.
    )
    return process, scratch


class WorkerProcess:
    """Started afresh rather than forked, so that it is safe beside threads and open databases."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._process, self._scratch = _spares.pop() if _spares else _start()

    def call(self, request: bytes) -> object:
        """Run a pickled callable. After a `Stopped`, the process is of no further use."""
        assert self._process.stdin and self._process.stdout
        try:
            limits = self._resources.seconds, self._resources.mebibytes
            pickle.dump((*limits, request), self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            return self._cause_of(self._process.wait())

    def kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        with suppress(BrokenPipeError), self._process:
            pass  # Leaving closes the pipes, and waits.
        self._process.wait()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _cause_of(self, status: int) -> Stopped:
        if status == -signal.SIGALRM:
            limit = f"time limit of {self._resources.seconds:g} seconds"
            return Stopped(f"passed the {limit}; raise it with --time-limit", at_limit=True)
        if status == worker.OUT_OF_MEMORY:
            limit = f"memory limit of {self._resources.mebibytes} MiB"
            return Stopped(f"passed the {limit}; raise it with --memory-limit", at_limit=True)
        how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        return Stopped(f"its worker died ({how})")
