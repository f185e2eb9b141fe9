"""New code that rules and passes ask for: its trees, their types, and the instructions for them."""
