"""Runs a script's statements to a fixed point, within limits."""

import sqlite3
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import NoReturn

from ...errors import EngineError, RuleError
from ..watch import Watch
from .functions import take_failure
from .script import Script, Statement, Statements

# SQLite calls back after this many of its instructions: every few milliseconds.
_INSTRUCTIONS_PER_CHECK = 200_000
# Rows can be counted only between statements. Within one, their storage is bounded instead.
_BYTES_PER_ROW = 256
_SPARE_BYTES = 32 << 20


class Runner:
    """One run. `sizes` has each relation's number of rows, and is kept up to date."""

    def __init__(
        self, connection: sqlite3.Connection, schema: str, sizes: dict[str, int], watch: Watch
    ) -> None:
        self._connection = connection
        self._cursor = connection.cursor()
        self._schema = schema
        self._sizes = sizes
        self._watch = watch
        self._derived = 0
        self._interruption: BaseException | None = None

    def run(self, script: Script, after: Callable[[Statements], None] | None = None) -> None:
        with self._watched(), self._bounded_storage():
            for number, stratum in enumerate(script.strata):
                self._watch.round(number, 0, -1, self._derived)
                for statement in stratum.once:
                    self._execute(statement, ())
                if stratum.repeated:
                    self._repeat(number, stratum)
                if after:
                    after(stratum)

    def _repeat(self, number: int, stratum: Statements) -> None:
        sizes = self._sizes
        work = []
        for rule in stratum.repeated:
            seen = [0] * len(rule.reads)
            for position, statement in enumerate(rule.statements):
                work.append((rule.reads[position], seen, position, statement))
        rounds, grown = 0, -1
        while not rounds or grown >= 0:
            rounds += 1
            self._watch.round(number, rounds, grown, self._derived)
            grown = -1
            for name, seen, position, statement in work:
                size = sizes[name]
                if size > seen[position]:
                    # Until every other atom has seen a row, there is nothing to join with.
                    others_ready = seen.count(0) == (seen[position] == 0)
                    if others_ready and self._execute(statement, seen):
                        grown = statement.number
                    seen[position] = size

    def _execute(self, statement: Statement, parameters: list[int] | tuple[()]) -> int:
        sizes = self._sizes
        for name in statement.requires:
            if not sizes[name]:
                return 0
        try:
            added = self._cursor.execute(statement.sql, parameters).rowcount
        except sqlite3.Error as error:
            self._fail(error, statement.number)
        sizes[statement.relation] += added
        self._derived += added
        self._watch.ran(statement.number, added)
        self._watch.check(statement.number, self._derived)
        return added

    def _should_stop(self) -> Generator[bool, None, None]:
        """Yields whether SQLite should stop.

        sqlite3 drops what a callback raises, such as Ctrl-C. A generator resumes inside its
        `try`, so unlike a function it catches even a signal that was waiting for it.
        """
        try:
            while True:
                yield self._watch.is_late()
        except GeneratorExit:
            raise
        except BaseException as error:
            self._interruption = error
        while True:
            yield True

    @contextmanager
    def _watched(self) -> Iterator[None]:
        should_stop = self._should_stop()
        next(should_stop)
        self._connection.set_progress_handler(should_stop.__next__, _INSTRUCTIONS_PER_CHECK)
        try:
            yield
        except sqlite3.OperationalError as error:  # From between the rules.
            if self._interruption:
                raise self._interruption from None
            self._watch.check(-1, 0)
            raise EngineError(f"SQLite failed: {error}") from None
        finally:
            self._connection.set_progress_handler(None, 0)
        if self._interruption:
            raise self._interruption

    @contextmanager
    def _bounded_storage(self) -> Iterator[None]:
        if self._watch.limits.rows is None:
            yield
            return

        def pragma(text: str) -> int:
            return int(self._cursor.execute(f"PRAGMA {self._schema}.{text}").fetchone()[0])

        before = pragma("max_page_count")
        room = (self._watch.limits.rows * _BYTES_PER_ROW + _SPARE_BYTES) // pragma("page_size")
        pragma(f"max_page_count = {min(before, pragma('page_count') + room)}")
        try:
            yield
        finally:
            pragma(f"max_page_count = {before}")

    def _fail(self, error: sqlite3.Error, join: int) -> NoReturn:
        text, watch = str(error), self._watch
        rule = watch.origins[join].location
        if self._interruption:
            raise self._interruption from None
        watch.check(join, 0)
        if text.startswith("user-defined"):
            failure = take_failure()
            if isinstance(failure, TypeError | ValueError | AttributeError):
                raise EngineError(f"a functor failed: {failure}", rule) from None
            raise failure from None
        if "is full" in text and watch.limits.rows is not None:
            what = f"filled the room for the limit of {watch.limits.rows:,} rows"
            raise watch.cut_short(join, what) from None
        if any(words in text for words in ("stack overflow", "too large", "too many", "too deep")):
            raise RuleError(f"this rule is too complex for SQLite ({text})", rule) from None
        raise EngineError(f"SQLite failed on this rule: {text}", rule) from None
