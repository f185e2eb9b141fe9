from ...editing.editor import Editor
from ...registry import Facts, rewrite


@rewrite("common-subexpressions", reads=["common"])
def reuse_results(module: Editor, facts: Facts) -> int:
    """Use the first result of an operation where it would be computed again."""
    return sum(module.replace(value, first) for value, first in facts["common"])
