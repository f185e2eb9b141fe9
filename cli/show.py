"""`shaderfacts show`."""

from pathlib import Path
from typing import Annotated

import typer

from ..analyses.batches.limits import Resources
from ..analyses.sources.flags import Flags
from . import options, streams
from .flags import with_flags
from .output import one_line
from .progress import shown


@with_flags
def show(
    shader: Annotated[
        str, typer.Argument(metavar="INPUT", help="A SPIR-V, assembly, shader or NIR file.")
    ],
    out: Annotated[
        str, typer.Option("-o", "--output", metavar="PAGE.html", help="Where to write.")
    ],
    engine: options.Engine = None,
    *,
    flags: Flags,
    time_limit: options.TimeLimit = options.DEFAULTS.seconds,
    memory_limit: options.MemoryLimit = options.DEFAULTS.mebibytes,
) -> None:
    """Write one module's source, IR, graph and findings as an HTML page."""
    from ..analyses.show.page import write_page

    with shown() as observer:
        (argument,), page = streams.arguments([shader]), streams.output(out)
        page = page if isinstance(page, Path) else Path(page)
        resources = Resources(1, None, time_limit, memory_limit)
        write_page(argument, page, engine, flags, resources, observer)
    typer.echo(one_line(f"{page}: written"), err=True)
