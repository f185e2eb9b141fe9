"""What a command costs, and how a figure is reported."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

SHADERFACTS = (sys.executable, "-P", "-c", "from shaderfacts.cli.main import main; main()")


class Cost(NamedTuple):
    #: User and system seconds, of the command and all its children.
    cpu: float
    wall: float
    #: The peak of its largest process.
    mebibytes: float
    succeeded: bool
    #: Its standard error.
    said: str


class Figure(NamedTuple):
    what: str
    value: float
    #: The measurements behind it.
    basis: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def is_missed(self) -> bool:
        # A negative ratio is noise in a time that was subtracted, and proves nothing.
        too_high = self.at_most is not None and not 0 <= self.value <= self.at_most
        return too_high or (self.at_least is not None and self.value < self.at_least)

    def __str__(self) -> str:
        target = "" if self.at_most is None else f"at most {self.at_most:g}"
        target += "" if self.at_least is None else f"at least {self.at_least:g}"
        value = _rounded(self.value)
        return f"| {self.what} | {target} | {value}{' MISSED' * self.is_missed} | {self.basis} |"


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def ratio(what: str, ours: float, other: float, unit: str = "s", **target: float | None) -> Figure:
    return Figure(what, ours / other, f"{_rounded(ours)} / {_rounded(other)} {unit}", **target)


def cost(*command: str | Path, may_fail: bool = False) -> Cost:
    started = time.perf_counter()
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=quiet, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        said = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status and not may_fail:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{said}")
    mebibytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    wall = time.perf_counter() - started
    return Cost(usage.ru_utime + usage.ru_stime, wall, mebibytes, not status, said)


def analyze(
    inputs: Path, db: Path, *options: str, jobs: int = 1, program: Sequence[str] = SHADERFACTS
) -> Cost:
    """Into a new database."""
    db.unlink(missing_ok=True)
    return cost(*program, "analyze", inputs, "--db", db, "-j", str(jobs), *options)


def least(runs: int, *commands: Sequence[str | Path], may_fail: bool = False) -> list[Cost]:
    """The cheapest run of each command. They take turns, so a slow minute hits them alike."""
    rounds = [[cost(*command, may_fail=may_fail) for command in commands] for _ in range(runs)]
    return list(map(min, zip(*rounds, strict=True)))
