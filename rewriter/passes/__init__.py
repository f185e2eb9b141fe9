"""One file for each pass. Importing it registers the pass."""

from . import (  # noqa: F401
    common_subexpressions,
    copy_propagation,
    dead_code,
    dead_writes,
    fold,
    forward_loads,
    inline,
    overlay_arrays,
    pack_variables,
    to_ssa,
)
