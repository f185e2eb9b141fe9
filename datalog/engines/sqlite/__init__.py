"""Runs a plan as semi-naive SQL."""
