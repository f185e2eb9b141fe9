"""Runs a plan's statements to a fixed point, within limits."""

import sqlite3
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from time import monotonic, perf_counter
from typing import NamedTuple

from ...errors import EngineError, LimitExceeded, Location, RuleError, stopped
from .functions import take_failure
from .script import Plan, Statement, Stratum

# SQLite calls back after this many of its instructions: every few milliseconds.
_INSTRUCTIONS_PER_CHECK = 200_000
# Rows can be counted only between statements. Within one, their storage is bounded instead.
_BYTES_PER_ROW = 256
_SPARE_BYTES = 32 << 20


class Limits(NamedTuple):
    """Rounds of one stratum; rows derived, and seconds taken, by the whole run."""

    rounds: int | None = None
    rows: int | None = None
    seconds: float | None = None


class Progress(NamedTuple):
    """Stratum number `stratum` of `strata` is in `round`; round 0 runs the non-recursive rules."""

    stratum: int
    strata: int
    relations: tuple[str, ...]
    round: int
    rows: int


class RuleCost(NamedTuple):
    relation: str
    location: Location
    seconds: float = 0.0
    rows: int = 0
    runs: int = 0


class Profile:
    """Collects time and new rows for each rule, over any number of runs."""

    def __init__(self) -> None:
        self._costs: dict[tuple[str, Location], RuleCost] = {}

    def record(self, statement: Statement, seconds: float, rows: int) -> None:
        key = statement.relation, statement.location
        old = self._costs.get(key) or RuleCost(*key)
        self._costs[key] = RuleCost(*key, old.seconds + seconds, old.rows + rows, old.runs + 1)

    def costs(self) -> list[RuleCost]:
        """The dearest rule first."""
        return sorted(self._costs.values(), key=lambda cost: -cost.seconds)


class Runner:
    """One run. `sizes` has each relation's number of rows, and is kept up to date."""

    def __init__(
        self,
        connection: sqlite3.Connection,
        schema: str,
        sizes: dict[str, int],
        limits: Limits | None = None,
        progress: Callable[[Progress], None] | None = None,
        profile: Profile | None = None,
    ) -> None:
        self._connection = connection
        self._cursor = connection.cursor()
        self._schema = schema
        self._sizes = sizes
        self._limits = limits or Limits()
        self._progress = progress
        self._profile = profile
        seconds = self._limits.seconds
        self._deadline = None if seconds is None else monotonic() + seconds
        self._derived = 0
        self._interruption: BaseException | None = None
        self._position = Progress(0, 0, (), 0, 0)

    def run(self, plan: Plan, after_stratum: Callable[[Stratum], None] | None = None) -> None:
        with self._watched(), self._bounded_storage():
            for number, stratum in enumerate(plan.strata, 1):
                if self._progress:
                    self._report(Progress(number, len(plan.strata), stratum.relations, 0, 0))
                for statement in stratum.once:
                    self._execute(statement, ())
                if stratum.repeated:
                    self._repeat(stratum)
                if after_stratum:
                    after_stratum(stratum)

    def _repeat(self, stratum: Stratum) -> None:
        sizes = self._sizes
        work = []
        for rule in stratum.repeated:
            seen = [0] * len(rule.reads)
            for position, statement in enumerate(rule.statements):
                work.append((rule.reads[position], seen, position, statement))
        rounds = 0
        while True:
            rounds += 1
            if self._progress:
                self._report(self._position._replace(round=rounds))
            grown = None
            for name, seen, position, statement in work:
                size = sizes[name]
                if size > seen[position]:
                    # Until every other atom has seen a row, there is nothing to join with.
                    others_ready = seen.count(0) == (seen[position] == 0)
                    if others_ready and self._execute(statement, seen):
                        grown = statement
                    seen[position] = size
            if grown is None:
                return
            if self._limits.rounds is not None and rounds > self._limits.rounds:
                raise _stopped(grown, f"still found new rows after {self._limits.rounds:,} rounds")

    def _execute(self, statement: Statement, parameters: list[int] | tuple[()]) -> int:
        sizes = self._sizes
        for name in statement.requires:
            if not sizes[name]:
                return 0
        start = perf_counter() if self._profile else 0.0
        try:
            added = self._cursor.execute(statement.sql, parameters).rowcount
        except sqlite3.Error as error:
            raise self._explain(error, statement) from None
        sizes[statement.relation] += added
        self._derived += added
        if self._profile:
            self._profile.record(statement, perf_counter() - start, added)
        if self._limits.rows is not None and self._derived > self._limits.rows:
            raise _stopped(statement, f"passed the limit of {self._limits.rows:,} rows")
        if self._deadline is not None and self._is_late():
            raise self._too_late(statement)
        return added

    def _report(self, position: Progress) -> None:
        assert self._progress
        self._position = position._replace(rows=self._derived)
        self._progress(self._position)

    def _is_late(self) -> bool:
        return self._deadline is not None and monotonic() > self._deadline

    def _too_late(self, statement: Statement) -> LimitExceeded:
        return _stopped(statement, f"was running at the limit of {self._limits.seconds:g} seconds")

    def _watch(self) -> Generator[bool, None, None]:
        """Yields whether SQLite should stop.

        sqlite3 drops what a callback raises, such as Ctrl-C. A generator resumes inside its
        `try`, so unlike a function it catches even a signal that was waiting for it.
        """
        try:
            while True:
                yield self._is_late()
        except GeneratorExit:
            raise
        except BaseException as error:
            self._interruption = error
        while True:
            yield True

    @contextmanager
    def _watched(self) -> Iterator[None]:
        watch = self._watch()
        next(watch)
        self._connection.set_progress_handler(watch.__next__, _INSTRUCTIONS_PER_CHECK)
        try:
            yield
        except sqlite3.OperationalError as error:  # From between the rules.
            if self._interruption:
                raise self._interruption from None
            if self._is_late():
                message = f"stopped at the limit of {self._limits.seconds:g} seconds"
                raise LimitExceeded(message) from None
            raise EngineError(f"SQLite failed: {error}") from None
        finally:
            self._connection.set_progress_handler(None, 0)
        if self._interruption:
            raise self._interruption

    @contextmanager
    def _bounded_storage(self) -> Iterator[None]:
        if self._limits.rows is None:
            yield
            return

        def pragma(text: str) -> int:
            return int(self._cursor.execute(f"PRAGMA {self._schema}.{text}").fetchone()[0])

        before = pragma("max_page_count")
        room = (self._limits.rows * _BYTES_PER_ROW + _SPARE_BYTES) // pragma("page_size")
        pragma(f"max_page_count = {min(before, pragma('page_count') + room)}")
        try:
            yield
        finally:
            pragma(f"max_page_count = {before}")

    def _explain(self, error: sqlite3.Error, statement: Statement) -> BaseException:
        text = str(error)
        if self._interruption:
            return self._interruption
        if self._is_late():
            return self._too_late(statement)
        if text.startswith("user-defined"):
            failure = take_failure()
            if isinstance(failure, TypeError | ValueError | AttributeError):
                return EngineError(f"a functor failed: {failure}", statement.location)
            return failure
        if "is full" in text and self._limits.rows is not None:
            return _stopped(
                statement, f"filled the room for the limit of {self._limits.rows:,} rows"
            )
        if any(words in text for words in ("stack overflow", "too large", "too many", "too deep")):
            return RuleError(f"this rule is too complex for SQLite ({text})", statement.location)
        return EngineError(f"SQLite failed on this rule: {text}", statement.location)


def _stopped(statement: Statement, what: str) -> LimitExceeded:
    return stopped(statement.relation, statement.location, what)
