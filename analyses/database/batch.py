"""A worker's share of `analyze`: a batch of modules, as rows that are ready to be copied in."""

import sqlite3
from contextlib import closing
from itertools import chain
from typing import NamedTuple

from ...datalog.tables import insert_rows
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
    with closing(sqlite3.connect(":memory:")) as connection:
        for name, relation in library.stored_relations().items():
            connection.execute((table := table_of(relation)).create_table("main"))
            rows = chain.from_iterable(module.facts.pop(name, ()) for module in modules)
            insert_rows(connection, table, rows)
        connection.commit()
        return connection.serialize()
