"""Read and write shader IR, and turn it into facts."""
