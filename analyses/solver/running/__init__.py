"""One arbitrary invocation as terms. Each class adds a layer to the one before it:
`Scopes`, `Paths`, `Iterations`, `Loops`, `Variables`, `Inputs`, `Invocation`."""
