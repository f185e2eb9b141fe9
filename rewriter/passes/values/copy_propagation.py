from itertools import groupby
from operator import itemgetter

from ....ir_export.spirv.binary.grammar import Op
from ...editing.editor import Editor
from ...registry import Facts, rewrite
from .aggregates import READS, take_parts_apart
from .swizzles import Component, gather


@rewrite("copy-propagation", reads=["whole_copy", "extracted_again", "copied_component", *READS])
def propagate_copies(module: Editor, facts: Facts) -> int:
    """Use the original source of each copy, with swizzles composed."""
    count = sum(
        module.replace(value, source)
        for value, source in (*facts["whole_copy"], *facts["extracted_again"])
    )
    for value, rows in groupby(facts["copied_component"], itemgetter(0)):
        copy = module.at(value)
        components = [Component(module.own(source), at) for _, _, source, at in rows]
        if module.is_gone(copy) or len(components) < len(module.declared.leaves(copy.type)):
            continue
        if found := gather(module, copy.type, components):
            op, args = found
            is_at_hand = op == Op.CopyObject
            count += module.forward(copy, args[0]) if is_at_hand else module.become(copy, op, args)
    return count + take_parts_apart(module, facts)
