from ...editing.editor import Editor
from ...registry import Facts, rewrite


@rewrite("dead-writes", reads=["deletable_write"])
def remove_dead_writes(module: Editor, facts: Facts) -> int:
    """Delete the stores and copies that no one can observe."""
    return module.remove(write for (write,) in facts["deletable_write"])
