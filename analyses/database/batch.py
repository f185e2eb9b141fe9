"""A worker's share of `analyze`: a batch of modules, as rows that are ready to be copied in."""

import sqlite3
from functools import cache
from itertools import chain
from typing import NamedTuple

from ...datalog.tables import Table, insert_rows, quote
from ...ir_export.facts import BadInput, Export
from .. import library
from ..derive import Job, Wanted, derive_jobs
from .schema import table_of


class Derived(NamedTuple):
    error: str | None = None
    stage: str | None = None
    instructions: int | None = None
    unknown: dict[str, int] | None = None
    #: A serialised database with the rows of the whole batch. Its modules share the one object.
    rows: bytes | None = None


def stored_results(engine: str) -> Wanted:
    relations = library.stored_relations()
    return Wanted(tuple(name for name, one in relations.items() if not one.is_input), engine)


def derive_batch(wanted: Wanted, jobs: list[Job]) -> list[Derived]:
    results = derive_jobs(wanted, jobs)
    image = _image([result for result in results if isinstance(result, Export)])
    return [
        Derived(str(result), rows=image)
        if isinstance(result, BadInput)
        else Derived(None, result.stage, result.instructions, result.unknown, image)
        for result in results
    ]


def _image(modules: list[Export]) -> bytes | None:
    if not modules:
        return None
    connection, tables = _empty_image()
    try:
        for table in tables:
            rows = chain.from_iterable(module.facts.pop(table.name, ()) for module in modules)
            insert_rows(connection, table, rows)
        return connection.serialize()
    finally:
        connection.rollback()


@cache
def _empty_image() -> tuple[sqlite3.Connection, list[Table]]:
    """Its tables have no keys, since the copy sorts the rows anyway. Its statements stay ready."""
    tables = list(map(table_of, library.stored_relations().values()))
    connection = sqlite3.connect(":memory:", cached_statements=3 * len(tables))
    for table in tables:
        connection.execute(f"CREATE TABLE {quote(table.name)} ({table.column_list})")
    return connection, tables
