"""Says why: proofs of facts, and plain statements about a source line."""
