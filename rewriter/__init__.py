"""Apply derived facts to a module."""
