"""Findings at source lines."""
