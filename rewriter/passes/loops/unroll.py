from collections import defaultdict
from contextlib import suppress
from functools import partial
from graphlib import CycleError, TopologicalSorter

from ....ir_export.spirv.binary.grammar import OPCODES, Op
from ....ir_export.spirv.binary.module import Instruction
from ...control_flow.phis import inputs_of
from ...editing.cloning import size_of
from ...editing.editor import Editor
from ...editing.structure import phis_of
from ...registry import Facts, rewrite
from .unrolling import READS, Loop, unroll_loops

# Past this size a loop keeps its request, for the driver to weigh.
_LARGEST_IF_ASKED = 1024
_MOST_COPIES = 4096
_FOLDING = frozenset(
    op
    for op, opcode in OPCODES.items()
    if opcode.group in ("Arithmetic", "Bit", "Relational_and_Logical", "Conversion")
)
_FREE = (Op.Branch, Op.LoopMerge)


@rewrite("unroll", reads=[*READS, "worth_growing"])
def unroll(module: Editor, facts: Facts) -> int:
    """Unroll counted loops that ask for it, do not grow, or fit in --unroll-budget."""
    if not facts["deciding_exit"]:
        return 0
    asking = {loop for (loop,) in facts["worth_growing"]}
    return unroll_loops(module, facts, partial(_copies, module, _inlined_sizes(module), asking))


def _inlined_sizes(module: Editor) -> dict[int, int]:
    """Of each function. Drivers inline every call, so a call costs its callee."""
    functions = {function.head.result: function for function in module.code.functions}
    callees = {
        id_: [i.args[0] for block in f.blocks for i in block.body if i.op == Op.FunctionCall]
        for id_, f in functions.items()
    }
    sizes: dict[int, int] = defaultdict(int)
    with suppress(CycleError):  # No driver takes recursion.
        for id_ in TopologicalSorter(callees).static_order() if any(callees.values()) else ():
            sizes[id_] = size_of(module, functions[id_].blocks) + sum(
                sizes[x] for x in callees[id_]
            )
    return sizes


def _copies(module: Editor, sizes: dict[int, int], asking: set[int], loop: Loop) -> int:
    if not loop.exit or loop.exit.back_edges >= _MOST_COPIES:
        return 0
    calls = [i for block in loop.blocks for i in block.body if i.op == Op.FunctionCall]
    size = size_of(module, loop.blocks) + sum(sizes[call.args[0]] for call in calls)
    budget = max(size, module.options.unroll_budget, _LARGEST_IF_ASKED * (loop.id in asking))
    return loop.exit.back_edges + 1 if _unrolled_size(module, sizes, loop) <= budget else 0


def _unrolled_size(module: Editor, sizes: dict[int, int], loop: Loop) -> int:
    """An estimate of what is left once the counters have been folded."""
    assert loop.exit
    body = [i for block in loop.blocks for i in module.without_notes(block.body)]
    phis = list(phis_of(loop.blocks[0]))
    counters = [phi for phi in phis if any(map(module.declared.literal, inputs_of(phi).values()))]
    while True:
        known = _known(module, body, {phi.result for phi in counters})
        kept = [phi for phi in counters if all(v in known for v in inputs_of(phi).values())]
        if kept == counters:
            break
        counters = kept
    costs = [
        0
        if i.result in known or i.op in _FREE or i in phis or i is loop.exit.test
        else _cost(i, sizes)
        for i in body
    ]
    return sum(costs) * loop.exit.back_edges + sum(costs[: body.index(loop.exit.test)])


def _cost(instruction: Instruction, sizes: dict[int, int]) -> int:
    """A branch brings its targets' labels and jumps."""
    if instruction.op == Op.FunctionCall:
        return 1 + sizes[instruction.args[0]]
    return 5 if instruction.op in (Op.BranchConditional, Op.Switch) else 1


def _known(module: Editor, body: list[Instruction], known: set[int]) -> set[int]:
    for instruction in body:
        if instruction.op in _FOLDING or instruction.op == Op.Phi:
            operands = instruction.ids()
            known.update(id_ for id_ in operands if module.declared.literal(id_))
            if known.issuperset(operands):
                known.add(instruction.result)
    return known
