"""Mesa's printed NIR to a graph of instructions."""
