"""What the rules state of values, blocks and loops, held against runs of random shaders."""
