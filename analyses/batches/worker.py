"""The main program of a worker process: reads requests, answers them, and dies with its parent."""

import faulthandler
import gc
import os
import pickle
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import SimpleQueue
from time import monotonic
from typing import BinaryIO

from ... import system
from ...datalog.errors import RuleError
from ..errors import ShaderfactsError
from .limits import Stopped

OUT_OF_MEMORY = 77  # The exit status. Without memory, not even an answer can be relied on.
_WATCH_SECONDS = 0.02
_SPARE_SECONDS = 0.5
_SPARE_BYTES = 16 << 20  # Python can loop for ever if it cannot have even a small object.
_STACK_BYTES = 1 << 18  # Of threads that only wait. Their stacks count toward the memory limit.


def _end() -> None:
    system.kill_group(os.getpid())  # With any tool that we are running.
    os._exit(1)


def _listen(pipe: BinaryIO, requests: SimpleQueue[tuple[float, int, bytes]], scratch: str) -> None:
    """The end of the pipe means that the parent is gone, however it went."""
    try:
        while True:
            requests.put(pickle.load(pipe))
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        _end()


def _watch(done: threading.Event, deadline: float, size: int) -> None:
    while not done.wait(_WATCH_SECONDS):
        if system.data_bytes() > size:
            os._exit(OUT_OF_MEMORY)
        if monotonic() > deadline:
            _end()


@contextmanager
def _limited(seconds: float, size: int) -> Iterator[None]:
    """A thread watches both limits. C code can keep it waiting, so each has another behind it."""
    done = threading.Event()
    threading.Thread(target=_watch, args=(done, monotonic() + seconds, size), daemon=True).start()
    with open(os.devnull, "w") as unread, system.memory_limit(size + _SPARE_BYTES):
        last_moment = min(seconds + _SPARE_SECONDS, threading.TIMEOUT_MAX / 2)
        faulthandler.dump_traceback_later(last_moment, file=unread, exit=True)
        yield
        done.set()
        faulthandler.cancel_dump_traceback_later()


def _answer(task: Callable[[], object]) -> object:
    try:
        return task()
    except (RuleError, ShaderfactsError) as error:
        return error
    except MemoryError:
        raise
    except Exception as error:
        return Stopped(" ".join(f"could not be finished: {type(error).__name__}: {error}".split()))


def _serve(scratch: str) -> None:
    # A tool must not inherit the pipes, nor a stray `print` garble an answer.
    pipe, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    threading.stack_size(_STACK_BYTES)
    requests: SimpleQueue[tuple[float, int, bytes]] = SimpleQueue()
    listener = threading.Thread(target=_listen, args=(pipe, requests, scratch), daemon=True)
    listener.start()
    # A batch makes millions of tuples that hold no cycles, so collect only between batches.
    gc.disable()
    while True:
        seconds, mebibytes, request = requests.get()
        task = pickle.loads(request)
        with _limited(seconds, mebibytes << 20):
            answer = _answer(task)
        try:
            pickle.dump(answer, answers)
            answers.flush()
        except OSError:  # The parent is gone.
            listener.join()
        del task, answer
        gc.collect(0)  # What has outlived a batch is a cache, and stays.


if __name__ == "__main__":
    try:
        _serve(sys.argv[1])
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
