"""The checks of `lint`, one a file."""
