from itertools import groupby

from ...control_flow.lcssa import Lcssa
from ...editing.editor import Editor
from ...registry import Facts, rewrite


@rewrite("lcssa", reads=["unclosed_loop", *Lcssa.READS])
def close(module: Editor, facts: Facts) -> int:
    """Pass each value that is used after its loop through a phi at the loop's end."""
    lcssa, count = Lcssa(module, facts), 0
    for function, rows in groupby(facts["unclosed_loop"], lambda row: module.function(row[0])):
        structure, labels = module.structure(function), [module.own(loop) for (loop,) in rows]
        loops = {label for label in labels if lcssa.can_close(structure, label)}
        count += lcssa.close(structure, loops)
        module.touched.add(function)
    return count
