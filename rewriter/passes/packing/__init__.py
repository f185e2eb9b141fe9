"""Passes that make variables share registers."""
