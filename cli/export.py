"""`shaderfacts export`."""

from pathlib import Path
from typing import Annotated

import typer

from . import options
from .output import one_line
from .progress import shown


def export(
    db: options.Database,
    out: Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="Where to write.")],
    without: Annotated[
        list[str] | None,
        typer.Option("--without", metavar="NAME,...", help="Leave these relations and types out."),
    ] = None,
    max_rows: Annotated[
        int,
        typer.Option(
            "--max-rows",
            metavar="N",
            min=1,
            help="Leave out an on-demand relation that takes more rows in one module.",
        ),
    ] = 2_000_000,
) -> None:
    """Write the public relations as Soufflé's .facts files."""
    from ..analyses.results.fact_export import DECLARATIONS, export_facts

    names = " ".join(without or ()).replace(",", " ").split()
    with shown() as observer:
        count = export_facts(db, out, names, max_rows, observer)
    print(one_line(f"{out}: {count} relations, declared in {DECLARATIONS}"))
