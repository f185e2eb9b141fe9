"""Which passes run on which modules, and where the results go."""
