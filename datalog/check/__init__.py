"""A syntax tree to a checked program of flat rules."""
