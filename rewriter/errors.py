"""The ways in which a rewrite stops."""


class Unsafe(Exception):
    """The module cannot be rewritten safely, and is to be written out unchanged."""


class Refused(Exception):
    """An edit that a user's rules ask for would break the module, which therefore fails."""
