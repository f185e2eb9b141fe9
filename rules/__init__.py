"""The analyses as `.dl` files, and the fact schema."""
