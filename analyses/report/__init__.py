"""Compares two databases."""
