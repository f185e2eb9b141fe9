"""Inlining."""
