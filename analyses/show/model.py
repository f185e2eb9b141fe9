"""All that the page shows of a database with one module, as plain data."""

from contextlib import closing
from sqlite3 import Connection
from typing import Any

from ..batches.limits import Resources, Stopped
from ..batches.pool import SMALL_JOB, Item, Pool
from ..observer import Observer
from .findings import add_findings, loop_label
from .graph import Graph, lay_out_all
from .listing import Listing

#: The relations that it reads, and a database does not store.
ON_DEMAND = ("pressure_at",)

_MOST_BLOCKS = 10_000
_BLOCK_WEIGHT = 1000


def build_model(db: Connection, resources: Resources, observer: Observer) -> dict[str, Any]:
    listing = Listing(db)
    add_findings(db, listing)
    pressure = dict(db.execute("SELECT point, components FROM pressure_at"))
    by_row = {listing.at[point]: size for point, size in pressure.items() if point in listing.at}
    functions = [_function(db, listing, function, by_row) for function in listing.functions]
    graphs = [_graph(db, listing, function) for function in listing.functions]
    _add_layouts(functions, graphs, resources, observer)
    entries = db.execute("SELECT function FROM entry_point ORDER BY function")
    return {
        "files": listing.files,
        "rows": listing.rows,
        "functions": functions,
        "declarations": listing.declarations,
        "start": next((listing.at[id_] for (id_,) in entries if id_ in listing.functions), 0),
    }


def _function(
    db: Connection, listing: Listing, function: int, pressure: dict[int, int]
) -> dict[str, Any]:
    first, last = listing.functions[function]
    # A jump or a marker leaves the pressure as it was. A block that never runs has none.
    levels = [0]
    for row in range(first + 1, last + 1):
        is_label = listing.rows[row].get("role") == "label"
        levels.append(pressure.get(row, 0 if is_label else levels[-1]))
    components, slots, point = db.execute(
        "SELECT peak_components, peak_vec4_slots, components_at FROM peak_pressure"
        " WHERE function = ?",
        (function,),
    ).fetchone()
    loops = db.execute(
        "SELECT loop, last, trip_count, max_trip_count FROM loops JOIN loop_construct USING (loop)"
        " WHERE loop IN (SELECT loop FROM loop WHERE function = ?) ORDER BY loop",
        (function,),
    )
    return {
        "name": listing.name_of(function),
        "first": first,
        "last": last,
        "pressure": levels,
        "peak": {"components": components, "vec4_slots": slots, "row": listing.row_of(point)},
        "loops": [
            {"first": listing.at[loop], "last": listing.last_row(end), "label": loop_label(*trips)}
            for loop, end, *trips in loops
        ],
    }


def _graph(db: Connection, listing: Listing, function: int) -> Graph:
    query = "SELECT function, last FROM function WHERE function = ?"
    extent = db.execute(query, (function,)).fetchone()

    def pairs(select: str) -> list[tuple[int, Any]]:
        rows = db.execute(f"{select} BETWEEN ? AND ? ORDER BY 1, 2", extent)
        return [(listing.at[first], listing.at.get(second)) for first, second in rows]

    innermost = "SELECT max(loop) FROM in_loop WHERE in_loop.block = block.block"
    last_block = "SELECT max(block) FROM block WHERE block <= loop_construct.last"
    return Graph(
        blocks=dict(pairs(f"SELECT block, ({innermost}) FROM block WHERE block")),
        edges=pairs("SELECT source, target FROM edge WHERE source"),
        loops=dict(pairs("SELECT loop, parent FROM loop WHERE loop")),
        ends=pairs(f"SELECT ({last_block}), merge FROM loop_construct WHERE loop"),
    )


def _add_layouts(
    functions: list[dict[str, Any]], graphs: list[Graph], resources: Resources, observer: Observer
) -> None:
    """Graphviz cannot be interrupted, so it runs in a worker. A page is of use without a graph."""
    items = []
    for function, graph in zip(functions, graphs, strict=True):
        size = len(graph.blocks)
        items.append(Item(function, graph if size <= _MOST_BLOCKS else None, size * _BLOCK_WEIGHT))
    with closing(Pool(resources, SMALL_JOB, observer)) as pool:
        for batch in pool.map(lay_out_all, items):
            for function, layout in batch:
                if layout is None or isinstance(layout, Stopped):
                    cause = layout.cause if layout else f"it has over {_MOST_BLOCKS:,} blocks"
                    function["no_layout"] = cause
                    observer.message(f"no graph for `{function['name']}`: {cause}")
                else:
                    function["layout"] = layout
