"""Puts modules into the database, finds them there, and takes them out."""

import json
import os
import sqlite3
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ...datalog.tables import quote
from ...ir_export.facts import last_id, module_id, module_of
from ..derive import Job
from ..errors import ShaderfactsError
from ..sources.front_end import Code
from ..sources.inputs import Input, printable
from . import library_tables, schema
from .batch import Derived


class Member(NamedTuple):
    """A module of a file: its id, or the line that says why it has none."""

    suffix: str
    id: int | None
    error: str | None


class Status(NamedTuple):
    error: str | None
    instructions: int
    dead_writes: int
    unknown: dict[str, int]


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.tables = schema.stored_tables(connection)

    def next_id(self) -> int:
        (highest,) = self._connection.execute("SELECT max(id) FROM shaderfacts_modules").fetchone()
        return module_of(max(highest or 0, self._retired_id())) + module_id(1)

    def _retired_id(self) -> int:
        """The highest id that a deleted module has had. None up to it is given out again."""
        return int(schema.setting(self._connection, "retired id") or 0)

    def find(self, digest: str) -> tuple[int, str | None] | None:
        """The id and recipe of the module with this digest."""
        found = "SELECT id, recipe FROM shaderfacts_modules WHERE digest = ?"
        return next(iter(self._connection.execute(found, (digest,)).fetchall()), None)

    def is_unchanged(self, input_: Input, digest: str, recipes: Collection[str]) -> bool:
        """A `digest` that lacks the compiler's part matches any compiler."""
        rows = self._connection.execute(
            "SELECT input.location, input.digest, input.relative, input.module, stored.recipe"
            " FROM shaderfacts_inputs AS input LEFT JOIN shaderfacts_modules AS stored USING (id)"
            " WHERE input.file = ?",
            (input_.name,),
        ).fetchall()
        return bool(rows) and all(
            location == _location(input_)
            and (old_digest or "").startswith(digest)
            and _ends_in(relative, printable(input_.relative) + module.removeprefix(input_.name))
            and recipe in recipes
            for location, old_digest, relative, module, recipe in rows
        )

    def statuses(self, input_: Input) -> list[Status]:
        rows = library_tables.select(
            self._connection,
            "SELECT error, instructions, unknown,"
            " (SELECT count(*) FROM dead_write WHERE write BETWEEN id AND last_id)"
            " FROM modules WHERE path = ? ORDER BY length(module), module",
            (input_.name,),
        )
        return [
            Status(error, instructions or 0, dead_writes, json.loads(unknown or "{}"))
            for error, instructions, unknown, dead_writes in rows
        ]

    def waiting(self) -> list[int]:
        """The modules whose rows went with an earlier release."""
        found = "SELECT id FROM shaderfacts_modules WHERE recipe IS NULL ORDER BY id"
        return [id_ for (id_,) in self._connection.execute(found)]

    def waiting_bytes(self) -> int:
        (total,) = self._connection.execute(
            "SELECT total(bytes) FROM shaderfacts_modules"
            " CROSS JOIN shaderfacts_code USING (id) WHERE recipe IS NULL"
        ).fetchone()
        return int(total)

    def code(self, id_: int) -> Code:
        return read_code(self._connection, id_)

    def former_ids(self, id_: int) -> dict[int, str]:
        """What the ids of a waiting module stood for."""
        found = "SELECT id, meaning FROM shaderfacts_former_ids WHERE id BETWEEN ? AND ?"
        return dict(self._connection.execute(found, (id_, last_id(id_))))

    def renumber(self, waiting: list[int]) -> None:
        with schema.transaction(self._connection):
            for old in waiting:
                new = checked_id(self.next_id())
                self._delete_rows(old)
                for table in ("shaderfacts_modules", "shaderfacts_code", "shaderfacts_inputs"):
                    self._connection.execute(f"UPDATE {table} SET id = ? WHERE id = ?", (new, old))

    @contextmanager
    def adding(self, rows: bytes | None) -> Iterator[None]:
        """One transaction, which ends by copying in the serialised database `rows`."""
        execute = self._connection.execute
        execute("ATTACH ':memory:' AS batch")
        try:
            if rows:
                self._connection.deserialize(rows, name="batch")
            with schema.transaction(self._connection):
                yield
                aside = library_tables.set_aside(self._connection)
                for name, columns in self.tables.items() if rows else ():
                    # An error undoes the whole transaction, so no statement needs its own journal.
                    execute(
                        f"INSERT OR FAIL INTO main.{quote(aside.get(name, name))}"
                        f" SELECT * FROM batch.{quote(name)} WHERE true"
                        f" ON CONFLICT ({', '.join(map(quote, columns))}) DO NOTHING"
                    )
        finally:
            execute("DETACH batch")

    def put_module(self, job: Job, derived: Derived, recipe: str) -> None:
        execute, digest = self._connection.execute, job.code.digest
        if self.find(digest):
            self._delete_rows(job.id)
        dialect, data, path, text = job.code
        execute(
            "INSERT OR IGNORE INTO shaderfacts_code VALUES (?, ?, ?, ?, ?, ?)",
            (job.id, dialect, zlib.compress(data, 1), path, text, len(data)),
        )
        unknown = json.dumps(derived.unknown, sort_keys=True) if derived.unknown else None
        execute(
            "INSERT OR REPLACE INTO shaderfacts_modules VALUES (?, ?, ?, ?, ?, ?, ?)",
            (job.id, digest, recipe, derived.error, derived.stage, derived.instructions, unknown),
        )
        execute("UPDATE shaderfacts_rules SET is_current = 0")

    def put_file(self, input_: Input, digest: str | None, members: list[Member]) -> None:
        """It takes its own place, whatever name it had."""
        name, location, relative = input_.name, _location(input_), self._relative(input_)
        self._connection.execute("DELETE FROM shaderfacts_inputs WHERE location = ?", (location,))
        self._connection.executemany(
            "INSERT OR REPLACE INTO shaderfacts_inputs VALUES (?, ?, ?, ?, ?, ?, ?)",
            [
                (name + suffix, name, location, relative + suffix, digest, id_, error)
                for suffix, id_, error in members
            ],
        )

    def _relative(self, input_: Input) -> str:
        """A file that is given again alone, or by an inner folder, keeps its place in the outer."""
        given = printable(input_.relative)
        for relative, module, file in self._connection.execute(
            "SELECT relative, module, file FROM shaderfacts_inputs WHERE location = ? LIMIT 1",
            (_location(input_),),
        ).fetchall():
            if _ends_in(stored := relative.removesuffix(module.removeprefix(file)), given):
                return str(stored)
        return given

    def sweep(self) -> None:
        """Delete the modules that no file has any more. Until now, a renamed file found its own."""
        execute = self._connection.execute
        for (id_,) in execute(
            "SELECT id FROM shaderfacts_modules AS stored WHERE NOT EXISTS"
            " (SELECT 1 FROM shaderfacts_inputs AS input WHERE input.id = stored.id)"
        ).fetchall():
            with schema.transaction(self._connection):
                self._delete_rows(id_)
                retired = max(id_, self._retired_id())
                schema.set_setting(self._connection, "retired id", str(retired))
                execute("DELETE FROM shaderfacts_code WHERE id = ?", (id_,))
                execute("DELETE FROM shaderfacts_modules WHERE id = ?", (id_,))
                execute("UPDATE shaderfacts_rules SET is_current = 0")

    def _delete_rows(self, id_: int) -> None:
        aside = library_tables.set_aside(self._connection)
        for name, columns in (self.tables | {"shaderfacts_former_ids": ["id"]}).items():
            table = aside.get(name, name)
            self._connection.execute(
                f"DELETE FROM main.{quote(table)} WHERE {quote(columns[0])} BETWEEN ? AND ?",
                (id_, last_id(id_)),
            )


def checked_id(id_: int) -> int:
    if last_id(id_) >= 1 << 63:
        raise ShaderfactsError("the database has used up its module numbers; start a new one")
    return id_


def read_code(connection: sqlite3.Connection, id_: int) -> Code:
    """The stored module that any `id_` belongs to; `front_end.export` gives its facts again."""
    found = "SELECT dialect, data, path, text FROM shaderfacts_code WHERE id = ?"
    dialect, data, path, text = connection.execute(found, (module_of(id_),)).fetchone()
    return Code(dialect, zlib.decompress(data), path, text)


def _ends_in(path: str, tail: str) -> bool:
    return (os.sep + path).endswith(os.sep + tail)


def _location(input_: Input) -> bytes:
    return os.fsencode(input_.location)
