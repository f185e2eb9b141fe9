"""Shows a run on standard error: a bar on a terminal, plain lines in a log."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

from ..analyses.observer import Observer
from .output import one_line

if TYPE_CHECKING:
    from ..datalog import Progress

_SECONDS_BETWEEN_LINES = 2.0
_SECONDS_BETWEEN_FRAMES = 0.1


@contextmanager
def shown() -> Iterator[Observer]:
    if not sys.stderr.isatty():
        yield Log()
        return
    bar = Bar()
    with bar.display:
        yield bar


class Log(Observer):
    interval = _SECONDS_BETWEEN_LINES

    def __init__(self) -> None:
        self._total = self._done = 0
        self._started = self._last_shown = monotonic()

    def start(self, total: int) -> None:
        self._total, self._done, self._started = total, 0, monotonic()

    def advance(self, count: int) -> None:
        self._done += count
        if 0 < self._done < self._total and self._is_due():
            rate = self._done / max(monotonic() - self._started, 1e-6)
            left = (self._total - self._done) / rate
            text = f"{self._done:,} of {self._total:,}, {rate:,.1f} a second, {left:,.0f} s left"
            self._show(text, self._done, self._total)

    def deriving(self, progress: Progress) -> None:
        if self._is_due():
            stratum = f"stratum {progress.stratum} of {progress.strata}"
            where = f"{stratum} ({', '.join(progress.relations)}), round {progress.round:,}"
            self._show(f"{where}, {progress.rows:,} rows", progress.stratum - 1, progress.strata)

    def message(self, line: str) -> None:
        print(one_line(line), file=sys.stderr, flush=True)

    def _show(self, text: str, done: int, total: int) -> None:
        self.message(text)

    def _is_due(self) -> bool:
        is_due = monotonic() - self._last_shown >= self.interval
        if is_due:
            self._last_shown = monotonic()
        return is_due


class Bar(Log):
    interval = _SECONDS_BETWEEN_FRAMES

    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        super().__init__()
        self.display = progress.Progress(
            progress.BarColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}", markup=False),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
        )
        self._task = self.display.add_task("", total=None)

    def message(self, line: str) -> None:
        self.display.console.out(one_line(line), highlight=False)

    def _show(self, text: str, done: int, total: int) -> None:
        self.display.update(self._task, description=text, completed=done, total=total)
