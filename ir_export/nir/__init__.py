"""Mesa's printed NIR as facts."""
