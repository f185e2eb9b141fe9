"""Takes choices out of the control flow. `tidy` clears up afterwards."""

from ...ir_export.spirv.binary.grammar import Op
from ...ir_export.spirv.binary.markers import debug_name
from ...ir_export.spirv.binary.module import Block, Function, Instruction
from ...ir_export.spirv.export.control_flow import merge_of, successors
from ..editing.decorations import OF_PLACE
from ..editing.editor import Editor
from ..editing.structure import Structure, end_with, jump, phis_of, tail_of
from .phis import inputs_of

_SELECTS_ANYTHING = 0x10400  # The version from which one condition may choose between composites.


def always_go(module: Editor, block: Block, target: int) -> None:
    """A construct stays, since blocks within it may leave it early."""
    merge = merge_of(block)
    if merge and merge.op == Op.SelectionMerge:
        end_with(block, merge, Instruction(Op.Switch, 0, 0, [module.declared.uint(0), target]))
    else:
        end_with(block, *([merge] if merge else []), jump(target))


def take_edge(
    module: Editor, function: Function, structure: Structure, label: int, target: int
) -> bool:
    """Make a block always go to `target`, if the loops around it can still be written down."""
    block = structure.blocks[label]
    others = [other for other in successors(block) if other != target]
    if not others:
        return False
    for loop in others:
        if structure.is_loop(loop) and structure.latch(loop) == label:
            # A loop needs a back edge, so a block that cannot be reached gets it.
            marker = structure.headers[loop]
            if marker.args[1] != loop and structure.has_early_exit(loop, marker.args[1]):
                return False
            function.blocks.append(module.new_block(jump(loop)))
            marker.args[1] = function.blocks[-1].label.result
    always_go(module, block, target)
    return True


def flatten(module: Editor, blocks: dict[int, Block], header: Block, merge: Block) -> bool:
    """Run both arms in the header, and turn the phis of `merge` into selects."""
    declared, end = module.declared, merge.label.result
    condition, *starts = header.body[-1].args[:3]
    arms = [_straight_arm(blocks, start, end) for start in starts]
    phis = list(phis_of(merge))
    if arms[0] is None or arms[1] is None or starts[0] == starts[1]:
        return False
    if not all(_can_select(module, phi.type) for phi in phis):
        return False
    moved = [i for block in (*arms[0], *arms[1]) for i in block.body[:-1]]
    if any(instruction.op == Op.Phi for instruction in moved):
        return False
    # What a variable holds in one arm would be untrue where both run.
    moved = [i for i in moved if debug_name(module.code, i) != "DebugValue"]
    sources = [(arm[-1] if arm else header).label.result for arm in (arms[0], arms[1])]
    if any(set(inputs_of(phi)) != set(sources) for phi in phis):
        return False
    conditions = {1: condition}
    for phi in phis:
        length = 1 if module.code.version >= _SELECTS_ANYTHING else len(declared.leaves(phi.type))
        if length not in conditions:
            type_ = declared.vector_type(declared.bool_type(), length)
            moved.append(module.make(Op.CompositeConstruct, type_, [condition] * length, phi))
            conditions[length] = moved[-1].result
        phi.become(Op.Select, [conditions[length], *map(inputs_of(phi).__getitem__, sources)])
        phi.line, phi.scope = header.body[-1].line, header.body[-1].scope
    for instruction in (*moved, *phis):
        module.undecorate(instruction, OF_PLACE)
    del merge.body[: len(phis)]
    header.body[tail_of(header) : tail_of(header)] = [*moved, *phis]
    end_with(header, jump(end))
    for block in (*arms[0], *arms[1]):
        block.body = [Instruction(Op.Unreachable, 0, 0, [])]
    return True


def _straight_arm(blocks: dict[int, Block], label: int, end: int) -> list[Block] | None:
    arm = []
    while label != end:
        arm.append(blocks[label])
        if arm[-1].body[-1].op != Op.Branch:
            return None
        label = arm[-1].body[-1].args[0]
    return arm


def _can_select(module: Editor, type_: int) -> bool:
    return module.declared.kind(type_) in (Op.TypeBool, Op.TypeInt, Op.TypeFloat, Op.TypeVector)
