"""The main program of a worker process: reads requests, answers them, and dies with its parent."""

import gc
import os
import pickle
import resource
import shutil
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue

from ...datalog.errors import RuleError
from ..errors import ShaderfactsError
from .limits import Stopped

OUT_OF_MEMORY = 77  # The exit status. Without memory, not even an answer can be relied on.


def _listen(requests: SimpleQueue[tuple[float, int, bytes]], scratch: str) -> None:
    """The end of standard input means that the parent is gone, however it went."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        os.killpg(0, signal.SIGKILL)  # With any tool that we are running.


def _answer(task: Callable[[], object], seconds: float) -> object:
    # The signal's default action ends the process, even in the middle of C code.
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        return task()
    except (RuleError, ShaderfactsError) as error:
        return error
    except MemoryError:
        raise
    except Exception as error:
        return Stopped(" ".join(f"could not be finished: {type(error).__name__}: {error}".split()))
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _limit_memory(mebibytes: int) -> None:
    with suppress(ValueError, OverflowError):  # The system's own limit is lower already.
        _, most = resource.getrlimit(resource.RLIMIT_DATA)
        resource.setrlimit(resource.RLIMIT_DATA, (mebibytes << 20, most))


def _serve(scratch: str, *modules: str) -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A stray `print` must not garble an answer.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    requests: SimpleQueue[tuple[float, int, bytes]] = SimpleQueue()
    listener = threading.Thread(target=_listen, args=(requests, scratch), daemon=True)
    listener.start()
    # A batch makes millions of tuples that hold no cycles, so collect only between batches.
    gc.disable()
    for module in modules:
        import_module(module)
    try:
        while True:
            seconds, mebibytes, request = requests.get()
            _limit_memory(mebibytes)
            pickle.dump(_answer(pickle.loads(request), seconds), answers)
            answers.flush()
            gc.collect(0)  # What has outlived a batch is a cache, and stays.
    except BrokenPipeError:
        listener.join()


if __name__ == "__main__":
    try:
        _serve(*sys.argv[1:])
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
