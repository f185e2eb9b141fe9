"""Takes from each Python that has this folder on its path what Windows lacks."""

import os
import signal
import sys
from contextlib import suppress

sys.modules.update(dict.fromkeys(["fcntl", "grp", "pwd", "resource", "termios"]))
# `getuid` stays, for libraries that still take this for Linux.
for name in [
    *("fchmod", "fork", "getegid", "geteuid", "getpgid", "killpg"),
    *("register_at_fork", "sched_getaffinity", "setsid", "statvfs", "sysconf"),
]:
    delattr(os, name)
for name in [
    *("ITIMER_REAL", "SIGALRM", "SIGHUP", "SIGKILL", "SIGPIPE"),
    *("alarm", "getitimer", "pthread_sigmask", "setitimer"),
]:
    delattr(signal, name)


def _keep_open_files(event, arguments):
    if event in ("os.remove", "os.rename"):
        half = len(arguments) // 2  # Paths, and then the descriptor of the folder of each.
        for path, folder in zip(arguments[:half], arguments[half:], strict=True):
            for descriptor in os.listdir("/proc/self/fd"):
                with suppress(FileNotFoundError):
                    file = os.stat(path, dir_fd=None if folder == -1 else folder)
                    if os.path.samestat(file, os.stat(f"/proc/self/fd/{descriptor}")):
                        raise PermissionError(13, "the file is open", path)


sys.addaudithook(_keep_open_files)
