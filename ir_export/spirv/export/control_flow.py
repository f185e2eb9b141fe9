"""A SPIR-V function's blocks as a graph."""

from ...flow import Flow, analyse_flow
from ..binary.grammar import UNDERSTOOD, Op
from ..binary.markers import LINE_OPS
from ..binary.module import Block, Function, Instruction

MERGES = (Op.LoopMerge, Op.SelectionMerge)
_AFTER_MERGE = frozenset({*LINE_OPS, Op.ExtInst})
_BRANCH, _CONDITIONAL, _SWITCH = Op.Branch, Op.BranchConditional, Op.Switch


def successors(block: Block) -> list[int]:
    """The labels that a block may go to, each once."""
    last = block.body[-1]
    if last.op == _BRANCH:
        return last.args[:1]
    if last.op == _CONDITIONAL:
        return last.args[1:2] if last.args[1] == last.args[2] else last.args[1:3]
    return list(dict.fromkeys(last.ids()[1:])) if last.op == _SWITCH else []


def merge_of(block: Block) -> Instruction | None:
    """The block's OpLoopMerge or OpSelectionMerge."""
    body = block.body
    at = len(body) - 2
    while at >= 0 and body[at].op in _AFTER_MERGE:
        at -= 1
    return body[at] if at >= 0 and body[at].op in MERGES else None


def graph_of(function: Function) -> dict[int, list[int]]:
    graph = {block.label.result: successors(block) for block in function.blocks}
    for block in function.blocks:
        if (last := block.body[-1]).op not in UNDERSTOOD:
            graph[block.label.result] = [word for word in dict.fromkeys(last.args) if word in graph]
    return graph


def flow_of(function: Function, graph: dict[int, list[int]]) -> Flow:
    merges, continues = {}, {}
    for block in function.blocks:
        if merge := merge_of(block):
            merges[block.label.result] = merge.args[0]
            if merge.op == Op.LoopMerge:
                continues[block.label.result] = merge.args[1]
    shape = (list(graph.items()), merges, continues)
    if function.last_flow is None or function.last_flow[0] != shape:
        function.last_flow = (shape, analyse_flow(dict(graph), merges, continues))
    return function.last_flow[1]
