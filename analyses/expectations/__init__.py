"""Holds rules against the `expect:` comments in shaders."""
