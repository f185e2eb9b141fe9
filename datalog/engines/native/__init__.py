"""Runs a plan on an interpreter in C. Python compiles the steps to its instructions."""
