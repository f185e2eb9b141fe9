from collections import defaultdict
from operator import itemgetter

from ....ir_export.spirv.binary.module import Instruction
from ...editing.editor import Editor
from ...registry import Facts, rewrite


@rewrite("common-subexpressions", reads=["reusable"])
def reuse_results(module: Editor, facts: Facts) -> int:
    """Use the first result of an operation where it would be computed again."""
    count = 0
    # In the order of the dominator tree, one that does not reach a block reaches no later one.
    earlier: dict[tuple[object, ...], tuple[int, int]] = defaultdict(lambda: (0, 0))
    for value, state, either_order, enter, leave in sorted(facts["reusable"], key=itemgetter(3)):
        instruction = module.at(value)
        if not module.is_gone(instruction):
            key = _spelling(module, instruction, state, either_order)
            first, reach = earlier[key]
            if enter <= reach:
                count += module.forward(instruction, first)
            else:
                earlier[key] = (instruction.result, leave)
    return count


def _spelling(
    module: Editor, instruction: Instruction, state: int, either_order: int
) -> tuple[object, ...]:
    args = instruction.args.copy()
    for position in instruction.layout.ids:
        args[position] = module.resolve(args[position])
    if either_order and not instruction.layout.literals:
        args.sort()
    decorations = module.declared.decorations.get(instruction.result)
    marks = frozenset(tuple(one.args[1:]) for one in decorations) if decorations else None
    return instruction.op, instruction.type, state, marks, *args
