"""Random shaders, run on lavapipe before and after optimising."""
