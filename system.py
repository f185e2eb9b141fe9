"""All that depends on the operating system."""

import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path


@cache
def memory_bytes() -> int:
    """How much memory there is to be had, in this container if we are in one."""
    known = [sys.maxsize]
    with suppress(AttributeError, ValueError, OSError):
        known.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    with suppress(ValueError, OSError):
        known.append(int(Path("/sys/fs/cgroup/memory.max").read_text("ascii")))
    return min(size for size in known if size > 0)
