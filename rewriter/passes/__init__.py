"""One file for each pass, with its helpers beside it. Importing it registers the pass."""

from .calls import inline  # noqa: F401
from .loops import hoist_invariants, lcssa, partial_unroll, unroll, unswitch  # noqa: F401
from .memory import dead_writes, forward_loads, to_ssa  # noqa: F401
from .packing import overlay_arrays, pack_variables  # noqa: F401
from .values import common_subexpressions, copy_propagation, dead_code, fold  # noqa: F401
