"""From the arguments of a command to modules, and from a module to facts."""
