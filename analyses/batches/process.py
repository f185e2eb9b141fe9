"""One worker process, seen from its parent."""

import os
import pickle
import shutil
import subprocess
import sys
from contextlib import suppress
from tempfile import mkdtemp
from time import monotonic

from ... import system
from ...datalog.cache import PARENT_TMPDIR
from . import worker
from .limits import Resources, Stopped


class WorkerProcess:
    """Started afresh rather than forked, so that it is safe beside threads and open databases."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._scratch = mkdtemp(prefix="shaderfacts-")
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", worker.__name__, self._scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={
                **os.environ,
                "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
                "PYTHONHASHSEED": "0",
                "TMPDIR": self._scratch,
                PARENT_TMPDIR: os.path.dirname(self._scratch),
            },
            **system.OWN_GROUP,
        )

    def call(self, request: bytes) -> object:
        """Run a pickled callable. After a `Stopped`, the process is of no further use."""
        assert self._process.stdin and self._process.stdout
        started = monotonic()
        try:
            limits = self._resources.seconds, self._resources.mebibytes
            pickle.dump((*limits, request), self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            return self._cause_of(self._process.wait(), monotonic() - started)

    def kill(self) -> None:
        system.kill_group(self._process.pid)
        self._process.terminate()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:
            pass  # Leaving closes the pipes, and waits.
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _cause_of(self, status: int, seconds: float) -> Stopped:
        if status == worker.OUT_OF_MEMORY:
            limit = f"memory limit of {self._resources.mebibytes} MiB"
            return Stopped(f"passed the {limit}; raise it with --memory-limit", at_limit=True)
        if seconds >= self._resources.seconds:
            limit = f"time limit of {self._resources.seconds:g} seconds"
            return Stopped(f"passed the {limit}; raise it with --time-limit", at_limit=True)
        return Stopped(f"its worker died ({system.how_it_ended(status)})")
