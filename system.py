"""All that depends on the operating system. It does without the calls that Windows lacks."""

import gc
import os
import signal
import stat
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

#: For `Popen`. Ctrl-C does not reach such a process, and `kill_group` ends it with its children.
OWN_GROUP: dict[str, Any] = (
    {"start_new_session": True}
    if hasattr(os, "killpg")
    else {"creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)}
)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def memory_bytes() -> int:
    """How much memory there is to be had, in this container if we are in one."""
    known = [sys.maxsize]
    with suppress(AttributeError, ValueError, OSError):
        known.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with suppress(ValueError, OSError):
        known.append(int(Path("/sys/fs/cgroup/memory.max").read_text("ascii")))
    return min(size for size in known if size > 0)


def data_bytes() -> int:
    """What counts toward this process's `memory_limit`, or 0 if the system does not say."""
    with suppress(AttributeError, OSError):
        return int(Path("/proc/self/statm").read_bytes().split()[5]) * os.sysconf("SC_PAGE_SIZE")
    return 0


def find_program(names: tuple[str, ...]) -> str | None:
    """The first on PATH that has one of these names. Windows would try the working folder too."""
    from shutil import which

    for folder in filter(None, os.get_exec_path()):
        for name in names:
            if (path := which(name, path=folder)) and Path(path).parent == Path(folder):
                return os.path.abspath(path)
    return None


def kill_group(leader: int) -> None:
    with suppress(OSError):
        if hasattr(os, "killpg"):
            os.killpg(leader, signal.SIGKILL)
        else:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True)


def how_it_ended(status: int) -> str:
    return (status < 0 and signal.strsignal(-status)) or f"exit status {status}"


@contextmanager
def memory_limit(size: int) -> Iterator[None]:
    """Where the system enforces it, data past so many bytes raises MemoryError."""
    with ExitStack() as stack:
        with suppress(ImportError, ValueError, OverflowError):
            import resource

            soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
            if soft == resource.RLIM_INFINITY or size < soft:
                stack.callback(resource.setrlimit, resource.RLIMIT_DATA, (soft, hard))
                resource.setrlimit(resource.RLIMIT_DATA, (size, hard))
        yield


class _Alarm(BaseException):
    """Like Ctrl-C, it passes an `except Exception`."""


def within_budget(task: Callable[[], T], seconds: float, size: int) -> T:
    """Run `task` here, with so many seconds and so many more bytes.

    Raises TimeoutError if it takes longer, and at once if no timer is free that could stop it.
    """
    if not (
        hasattr(signal, "setitimer")
        and threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGALRM) == signal.SIG_DFL
        and signal.SIGALRM not in signal.pthread_sigmask(signal.SIG_BLOCK, ())
        and not signal.getitimer(signal.ITIMER_REAL)[0]
    ):
        raise TimeoutError
    rings, usual_hook = [], sys.unraisablehook

    def ring(number: int, _frame: object) -> None:
        rings.append(number)
        sys.unraisablehook = lambda _: None  # What is left half made may fail in its `__del__`.
        raise _Alarm

    try:
        signal.signal(signal.SIGALRM, ring)
        with memory_limit(data_bytes() + size):
            try:
                signal.setitimer(signal.ITIMER_REAL, seconds, 1)  # Again, in case it is dropped.
                result = task()
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
        if not rings:
            return result
    except BaseException:
        if not rings:  # Else it is whatever the task has made of the alarm.
            raise
    finally:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
    gc.collect()
    sys.unraisablehook = usual_hook
    raise TimeoutError


def below(root: str, path: str) -> str:
    """Where an absolute path would be if `root`, unless it is empty, were the top of its drive."""
    return root + os.path.splitdrive(path)[1] if root else path


def private_folder(parent: str, name: str, create: bool) -> Path | None:
    """A folder among the temporary files, if no other user can fill it or swap it for theirs."""
    with suppress(AttributeError, OSError):
        folder = Path(parent, f"{name}-{os.geteuid()}")
        if create:
            folder.mkdir(mode=0o700, exist_ok=True)
        own, around = folder.lstat(), folder.parent.stat()
        if (
            stat.S_ISDIR(own.st_mode)
            and own.st_uid == os.geteuid()
            and not own.st_mode & 0o077
            and around.st_uid in (0, own.st_uid)
            and (around.st_mode & stat.S_ISVTX or not around.st_mode & 0o022)
        ):
            return folder
    return None
