"""The SQLite file: opening it, its schema, and the rows of modules."""
