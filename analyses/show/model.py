"""All that the page shows of a module, as plain data."""

from bisect import bisect_right
from collections import defaultdict
from contextlib import closing
from typing import Any

from ...ir_export.facts import Export, Facts
from ..batches.limits import Resources, Stopped
from ..batches.pool import Item, Pool
from ..observer import Observer
from .divergence import mark_divergence
from .findings import add_findings, loop_labels
from .graph import Graph, lay_out_all
from .listing import Listing

#: What it reads beside the facts.
DERIVED = (
    *("deref", "implied_value", "never_runs", "placed_phi"),
    *("dead_write", "overwritten_by"),
    *("loop", "in_loop", "trip_count", "max_trip_count", "invariant", "hoistable"),
    *("induction_variable", "induction_step", "induction_formula"),
    *("varying_value", "divergent_block", "divergent_instruction"),
    *("pressure_at", "peak_pressure", "peak_holder"),
)

_MOST_BLOCKS = 10_000
_EDGE_WEIGHT = 1000


def build_model(module: Export, resources: Resources, observer: Observer) -> dict[str, Any]:
    facts: Facts = defaultdict(list, {name: sorted({*r}) for name, r in module.facts.items()})
    listing = Listing(facts)
    add_findings(facts, listing)
    mark_divergence(facts, listing)
    functions = _functions(facts, listing)
    _add_layouts(functions, _graphs(facts, listing), resources, observer)
    entries = (id_ for id_, *_ in facts["entry_point"] if id_ in listing.functions)
    return {
        "stage": module.stage,
        "instructions": module.instructions,
        "files": listing.files,
        "rows": listing.rows,
        "functions": functions,
        "declarations": listing.declarations,
        "start": next((listing.at[id_] for id_ in entries), 0),
    }


def _functions(facts: Facts, listing: Listing) -> list[dict[str, Any]]:
    at, labels = listing.at, loop_labels(facts)
    pressure = {at[point]: size for point, _, size, _ in facts["pressure_at"] if point in at}
    ends = {loop: last for loop, _, _, last, _ in facts["loop_construct"]}
    loops = defaultdict(list)
    for loop, function, _, _ in facts["loop"]:
        if loop in ends:
            last = listing.last_row(ends[loop])
            loops[function].append({"first": at[loop], "last": last, "label": labels[loop]})
    peaks = {
        function: {"components": components, "vec4_slots": slots, "row": listing.row_of(point)}
        for function, components, slots, point, _ in facts["peak_pressure"]
    }

    def levels(first: int, last: int) -> list[int]:
        """A jump or a marker leaves the pressure as it was. A block that never runs has none."""
        found = [0]
        for row in range(first + 1, last + 1):
            is_label = listing.rows[row].get("role") == "label"
            found.append(pressure.get(row, 0 if is_label else found[-1]))
        return found

    return [
        {
            "name": listing.name_of(function),
            "first": first,
            "last": last,
            "pressure": levels(first, last),
            "peak": peaks[function],
            "loops": loops[function],
        }
        for function, (first, last) in listing.functions.items()
    ]


def _graphs(facts: Facts, listing: Listing) -> list[Graph]:
    at, blocks = listing.at, [block for block, *_ in facts["block"]]
    graphs = {function: Graph({}, [], {}, []) for function in listing.functions}
    graph_of = {block: graphs[function] for block, function, _ in facts["block"]}
    innermost = {block: at[loop] for block, loop in facts["in_loop"]}  # The highest id is last.
    for block in blocks:
        graph_of[block].blocks[at[block]] = innermost.get(block)
    for source, target in facts["edge"]:
        graph_of[source].edges.append((at[source], at[target]))
    for loop, _, parent, _ in facts["loop"]:
        graph_of[loop].loops[at[loop]] = at.get(parent)
    for loop, merge, _, last, _ in facts["loop_construct"]:
        if merge in at:
            graph_of[loop].ends.append((at[blocks[bisect_right(blocks, last) - 1]], at[merge]))
    return list(graphs.values())


def _add_layouts(
    functions: list[dict[str, Any]], graphs: list[Graph], resources: Resources, observer: Observer
) -> None:
    """Graphviz cannot be interrupted, so many edges need a worker. A page can do without them."""
    items = [
        Item(function, graph, len(graph.edges) * _EDGE_WEIGHT)
        if len(graph.blocks) <= _MOST_BLOCKS
        else Item(function, None, 0)
        for function, graph in zip(functions, graphs, strict=True)
    ]
    with closing(Pool(resources, sum(item.weight for item in items), observer)) as pool:
        for batch in pool.map(lay_out_all, items):
            for function, layout in batch:
                if layout is None or isinstance(layout, Stopped):
                    cause = layout.cause if layout else f"it has over {_MOST_BLOCKS:,} blocks"
                    function["no_layout"] = cause
                    observer.message(f"no graph for `{function['name']}`: {cause}")
                else:
                    function["layout"] = layout
