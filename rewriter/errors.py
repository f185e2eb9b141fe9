"""The ways in which a rewrite stops."""


class Unsafe(Exception):
    """The module cannot be rewritten safely, and is to be written out unchanged."""
