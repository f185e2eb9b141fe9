"""Parse, check and run Datalog rules."""
