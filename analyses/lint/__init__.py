"""Findings at source lines, each from a rule."""

#: The relation that a check derives.
FINDING = "finding"
