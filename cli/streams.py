"""`-` stands for standard input or output."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ..analyses.errors import ShaderfactsError
from ..analyses.output_file import STDOUT
from ..analyses.sources.inputs import Argument, Input
from ..ir_export.facts import MOST_BYTES

_STDIN = "<stdin>"


def arguments(given: Iterable[str] | None) -> list[Argument]:
    """What comes in is SPIR-V, unless `--stage` or `--language` says otherwise."""
    return [_standard_input() if one == "-" else one for one in dict.fromkeys(given or ())]


def _standard_input() -> Input:
    if sys.stdin is None:
        raise ShaderfactsError(f"{_STDIN}: it is closed")
    content = sys.stdin.buffer.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise ShaderfactsError(f"{_STDIN}: it is larger than the limit of {MOST_BYTES >> 20} MiB")
    return Input(_STDIN, _STDIN, None, content=content)


def output(given: str) -> str | Path:
    """`STDOUT` also for another name of it, such as /dev/stdout."""
    with suppress(OSError):
        if given == "-" or os.path.samestat(os.stat(given), os.fstat(sys.stdout.fileno())):
            return STDOUT if given != os.devnull else given
    return given
