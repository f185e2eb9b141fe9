"""Shader IR as facts in SQLite, analysed by Datalog rules."""
