"""`shaderfacts relations`."""

from typing import Annotated

import typer

from .output import print_table


def relations(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Describe this one in full.")
    ] = None,
) -> None:
    """List the views and relations, or describe one. `ops` lists every op name."""
    from ..analyses.results import reference

    if name is None:
        rows = [(entry.name, entry.kind, entry.summary) for entry in reference.entries()]
        print_table(("name", "kind", "meaning"), rows)
    else:
        entry = reference.entry(name)
        print(f"{entry.signature}  [{entry.kind}]\n\n{entry.doc.strip()}")
        if name == "instruction":
            print(f"\n{reference.entry('ops').doc}")
