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
) -> None:
    """Write the stored relations as Soufflé's .facts files."""
    from ..analyses.results.fact_export import DECLARATIONS, export_facts

    with shown() as observer:
        count = export_facts(db, out, observer)
    print(one_line(f"{out}: {count} relations, declared in {DECLARATIONS}"))
