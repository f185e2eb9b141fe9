"""Random shaders, run to check the optimiser and the analyses. See docs/testing.md."""
