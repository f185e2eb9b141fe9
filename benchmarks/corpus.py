"""The modules under test, and the runs on them that several benchmarks share."""

import hashlib
import sqlite3
from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

from measure import SHADERFACTS, Cost, analyze, cost


class Corpus:
    """`folder/unrolled` holds very large modules, which count only where they are named."""

    def __init__(self, folder: Path, peer: str, baseline: str, every: int, scratch: Path) -> None:
        self.folder, self.peer, self.scratch = folder.resolve(), peer, scratch
        #: The `shaderfacts` program of an earlier release.
        self.baseline = baseline
        found = sorted(self.folder.rglob("*.spv"))
        self.files = [path for path in found if self.folder / "unrolled" not in path.parents]
        self.files = self.files[::every]
        self.inputs = self.linked("inputs", self.files)
        self.db = scratch / "corpus.db"

    def linked(self, name: str, files: list[Path]) -> Path:
        """A folder with only these modules."""
        for path in files:
            link = self.place(name, path)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path)
        return self.scratch / name

    def place(self, name: str, path: Path) -> Path:
        return self.scratch / name / path.relative_to(self.folder)

    @cached_property
    def analysis(self) -> Cost:
        return analyze(self.inputs, self.db)

    @cached_property
    def old_analysis(self) -> Cost:
        return analyze(self.inputs, self.scratch / "old.db", program=[self.baseline])

    @cached_property
    def stored(self) -> Path:
        assert self.analysis.succeeded
        return self.db

    @cached_property
    def optimisation(self) -> Cost:
        """Its results are in `ours`."""
        return cost(*SHADERFACTS, "optimize", self.inputs, "-o", self.scratch / "ours", "-j", "1")

    @cached_property
    def peer_seconds(self) -> float:
        """One process a module. Its results are in `peer`, less those that it refuses."""
        seconds = 0.0
        for path in self.files:
            out = self.place("peer", path)
            out.parent.mkdir(parents=True, exist_ok=True)
            seconds += cost(self.peer, "-O", path, "-o", out, may_fail=True).cpu
        return seconds


def ask(db: Path, sql: str, *parameters: object) -> list[Any]:
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute(sql, parameters).fetchall()


def instructions(db: Path) -> int:
    return int(ask(db, "SELECT sum(instructions) FROM modules")[0][0])


def digests(db: Path) -> dict[str, bytes]:
    """Of the rows of each table."""
    found = {}
    with closing(sqlite3.connect(db)) as connection:
        for (name,) in ask(db, "SELECT name FROM sqlite_master WHERE type = 'table'"):
            digest = hashlib.sha256()
            for row in connection.execute(f'SELECT * FROM "{name}"'):
                digest.update(repr(row).encode())
            found[name] = digest.digest()
    return found
