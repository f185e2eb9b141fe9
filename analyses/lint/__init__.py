"""Findings at source lines, each from a rule."""

#: The relation that a check derives.
FINDING = "finding"
#: Other places that bear on a finding of a shipped check.
NOTE = "lint.note"
#: Findings that the solver has yet to confirm, and what its questions name.
SUSPECT, MISSED, ASKED_FLOW = "lint.suspect", "lint.missed", "lint.asked_flow"
#: Dead writes of which the text of the source has the last word.
UNLESS_NAMED = "lint.unless_named"
#: The kernels whose invocations a check compares.
COMPARES = "lint.compares"
