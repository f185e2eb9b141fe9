"""A module that passes edit, and how it is written out again."""
