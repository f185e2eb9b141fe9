"""Reads a database, once all that it holds is up to date, and puts names to its ids."""
