"""Turns a value's operations and guards into terms, and has z3 decide what rules only suspect."""

_HANDED_OVER = (
    *("known", "source", "phi_takes", "implied", "sixteen_bits", "followed_cell", "changes"),
    *("trips", "same_across", "unchanging", "holds_data", "broadcast"),
)
#: What `rules/solving.dl` derives for a module that has a question.
READS = tuple(f"solver.{name}" for name in _HANDED_OVER)
#: Its one row, if it is among the facts, is the size that the pipeline requires of subgroups.
REQUIRED_SIZE = "solver.subgroup_size"
SUBGROUP_SIZES = (4, 8, 16, 32, 64, 128)
