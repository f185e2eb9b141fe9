"""Lays out control-flow graphs with Graphviz. It is given numbers only, and no text to measure."""

from typing import NamedTuple, TypedDict

_NODE_WIDTH, _NODE_HEIGHT = 104, 24
_POINTS_PER_INCH = 72
# Above so many blocks, the search for the straightest edges is cut short.
_THOROUGH_BLOCKS = 150

Point = tuple[float, float]


class Graph(NamedTuple):
    #: Each block with its innermost loop, or None. Blocks are numbered in program order.
    blocks: dict[int, int | None]
    edges: list[tuple[int, int]]
    #: Each loop, known by its header, with its parent. Parents come first.
    loops: dict[int, int | None]
    #: The last block of each loop, and its merge block, which is drawn below it.
    ends: list[tuple[int, int]]


class Edge(TypedDict):
    source: int
    target: int
    #: A start, and three points for each cubic Bézier curve.
    curve: list[Point]


class Layout(TypedDict):
    """In pixels from the top left."""

    size: Point
    node_size: Point
    centres: dict[int, Point]
    #: Two opposite corners.
    loops: dict[int, list[Point]]
    edges: list[Edge]


def lay_out_all(graphs: list[Graph]) -> list[Layout]:
    return list(map(_lay_out, graphs))


def _lay_out(graph: Graph) -> Layout:
    from pygraphviz import AGraph

    whole = AGraph(directed=True, strict=False, nodesep=0.2, ranksep=0.32)
    if len(graph.blocks) > _THOROUGH_BLOCKS:
        whole.graph_attr["nslimit"] = 1
    width, height = _NODE_WIDTH / _POINTS_PER_INCH, _NODE_HEIGHT / _POINTS_PER_INCH
    whole.node_attr.update(shape="box", label="", fixedsize=True, width=width, height=height)
    whole.edge_attr.update(dir="none")
    clusters: dict[int | None, AGraph] = {None: whole}
    for loop, parent in graph.loops.items():
        clusters[loop] = clusters[parent].add_subgraph(name=f"cluster{loop}", margin=20)
    for block, innermost in graph.blocks.items():
        clusters[innermost].add_node(block)
    # Graphviz ranks by the edges' direction, so a back edge is given to it turned round.
    for source, target in graph.edges:
        whole.add_edge(*sorted((source, target)), key=f"{source} {target}")
    for last, merge in graph.ends:
        whole.add_edge(last, merge, style="invis", weight=4)
    whole.layout("dot")

    *_, right, top = map(float, whole.graph_attr["bb"].split(","))

    def points(text: str) -> list[Point]:
        numbers = [float(number) for number in text.replace(",", " ").split()]
        pairs = zip(numbers[::2], numbers[1::2], strict=True)
        return [(round(x, 1), round(top - y, 1)) for x, y in pairs]

    edges = []
    for source, target in graph.edges:
        placed = whole.get_edge(*sorted((source, target)), key=f"{source} {target}")
        curve = points(placed.attr["pos"])
        if target < source:
            curve.reverse()
        edges.append(Edge(source=source, target=target, curve=curve))
    return Layout(
        size=(right, top),
        node_size=(_NODE_WIDTH, _NODE_HEIGHT),
        centres={block: points(whole.get_node(block).attr["pos"])[0] for block in graph.blocks},
        loops={loop: points(clusters[loop].graph_attr["bb"]) for loop in graph.loops},
        edges=edges,
    )
