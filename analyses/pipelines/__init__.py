"""Which shaders are stages of one pipeline, and what the rules derive across them."""
