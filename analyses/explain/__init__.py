"""Proofs, and what is known at a source line, in plain words."""
