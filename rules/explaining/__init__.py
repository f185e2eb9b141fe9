"""Rules that `explain` runs for one source line."""
