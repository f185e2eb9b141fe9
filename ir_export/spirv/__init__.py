"""SPIR-V: reading, writing and exporting facts."""
