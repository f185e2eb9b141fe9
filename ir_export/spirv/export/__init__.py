"""A SPIR-V module as facts."""
