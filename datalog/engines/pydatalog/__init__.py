"""Runs a plan through pyDatalog, and gives it rows for rules in its own syntax."""
