from itertools import groupby

from ..closing import close_loops
from ..editor import Editor
from ..registry import Facts, rewrite
from ..structure import Structure


@rewrite("lcssa", reads=["unclosed_loop"])
def close(module: Editor, facts: Facts) -> int:
    """Pass each value that is used after its loop through a phi at the loop's end."""
    count = 0
    for function, rows in groupby(facts["unclosed_loop"], lambda row: module.function(row[0])):
        count += close_loops(module, Structure(function), {module.own(loop) for (loop,) in rows})
        module.touched.add(function)
    return count
