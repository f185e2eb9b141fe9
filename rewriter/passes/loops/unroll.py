from functools import partial

from ....ir_export.spirv.binary.grammar import OPCODES, Op, values
from ....ir_export.spirv.binary.module import Instruction
from ...control_flow.phis import inputs_of
from ...editing.cloning import size_of
from ...editing.editor import Editor
from ...editing.structure import phis_of
from ...registry import Facts, rewrite
from .unrolling import READS, Loop, unroll_loops

_ASKS = values("LoopControl").Unroll
# Past these sizes a loop keeps its request, for the driver to weigh. Copies of an inner loop
# leave the control flow in place, and so are worth less.
_LARGEST_IF_ASKED, _LARGEST_NEST_IF_ASKED = 1024, 128
_MOST_COPIES = 4096
_FOLDING = frozenset(
    op
    for op, opcode in OPCODES.items()
    if opcode.group in ("Arithmetic", "Bit", "Relational_and_Logical", "Conversion")
)
_FREE = (Op.Branch, Op.LoopMerge)


@rewrite("unroll", reads=READS)
def unroll(module: Editor, facts: Facts) -> int:
    """Unroll counted loops that ask for it, do not grow, or fit in --unroll-budget."""
    return unroll_loops(module, facts, partial(_copies, module)) if facts["deciding_exit"] else 0


def _copies(module: Editor, loop: Loop) -> int:
    if not loop.exit or loop.exit.back_edges >= _MOST_COPIES:
        return 0
    budget = max(size_of(module, loop.blocks), module.options.unroll_budget)
    if loop.marker.args[2] & _ASKS:
        is_nest = any(i.op == Op.LoopMerge for block in loop.blocks[1:] for i in block.body[-2:])
        budget = max(budget, _LARGEST_NEST_IF_ASKED if is_nest else _LARGEST_IF_ASKED)
    return loop.exit.back_edges + 1 if _unrolled_size(module, loop) <= budget else 0


def _unrolled_size(module: Editor, loop: Loop) -> int:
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
        0 if i.result in known or i.op in _FREE or i in phis or i is loop.exit.test else _cost(i)
        for i in body
    ]
    return sum(costs) * loop.exit.back_edges + sum(costs[: body.index(loop.exit.test)])


def _cost(instruction: Instruction) -> int:
    """A branch brings its targets' labels and jumps."""
    return 5 if instruction.op in (Op.BranchConditional, Op.Switch) else 1


def _known(module: Editor, body: list[Instruction], known: set[int]) -> set[int]:
    for instruction in body:
        if instruction.op in _FOLDING or instruction.op == Op.Phi:
            operands = instruction.ids()
            known.update(id_ for id_ in operands if module.declared.literal(id_))
            if known.issuperset(operands):
                known.add(instruction.result)
    return known
