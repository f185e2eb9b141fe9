"""What the passes of the rewriter may do."""
