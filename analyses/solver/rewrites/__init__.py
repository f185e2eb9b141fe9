"""Whether an expression may take the place of a value."""

#: The relations that a proof reads.
READS = (
    *("instruction", "operand", "type", "marked", "load", "deref", "variable", "execution_mode"),
    *("entry_point", "block", "edge", "branch", "dominator_tree", "constant", "copy_source"),
    *("equal_value", "value_range", "known_bits", "implied_value", "type_part", "modifiers"),
    "undefined_value",
)
