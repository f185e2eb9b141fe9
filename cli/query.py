"""`shaderfacts query`."""

from enum import StrEnum
from typing import Annotated

import typer

from . import options
from .output import print_csv, print_json, print_table
from .progress import Log


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


_PRINTERS = {Format.table: print_table, Format.csv: print_csv, Format.json: print_json}


def query(
    db: options.Database,
    sql: Annotated[str, typer.Argument(metavar="SQL", help="One statement that only reads.")],
    form: Annotated[Format, typer.Option("--format", help="How rows are printed.")] = Format.table,
) -> None:
    """Answer a question in SQL."""
    from ..analyses.results.query import query

    with query(db, sql, Log()) as (columns, rows):
        _PRINTERS[form](columns, rows)
