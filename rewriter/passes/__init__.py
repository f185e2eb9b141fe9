"""One file for each pass. Importing it registers the pass."""

from . import (  # noqa: F401
    common_subexpressions,
    copy_propagation,
    dead_code,
    dead_writes,
    fold,
    forward_loads,
    hoist_invariants,
    inline,
    lcssa,
    overlay_arrays,
    pack_variables,
    partial_unroll,
    to_ssa,
    unroll,
    unswitch,
)
