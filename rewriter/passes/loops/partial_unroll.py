from ...editing.cloning import size_of
from ...editing.editor import Editor
from ...registry import Facts, rewrite
from .unrolling import READS, Loop, unroll_loops

_LARGEST = 20_000


@rewrite("partial-unroll", reads=[*READS, "innermost_loop"])
def unroll_partly(module: Editor, facts: Facts) -> int:
    """Repeat the body of each innermost loop --unroll-factor times, whatever its count."""
    innermost, factor = {loop for (loop,) in facts["innermost_loop"]}, module.options.unroll_factor

    def copies(loop: Loop) -> int:
        if (
            factor < 2
            or loop.id not in innermost
            or factor * size_of(module, loop.blocks) > _LARGEST
        ):
            return 0
        return min(factor, loop.exit.back_edges + 1) if loop.exit else factor

    return unroll_loops(module, facts, copies)
