"""What a tree in CI needs: which files to check, and which findings it has put up with."""
