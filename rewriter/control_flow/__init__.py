"""Edits of blocks, edges and phis that keep SPIR-V's structure."""
