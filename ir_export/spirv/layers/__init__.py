"""The facts that most rewrites can do without. Each layer is added to an exported module."""
