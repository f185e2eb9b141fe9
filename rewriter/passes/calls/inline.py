from collections import Counter, defaultdict
from graphlib import TopologicalSorter

from ....ir_export.spirv.binary.grammar import Op, values
from ....ir_export.spirv.binary.module import Function, Instruction
from ...control_flow.early_exits import nest_early_exits
from ...control_flow.tidy import repair, tidy
from ...editing.cloning import size_of
from ...editing.editor import Editor
from ...registry import Facts, rewrite
from .inlining import Inliner

# Each level of calls can double the code, so there has to be an end to it.
_LARGEST_CALLER = 200_000
_ASKS = values("FunctionControl").Inline
# About what a call costs in instructions, and what each argument adds in variables and copies.
_CALL_COST, _ARGUMENT_COST = 12, 5
_ASSEMBLING = (Op.CompositeExtract, Op.CompositeConstruct, Op.CompositeInsert)


@rewrite(
    "inline",
    reads=["inlinable", "internal", "invariant_function", "picked_call", *Inliner.READS],
)
def inline(module: Editor, facts: Facts) -> int:
    """Put functions in the place of their calls: by default, where that is not much larger."""
    if not facts["inlinable"]:
        return 0
    module.commit()
    internal = {module.at(id_) for (id_,) in facts["internal"]}
    forced = {module.function(id_) for (id_,) in facts["invariant_function"]}
    present = _calls_that_count(module, internal)
    calls_of = Counter(call.args[0] for call in present)
    sites: dict[Function, dict[Instruction, Function]] = defaultdict(dict)
    for call, caller, callee in facts["inlinable"]:
        if module.at(call) in present:
            sites[module.function(caller)][module.at(call)] = module.function(callee)
    picked = {module.at(id_) for (id_,) in facts["picked_call"]}
    inliner = Inliner(module, facts)
    sizes: dict[Function, int] = {}
    graph = {caller: list(callees.values()) for caller, callees in sites.items()}
    callees_first = list(TopologicalSorter(graph).static_order())
    for caller in callees_first:
        size = size_of(module, caller.blocks)
        for call, callee in sites[caller].items():
            calls = calls_of[callee.head.result]
            unneeded = _assembly_in(callee) if call in picked else 0
            pays = callee in forced or _pays(module, callee, sizes[callee] - unneeded, calls)
            if pays and size + sizes[callee] <= _LARGEST_CALLER and inliner.choose(call, callee):
                size += sizes[callee]
        sizes[caller] = size
    called = {call.args[0] for call in present - inliner.chosen.keys()}
    for caller in reversed(callees_first):
        stays = caller.head not in internal or caller.head.result in called
        if stays and not inliner.chosen.keys().isdisjoint(sites[caller]):
            inliner.inline(caller)
            if nest_early_exits(module, caller, repair(module, caller)):
                tidy(module, caller)
    called = {call.args[0] for call in _calls_that_count(module, internal)}
    return len(inliner.chosen) + sum(
        module.delete(function.head)
        for function in module.code.functions
        if function.head in internal and function.head.result not in called
    )


def _calls_that_count(module: Editor, internal: set[Instruction]) -> set[Instruction]:
    """Those of the functions that the module's interface leads to."""
    unseen = {f.head.result: f for f in module.code.functions if f.head in internal}
    pending = [function for function in module.code.functions if function.head not in internal]
    calls = set()
    while pending:
        for block in pending.pop().blocks:
            for call in block.body:
                if call.op == Op.FunctionCall:
                    calls.add(call)
                    if call.args[0] in unseen:
                        pending.append(unseen.pop(call.args[0]))
    return calls


def _assembly_in(function: Function) -> int:
    """What goes, about, if few parts of its result are needed."""
    return sum(i.op in _ASSEMBLING for block in function.blocks for i in block.body)


def _pays(module: Editor, callee: Function, size: int, calls: int) -> bool:
    if module.options.passes is not None or callee.head.args[0] & _ASKS:
        return True
    return (calls - 1) * size <= calls * (_CALL_COST + _ARGUMENT_COST * len(callee.parameters))
